output "resource_url" {
  description = "The address of the app resource."
  value       = "https://${module.resource_app.container_app[0].ingress[0].fqdn}"
}

output "main_url" {
  description = "The address of the app main."
  value       = "https://${module.main.container_app[0].ingress[0].fqdn}"
}

output "main2_url" {
  description = "The address of the app main2."
  value       = "https://${module.main_app.container_app[0].ingress[0].fqdn}"
}

output "location_url" {
  description = "The address of the app location."
  value       = "https://${module.location_app.container_app[0].ingress[0].fqdn}"
}
