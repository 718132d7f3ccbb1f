output "registry_login_server" {
  description = "The host to which images are pushed."
  value       = azurerm_container_registry.main.login_server
}

output "frontend_url" {
  description = "The address of the app frontend."
  value       = "https://${module.frontend.container_app[0].ingress[0].fqdn}"
}

output "cart_url" {
  description = "The address of the app cart."
  value       = "https://${module.cart.container_app[0].ingress[0].fqdn}"
}
