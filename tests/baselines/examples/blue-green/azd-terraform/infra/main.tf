locals {
  tag             = var.tag != "" ? var.tag : "1.0.0"
  web_green       = var.web_green != "" ? var.web_green : ""
  web_live        = var.web_live != "" ? var.web_live : "blue"
  web_live_weight = var.web_live_weight != "" ? tonumber(var.web_live_weight) : 100
}

resource "azurerm_resource_group" "main" {
  name     = "rg-checkout-${var.stage}"
  location = var.location

  tags = {
    azd-env-name = var.stage
  }
}

resource "azurerm_log_analytics_workspace" "main" {
  name                = "log-checkout"
  resource_group_name = azurerm_resource_group.main.name
  location            = var.location
  sku                 = "PerGB2018"
  retention_in_days   = 30
}

resource "azurerm_container_app_environment" "main" {
  name                       = "cae-checkout"
  resource_group_name        = azurerm_resource_group.main.name
  location                   = var.location
  logs_destination           = "log-analytics"
  log_analytics_workspace_id = azurerm_log_analytics_workspace.main.id

  workload_profile {
    name                  = "Consumption"
    workload_profile_type = "Consumption"
  }
}
