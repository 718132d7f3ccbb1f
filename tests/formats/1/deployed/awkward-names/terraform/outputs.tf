output "resource_url" {
  description = "The address of the app resource."
  value       = "https://${azurerm_container_app.resource.ingress[0].fqdn}"
}

output "main_url" {
  description = "The address of the app main."
  value       = "https://${azurerm_container_app.main.ingress[0].fqdn}"
}

output "main2_url" {
  description = "The address of the app main2."
  value       = "https://${azurerm_container_app.main2.ingress[0].fqdn}"
}

output "location_url" {
  description = "The address of the app location."
  value       = "https://${azurerm_container_app.location.ingress[0].fqdn}"
}
