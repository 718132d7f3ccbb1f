output "web_url" {
  description = "The address of the app web."
  value       = "https://${azurerm_container_app.web.ingress[0].fqdn}"
}
