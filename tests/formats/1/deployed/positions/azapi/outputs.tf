output "registry_login_server" {
  description = "The host to which images are pushed."
  value       = azapi_resource.registry.output.properties.loginServer
}

output "domain_verification_id" {
  description = "The value of each domain's asuid TXT record."
  value       = azapi_resource.managed_environment.output.properties.customDomainConfiguration.customDomainVerificationId
}

output "static_ip" {
  description = "The value of an apex domain's A record."
  value       = azapi_resource.managed_environment.output.properties.staticIp
}

output "web_url" {
  description = "The address of the app web."
  value       = "https://${azapi_resource.web_app.output.properties.configuration.ingress.fqdn}"
}
