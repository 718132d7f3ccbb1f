provider "azapi" {}
