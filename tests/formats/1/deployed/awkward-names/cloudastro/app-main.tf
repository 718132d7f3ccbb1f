module "main" {
  source = "git::https://github.com/CloudAstro/terraform-azurerm-container-apps.git?ref=v1.1.0"

  name                         = "main-one"
  resource_group_name          = azurerm_resource_group.main.name
  container_app_environment_id = azurerm_container_app_environment.main.id
  workload_profile_name        = "Consumption"
  revision_mode                = "Single"

  ingress = {
    external_enabled = false
    target_port      = 80
    traffic_weight = [
      {
        latest_revision = true
        percentage      = 100
      },
    ]
  }

  template = {
    container = {
      a = {
        name   = "a"
        image  = "nginx"
        cpu    = 0.25
        memory = "0.5Gi"
      }
    }
  }
}
