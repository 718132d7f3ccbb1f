output "AZURE_RESOURCE_GROUP" {
  description = "The group in which azd looks for services."
  value       = azurerm_resource_group.main.name
}
