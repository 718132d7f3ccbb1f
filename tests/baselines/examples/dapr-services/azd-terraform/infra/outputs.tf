output "AZURE_RESOURCE_GROUP" {
  description = "The group in which azd looks for services."
  value       = azurerm_resource_group.main.name
}

output "AZURE_CONTAINER_REGISTRY_ENDPOINT" {
  description = "The host to which images are pushed."
  value       = azurerm_container_registry.main.login_server
}

output "FRONTEND_URL" {
  description = "The address of the app frontend."
  value       = "https://${azurerm_container_app.frontend.ingress[0].fqdn}"
}

output "CART_URL" {
  description = "The address of the app cart."
  value       = "https://${azurerm_container_app.cart.ingress[0].fqdn}"
}
