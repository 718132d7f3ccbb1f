resource "azurerm_container_app" "web" {
  name                         = "web-${var.stage}"
  resource_group_name          = azurerm_resource_group.main.name
  container_app_environment_id = azurerm_container_app_environment.main.id
  workload_profile_name        = "Consumption"
  revision_mode                = "Multiple"
  max_inactive_revisions       = 20

  tags = merge(local.tags, {
    tier = "front"
  })

  identity {
    type         = "SystemAssigned, UserAssigned"
    identity_ids = [azurerm_user_assigned_identity.runtime.id]
  }

  secret {
    name                = "api-key"
    key_vault_secret_id = "${azurerm_key_vault.main.vault_uri}secrets/api-key"
    identity            = azurerm_user_assigned_identity.runtime.id
  }

  secret {
    name  = "storage"
    value = "AccountName=stdata;AccountKey=${var.storage_key}"
  }

  secret {
    name  = "insights"
    value = azurerm_application_insights.main.connection_string
  }

  registry {
    server               = "ghcr.io"
    username             = "acme"
    password_secret_name = "api-key"
  }

  registry {
    server   = azurerm_container_registry.main.login_server
    identity = azurerm_user_assigned_identity.runtime.id
  }

  ingress {
    external_enabled           = var.is_public
    target_port                = 8080
    transport                  = var.transport
    allow_insecure_connections = false
    client_certificate_mode    = "accept"

    traffic_weight {
      latest_revision = true
      percentage      = 80
      label           = "current"
    }

    traffic_weight {
      revision_suffix = "v1"
      percentage      = 20
      label           = "previous"
    }

    # Known scrapers
    ip_security_restriction {
      name             = "abuse"
      action           = "Deny"
      ip_address_range = "203.0.113.0/24"
    }

    cors {
      allowed_origins           = ["https://shop.example"]
      allowed_methods           = ["GET", "POST"]
      allowed_headers           = ["Authorization"]
      exposed_headers           = ["ETag"]
      max_age_in_seconds        = 600
      allow_credentials_enabled = true
    }
  }

  dapr {
    app_id       = "web"
    app_port     = 8081
    app_protocol = "grpc"
  }

  template {
    min_replicas                     = 2
    max_replicas                     = var.max_replicas
    cooldown_period_in_seconds       = 120
    polling_interval_in_seconds      = 10
    revision_suffix                  = "v2"
    termination_grace_period_seconds = 45

    container {
      name   = "web"
      image  = "${azurerm_container_registry.main.login_server}/web:1"
      cpu    = var.cpu
      memory = var.memory

      env {
        name  = "STAGE"
        value = var.stage
      }

      env {
        name  = "IS_PUBLIC"
        value = var.is_public ? "true" : "false"
      }

      env {
        name  = "MAX_REPLICAS"
        value = tostring(var.max_replicas)
      }

      env {
        name  = "EMPTY"
        value = ""
      }

      env {
        name  = "TOOLS"
        value = "broker.${azurerm_container_app_environment.main.default_domain}:5672"
      }

      env {
        name        = "APPLICATIONINSIGHTS_CONNECTION_STRING"
        secret_name = "insights"
      }

      volume_mounts {
        name = "uploads"
        path = "/uploads"
      }

      volume_mounts {
        name = "archive"
        path = "/archive"
      }

      startup_probe {
        transport               = "TCP"
        port                    = 8080
        host                    = "localhost"
        failure_count_threshold = 30
      }

      readiness_probe {
        transport               = "HTTPS"
        path                    = "/ready"
        port                    = 8080
        host                    = "localhost"
        initial_delay           = 3
        interval_seconds        = 7
        timeout                 = 2
        failure_count_threshold = 5
        success_count_threshold = 2

        header {
          name  = "X-Probe"
          value = "ready"
        }
      }

      liveness_probe {
        transport     = "HTTP"
        path          = "/"
        port          = 8080
        initial_delay = 0
      }
    }

    container {
      name   = "proxy"
      image  = "ghcr.io/acme/proxy:1"
      cpu    = 0.25
      memory = "0.5Gi"

      env {
        name  = "STAGE"
        value = var.stage
      }

      env {
        name  = "IS_PUBLIC"
        value = var.is_public ? "true" : "false"
      }

      env {
        name  = "MAX_REPLICAS"
        value = tostring(var.max_replicas)
      }
    }

    init_container {
      name    = "migrate"
      image   = "${azurerm_container_registry.main.login_server}/migrate:1"
      cpu     = 0.25
      memory  = "0.5Gi"
      command = ["/bin/sh", "-c"]
      args    = ["echo $${HOME} && migrate"]

      env {
        name  = "STAGE"
        value = var.stage
      }

      env {
        name  = "IS_PUBLIC"
        value = var.is_public ? "true" : "false"
      }

      env {
        name  = "MAX_REPLICAS"
        value = tostring(var.max_replicas)
      }

      env {
        name        = "STORAGE"
        secret_name = "storage"
      }

      volume_mounts {
        name     = "scratch"
        path     = "/work"
        sub_path = "init"
      }
    }

    volume {
      name         = "scratch"
      storage_type = "EmptyDir"
    }

    volume {
      name          = "uploads"
      storage_type  = "AzureFile"
      storage_name  = "uploads"
      mount_options = "uid=1000"
    }

    volume {
      name         = "archive"
      storage_type = "NfsAzureFile"
      storage_name = "archive"
    }

    http_scale_rule {
      name                = "requests"
      concurrent_requests = "40"

      authentication {
        trigger_parameter = "token"
        secret_name       = "api-key"
      }
    }

    azure_queue_scale_rule {
      name         = "uploads"
      queue_name   = "uploads"
      queue_length = 8

      authentication {
        trigger_parameter = "connection"
        secret_name       = "storage"
      }
    }

    custom_scale_rule {
      name             = "blobs"
      custom_rule_type = "azure-blob"
      identity_id      = "System"

      metadata = {
        blobContainerName = "inbox"
        accountName       = "stdata"
      }
    }

    custom_scale_rule {
      name             = "lag"
      custom_rule_type = "redis"

      metadata = {
        address  = "cache:6379"
        listName = "jobs"
      }

      authentication {
        trigger_parameter = "password"
        secret_name       = "api-key"
      }
    }
  }

  timeouts {
    create = "45m"
    read   = "10m"
    update = "45m"
    delete = "1h"
  }

  depends_on = [
    azurerm_role_assignment.runtime_acr_pull,
    azurerm_role_assignment.runtime_key_vault_secrets_user,
    azurerm_key_vault_secret.api_key,
    azurerm_container_app_environment_storage.uploads,
    azurerm_container_app_environment_storage.archive,
    azurerm_container_app_environment_dapr_component.state,
    azurerm_role_assignment.runtime_storage_blob_data_reader,
    azurerm_role_assignment.runtime_reader,
  ]
}

resource "azurerm_role_assignment" "web_reader" {
  scope                = azurerm_container_app_job.events.id
  role_definition_name = "Reader"
  principal_id         = azurerm_container_app.web.identity[0].principal_id
  principal_type       = "ServicePrincipal"
}

resource "azurerm_role_assignment" "web_role" {
  scope              = azurerm_container_app.web.id
  role_definition_id = "/providers/Microsoft.Authorization/roleDefinitions/11111111-2222-3333-4444-555555555555"
  principal_id       = "99999999-2222-3333-4444-555555555555"
  principal_type     = "Group"
  description        = "On-call staff"
  condition          = "@Resource[name] StringEquals 'web'"
  condition_version  = "2.0"
}

resource "azurerm_role_assignment" "web_reader2" {
  scope                                  = azurerm_container_app.web.id
  role_definition_name                   = "Reader"
  principal_id                           = azurerm_user_assigned_identity.runtime.principal_id
  delegated_managed_identity_resource_id = azurerm_user_assigned_identity.runtime.id
  principal_type                         = "ServicePrincipal"
}

resource "azurerm_management_lock" "web" {
  name       = "keep"
  scope      = azurerm_container_app.web.id
  lock_level = "CanNotDelete"
  notes      = "Production"

  depends_on = [azurerm_role_assignment.web_role, azurerm_role_assignment.web_reader2]
}
