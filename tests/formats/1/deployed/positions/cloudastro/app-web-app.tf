module "web_app" {
  source = "git::https://github.com/CloudAstro/terraform-azurerm-container-apps.git?ref=v1.1.0"

  name                         = "web"
  resource_group_name          = azurerm_resource_group.main.name
  container_app_environment_id = azurerm_container_app_environment.main.id
  workload_profile_name        = "Consumption"
  revision_mode                = "Single"

  identity = {
    type         = "UserAssigned"
    identity_ids = [azurerm_user_assigned_identity.runtime.id]
  }

  ingress = {
    external_enabled = true
    target_port      = 80
    traffic_weight = [
      {
        latest_revision = true
        percentage      = 100
      },
    ]
  }

  registry = {
    registry = {
      server   = azurerm_container_registry.main.login_server
      identity = azurerm_user_assigned_identity.runtime.id
    }
  }

  template = {
    container = {
      web = {
        name   = "web"
        image  = "${azurerm_container_registry.main.login_server}/web:${var.web}"
        cpu    = 0.25
        memory = "0.5Gi"
        env = [
          {
            name  = "AZURE_CLIENT_ID"
            value = azurerm_user_assigned_identity.runtime.client_id
          },
        ]
      }
    }
  }

  depends_on = [
    azurerm_role_assignment.runtime_acr_pull,
    azurerm_role_assignment.runtime_storage_blob_data_reader,
    azurerm_role_assignment.runtime_storage_blob_data_reader2,
    azurerm_role_assignment.runtime_reader,
  ]
}

resource "azurerm_container_app_custom_domain" "web_1" {
  count = var.bind_domains ? 1 : 0

  name             = "a.shop.example"
  container_app_id = module.web_app.container_app[0].id

  # The certificate is bound outside Terraform.
  lifecycle {
    ignore_changes = [certificate_binding_type, container_app_environment_certificate_id]
  }
}

resource "azurerm_container_app_custom_domain" "web_2" {
  count = var.bind_domains ? 1 : 0

  name             = "b.shop.example"
  container_app_id = module.web_app.container_app[0].id

  # The certificate is bound outside Terraform.
  lifecycle {
    ignore_changes = [certificate_binding_type, container_app_environment_certificate_id]
  }
}

resource "azurerm_container_app_environment_managed_certificate" "a_shop_example" {
  count = var.bind_domains ? 1 : 0

  name                         = "a-shop-example"
  container_app_environment_id = azurerm_container_app_environment.main.id
  subject_name                 = "a.shop.example"
  domain_control_validation    = "CNAME"

  depends_on = [module.web_app, azurerm_container_app_custom_domain.web_1]
}

resource "azurerm_container_app_environment_managed_certificate" "b_shop_example" {
  count = var.bind_domains ? 1 : 0

  name                         = "b-shop-example"
  container_app_environment_id = azurerm_container_app_environment.main.id
  subject_name                 = "b.shop.example"
  domain_control_validation    = "CNAME"

  depends_on = [module.web_app, azurerm_container_app_custom_domain.web_2]
}

resource "azurerm_role_assignment" "web_reader" {
  scope                = module.web_app.container_app[0].id
  role_definition_name = "Reader"
  principal_id         = "99999999-2222-3333-4444-555555555555"
  principal_type       = "Group"
}

resource "azurerm_role_assignment" "web_reader2" {
  scope                = module.web_app.container_app[0].id
  role_definition_name = "Reader"
  principal_id         = "88888888-2222-3333-4444-555555555555"
  principal_type       = "Group"
}
