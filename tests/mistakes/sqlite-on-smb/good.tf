resource "azurerm_container_app" "app" {
  name                         = "orders-api"
  resource_group_name          = "rg-shop"
  container_app_environment_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg-shop/providers/Microsoft.App/managedEnvironments/cae-shop"
  revision_mode                = "Single"

  template {
    min_replicas = 1

    container {
      name   = "app"
      image  = "docker.io/chromadb/chroma:0.6.3"
      cpu    = 0.25
      memory = "0.5Gi"

      volume_mounts {
        name = "data"
        path = "/chroma/chroma"
      }
    }

    volume {
      name          = "data"
      storage_type  = "AzureFile"
      storage_name  = "shared"
      mount_options = "nobrl"
    }
  }
}
