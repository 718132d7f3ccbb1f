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
  resource_providers_to_register = [
    "Microsoft.App",
    "Microsoft.ContainerRegistry",
    "Microsoft.ManagedIdentity",
    "Microsoft.OperationalInsights",
  ]

  features {}
}

variable "unique" {
  description = "3 to 8 lower-case letters and digits that make names unique worldwide. Give each stage its own."
  type        = string

  validation {
    condition     = can(regex("^[a-z0-9]{3,8}$", var.unique))
    error_message = "The value of unique must be 3 to 8 lower-case letters and digits."
  }
}

variable "cart_exists" {
  description = "Whether cart has been deployed before. If so, its running image is kept."
  type        = bool
}

module "store" {
  source = "../.."

  unique      = var.unique
  cart_exists = var.cart_exists
}
