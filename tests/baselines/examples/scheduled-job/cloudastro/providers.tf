provider "azurerm" {
  resource_providers_to_register = ["Microsoft.App", "Microsoft.OperationalInsights"]

  features {}
}
