output "registry_login_server" {
  description = "The host to which images are pushed."
  value       = azurerm_container_registry.main.login_server
}

output "web_url" {
  description = "The address of the app web."
  value       = "https://${azurerm_container_app.web.ingress[0].fqdn}"
}

output "broker_host" {
  description = "The address of the app broker."
  value       = azurerm_container_app.broker.ingress[0].fqdn
}

output "tools_url" {
  description = "The address of the app tools."
  value       = var.has_tools ? "https://${azurerm_container_app.tools[0].ingress[0].fqdn}" : ""
}
