terraform {
  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = "~> 4.0"
    }
    random = {
      source = "hashicorp/random"
    }
  }

  backend "local" {
    path = "state/kiosk.tfstate"
  }
}

provider "azurerm" {
  features {}
}
