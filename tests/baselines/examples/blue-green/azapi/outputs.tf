output "web_url" {
  description = "The address of the app web."
  value       = "https://${azapi_resource.web.output.properties.configuration.ingress.fqdn}"
}
