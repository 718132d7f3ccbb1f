locals {
  web_blue_weight = var.web_green == "" ? 100 : (var.web_live == "blue" ? var.web_live_weight : 100 - var.web_live_weight)
}

module "web" {
  source = "git::https://github.com/CloudAstro/terraform-azurerm-container-apps.git?ref=v1.1.0"

  name                         = "web"
  resource_group_name          = azurerm_resource_group.main.name
  container_app_environment_id = azurerm_container_app_environment.main.id
  workload_profile_name        = "Consumption"
  revision_mode                = "Multiple"

  ingress = {
    external_enabled = true
    target_port      = 8080
    traffic_weight = concat(
      [
        {
          revision_suffix = var.web_blue
          percentage      = local.web_blue_weight
          label           = "blue"
        },
      ],
      [for item in [
        {
          revision_suffix = var.web_green
          percentage      = 100 - local.web_blue_weight
          label           = "green"
        },
      ] : item if var.web_green != ""],
    )
  }

  template = {
    min_replicas    = 1
    revision_suffix = var.web_release == "" ? null : var.web_release
    container = {
      web = {
        name   = "web"
        image  = "ghcr.io/acme/checkout:${var.tag}"
        cpu    = 0.25
        memory = "0.5Gi"
      }
    }
  }
}
