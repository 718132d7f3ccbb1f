output "api_url" {
  description = "The address of the app api."
  value       = "https://${azapi_resource.api.output.properties.configuration.ingress.fqdn}"
}
