output "AZURE_RESOURCE_GROUP" {
  description = "The group in which azd looks for services."
  value       = azurerm_resource_group.main.name
}

output "AZURE_CONTAINER_REGISTRY_ENDPOINT" {
  description = "The host to which images are pushed."
  value       = data.azurerm_container_registry.main.login_server
}

output "API_URL" {
  description = "The address of the app api."
  value       = "https://${azurerm_container_app.api.ingress[0].fqdn}"
}
