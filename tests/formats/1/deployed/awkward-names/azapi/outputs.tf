output "resource_url" {
  description = "The address of the app resource."
  value       = "https://${azapi_resource.resource_app.output.properties.configuration.ingress.fqdn}"
}

output "main_url" {
  description = "The address of the app main."
  value       = "https://${azapi_resource.main.output.properties.configuration.ingress.fqdn}"
}

output "main2_url" {
  description = "The address of the app main2."
  value       = "https://${azapi_resource.main_app.output.properties.configuration.ingress.fqdn}"
}

output "location_url" {
  description = "The address of the app location."
  value       = "https://${azapi_resource.location_app.output.properties.configuration.ingress.fqdn}"
}
