module "web_app" {
  source = "git::https://github.com/CloudAstro/terraform-azurerm-container-apps.git?ref=v1.1.0"

  name                         = "web"
  resource_group_name          = azurerm_resource_group.main.name
  container_app_environment_id = azurerm_container_app_environment.main.id
  workload_profile_name        = "Consumption"
  revision_mode                = "Single"

  identity = {
    type         = "UserAssigned"
    identity_ids = [azurerm_user_assigned_identity.for.id]
  }

  template = {
    min_replicas = var.count_value
    container = {
      web = {
        name   = "web"
        image  = "nginx:${var.version_value}"
        cpu    = 0.25
        memory = "0.5Gi"
        args = [
          var.my_value,
          var.my_value2,
          var.my_value3,
          var.description_value,
          var.web,
          var.secret_hint,
        ]
      }
    }
  }
}
