output "web_url" {
  description = "The address of the app web."
  value       = "https://${module.web.container_app[0].ingress[0].fqdn}"
}
