output "api_url" {
  description = "The address of the app api."
  value       = "https://${module.api.container_app[0].ingress[0].fqdn}"
}
