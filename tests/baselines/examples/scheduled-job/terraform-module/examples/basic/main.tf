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

variable "db_password" {
  description = "Password of the reporting user."
  type        = string
  sensitive   = true

  validation {
    condition     = var.db_password != ""
    error_message = "The value of db_password must not be empty."
  }
}

module "reports" {
  source = "../.."

  db_password = var.db_password
}
