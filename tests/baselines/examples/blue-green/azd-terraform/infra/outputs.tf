output "AZURE_RESOURCE_GROUP" {
  description = "The group in which azd looks for services."
  value       = azurerm_resource_group.main.name
}

output "WEB_URL" {
  description = "The address of the app web."
  value       = "https://${azurerm_container_app.web.ingress[0].fqdn}"
}
