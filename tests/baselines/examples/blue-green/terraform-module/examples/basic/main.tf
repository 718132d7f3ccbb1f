terraform {
  required_version = ">= 1.5"

  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = ">= 4.74, < 6.0"
    }
  }
}

provider "azurerm" {
  resource_providers_to_register = ["Microsoft.App", "Microsoft.OperationalInsights"]

  features {}
}

variable "web_release" {
  description = "Suffix of the revision that this deployment creates. Leave it empty when only traffic moves."
  type        = string
}

variable "web_blue" {
  description = "Suffix of the revision with the label blue."
  type        = string
}

module "checkout" {
  source = "../.."

  web_release = var.web_release
  web_blue    = var.web_blue
}
