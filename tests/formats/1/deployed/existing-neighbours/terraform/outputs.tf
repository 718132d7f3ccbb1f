output "domain_verification_id" {
  description = "The value of each domain's asuid TXT record."
  value       = data.azurerm_container_app_environment.main.custom_domain_verification_id
}

output "static_ip" {
  description = "The value of an apex domain's A record."
  value       = data.azurerm_container_app_environment.main.static_ip_address
}

output "site_url" {
  description = "The address of the app site."
  value       = "https://${azurerm_container_app.site.ingress[0].fqdn}"
}
