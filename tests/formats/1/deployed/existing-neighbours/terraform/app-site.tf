data "azurerm_container_app" "site_running" {
  count = var.site_exists ? 1 : 0

  name                = "site"
  resource_group_name = "rg-tenant"
}

locals {
  site_image = var.site_exists ? data.azurerm_container_app.site_running[0].template[0].container[0].image : "mcr.microsoft.com/azuredocs/containerapps-helloworld:latest"
}

resource "azurerm_container_app" "site" {
  name                         = "site"
  resource_group_name          = "rg-tenant"
  container_app_environment_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg-platform/providers/Microsoft.App/managedEnvironments/cae-platform"
  revision_mode                = "Single"
  max_inactive_revisions       = 100

  identity {
    type = "UserAssigned"

    identity_ids = [
      azurerm_user_assigned_identity.own.id,
      data.azurerm_user_assigned_identity.shared.id,
    ]
  }

  secret {
    name                = "key"
    key_vault_secret_id = "${data.azurerm_key_vault.main.vault_uri}secrets/key"
    identity            = azurerm_user_assigned_identity.own.id
  }

  ingress {
    external_enabled = true
    target_port      = 8080

    traffic_weight {
      latest_revision = true
      percentage      = 100
    }
  }

  template {
    container {
      name    = "site"
      image   = local.site_image
      cpu     = 0.25
      memory  = "0.5Gi"
      command = [for item in ["serve"] : item if local.site_image != "mcr.microsoft.com/azuredocs/containerapps-helloworld:latest"]

      env {
        name  = "CLIENT"
        value = data.azurerm_user_assigned_identity.shared.client_id
      }

      env {
        name  = "SELF"
        value = "https://site.${data.azurerm_container_app_environment.main.default_domain}"
      }

      volume_mounts {
        name = "files"
        path = "/files"
      }

      dynamic "liveness_probe" {
        for_each = local.site_image != "mcr.microsoft.com/azuredocs/containerapps-helloworld:latest" ? [1] : []

        content {
          transport     = "TCP"
          port          = 8080
          initial_delay = 0
        }
      }
    }

    volume {
      name         = "files"
      storage_type = "AzureFile"
      storage_name = "files"
    }
  }

  # The image is deployed separately.
  lifecycle {
    ignore_changes = [template[0].container[0].image]
  }

  depends_on = [
    azurerm_role_assignment.own_key_vault_secrets_user,
    azurerm_container_app_environment_storage.files,
  ]
}

resource "azurerm_container_app_custom_domain" "site_1" {
  count = var.bind_domains ? 1 : 0

  name             = "www.shop.example"
  container_app_id = azurerm_container_app.site.id

  # The certificate is bound outside Terraform.
  lifecycle {
    ignore_changes = [certificate_binding_type, container_app_environment_certificate_id]
  }
}

resource "azurerm_container_app_custom_domain" "site_2" {
  count = var.bind_domains ? 1 : 0

  name             = "shop.example"
  container_app_id = azurerm_container_app.site.id

  # The certificate is bound outside Terraform.
  lifecycle {
    ignore_changes = [certificate_binding_type, container_app_environment_certificate_id]
  }
}

resource "azurerm_container_app_custom_domain" "site_3" {
  count = var.bind_domains ? 1 : 0

  name                                     = "own.shop.example"
  container_app_id                         = azurerm_container_app.site.id
  certificate_binding_type                 = "SniEnabled"
  container_app_environment_certificate_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg-platform/providers/Microsoft.App/managedEnvironments/cae-platform/certificates/own"
}

resource "azurerm_container_app_environment_managed_certificate" "www_shop_example" {
  count = var.bind_domains ? 1 : 0

  name                         = "www-shop-example"
  container_app_environment_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg-platform/providers/Microsoft.App/managedEnvironments/cae-platform"
  subject_name                 = "www.shop.example"
  domain_control_validation    = "CNAME"

  depends_on = [azurerm_container_app.site, azurerm_container_app_custom_domain.site_1]
}

resource "azurerm_container_app_environment_managed_certificate" "shop_example" {
  count = var.bind_domains ? 1 : 0

  name                         = "shop-example"
  container_app_environment_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg-platform/providers/Microsoft.App/managedEnvironments/cae-platform"
  subject_name                 = "shop.example"
  domain_control_validation    = "HTTP"

  depends_on = [azurerm_container_app.site, azurerm_container_app_custom_domain.site_2]
}
