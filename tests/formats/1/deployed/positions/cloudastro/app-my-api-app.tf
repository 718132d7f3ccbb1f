module "my_api_app" {
  source = "git::https://github.com/CloudAstro/terraform-azurerm-container-apps.git?ref=v1.1.0"

  name                         = "my-api"
  resource_group_name          = azurerm_resource_group.main.name
  container_app_environment_id = azurerm_container_app_environment.main.id
  workload_profile_name        = "Consumption"
  revision_mode                = "Single"

  identity = {
    type         = "UserAssigned"
    identity_ids = [azurerm_user_assigned_identity.my_api2.id]
  }

  registry = {
    registry = {
      server   = azurerm_container_registry.main.login_server
      identity = azurerm_user_assigned_identity.my_api2.id
    }
  }

  template = {
    container = {
      api = {
        name   = "api"
        image  = "${azurerm_container_registry.main.login_server}/api:1"
        cpu    = 0.25
        memory = "0.5Gi"
      }
    }
  }

  depends_on = [azurerm_role_assignment.my_api2_acr_pull]
}
