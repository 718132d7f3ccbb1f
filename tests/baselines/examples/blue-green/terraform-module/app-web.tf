locals {
  web_blue_weight = var.web_green == "" ? 100 : (var.web_live == "blue" ? var.web_live_weight : 100 - var.web_live_weight)
}

resource "azurerm_container_app" "web" {
  name                         = "web"
  resource_group_name          = azurerm_resource_group.main.name
  container_app_environment_id = azurerm_container_app_environment.main.id
  workload_profile_name        = "Consumption"
  revision_mode                = "Multiple"
  max_inactive_revisions       = 100

  ingress {
    external_enabled = true
    target_port      = 8080

    traffic_weight {
      revision_suffix = var.web_blue
      percentage      = local.web_blue_weight
      label           = "blue"
    }

    dynamic "traffic_weight" {
      for_each = var.web_green != "" ? [1] : []

      content {
        revision_suffix = var.web_green
        percentage      = 100 - local.web_blue_weight
        label           = "green"
      }
    }
  }

  template {
    min_replicas    = 1
    revision_suffix = var.web_release == "" ? null : var.web_release

    container {
      name   = "web"
      image  = "ghcr.io/acme/checkout:${var.tag}"
      cpu    = 0.25
      memory = "0.5Gi"
    }
  }
}
