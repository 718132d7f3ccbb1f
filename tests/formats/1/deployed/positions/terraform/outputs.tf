output "registry_login_server" {
  description = "The host to which images are pushed."
  value       = azurerm_container_registry.main.login_server
}

output "domain_verification_id" {
  description = "The value of each domain's asuid TXT record."
  value       = azurerm_container_app_environment.main.custom_domain_verification_id
}

output "static_ip" {
  description = "The value of an apex domain's A record."
  value       = azurerm_container_app_environment.main.static_ip_address
}

output "web_url" {
  description = "The address of the app web."
  value       = "https://${azurerm_container_app.web.ingress[0].fqdn}"
}
