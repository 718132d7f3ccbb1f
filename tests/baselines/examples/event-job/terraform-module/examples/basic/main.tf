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

variable "queue_connection" {
  description = "Connection string of the storage account."
  type        = string
  sensitive   = true

  validation {
    condition     = var.queue_connection != ""
    error_message = "The value of queue_connection must not be empty."
  }
}

module "media" {
  source = "../.."

  queue_connection = var.queue_connection
}
