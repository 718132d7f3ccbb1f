output "registry_login_server" {
  description = "The host to which images are pushed."
  value       = azapi_resource.registry.output.properties.loginServer
}

output "frontend_url" {
  description = "The address of the app frontend."
  value       = "https://${azapi_resource.frontend.output.properties.configuration.ingress.fqdn}"
}

output "cart_url" {
  description = "The address of the app cart."
  value       = "https://${azapi_resource.cart.output.properties.configuration.ingress.fqdn}"
}
