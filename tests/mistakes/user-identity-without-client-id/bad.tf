resource "azurerm_user_assigned_identity" "app" {
  name                = "id-shop"
  location            = "westeurope"
  resource_group_name = "rg-shop"
}

resource "azurerm_role_assignment" "app" {
  scope                = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg-shop/providers/Microsoft.AppConfiguration/configurationStores/shop"
  role_definition_name = "App Configuration Data Reader"
  principal_id         = azurerm_user_assigned_identity.app.principal_id
}

resource "azurerm_container_app" "app" {
  name                         = "orders-api"
  resource_group_name          = "rg-shop"
  container_app_environment_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg-shop/providers/Microsoft.App/managedEnvironments/cae-shop"
  revision_mode                = "Single"

  identity {
    type         = "UserAssigned"
    identity_ids = [azurerm_user_assigned_identity.app.id]
  }

  template {
    min_replicas = 1

    container {
      name   = "app"
      image  = "ghcr.io/example/orders-api:1.4.2"
      cpu    = 0.25
      memory = "0.5Gi"
    }
  }
}
