output "registry_login_server" {
  description = "The host to which images are pushed."
  value       = azurerm_container_registry.main.login_server
}

output "frontend_url" {
  description = "The address of the app frontend."
  value       = "https://${azurerm_container_app.frontend.ingress[0].fqdn}"
}

output "cart_url" {
  description = "The address of the app cart."
  value       = "https://${azurerm_container_app.cart.ingress[0].fqdn}"
}
