resource "azurerm_container_app_environment" "env" {
  name                = "cae-shop"
  location            = "swedencentral"
  resource_group_name = "rg-shop"

  workload_profile {
    name                  = "gpu"
    workload_profile_type = "NC24-A100"
    minimum_count         = 0
    maximum_count         = 1
  }
}
