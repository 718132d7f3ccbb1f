output "api_url" {
  description = "The address of the app api."
  value       = "https://${azurerm_container_app.api.ingress[0].fqdn}"
}
