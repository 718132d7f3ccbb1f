variable "tag" {
  type    = string
  default = "1.4"
}

variable "db_password" {
  sensitive = true
}

variable "services" {
  type    = map(object({ port = number, replicas = optional(number, 1) }))
  default = { web = { port = 80 }, api = { port = 8080, replicas = 2 } }
}

locals {
  prefix   = lower(replace("Café_Shop", "é_", "e-"))
  settings = merge({ LEVEL = "info" }, { for name, it in var.services : upper(name) => it.port if it.port > 80 })
  script   = <<-END
    echo ${local.prefix}
    %{if var.tag != ""}echo tagged%{endif}
  END
}

resource "azurerm_resource_group" "main" {
  name     = "rg-${local.prefix}"
  location = "West Europe"
}

resource "azurerm_container_app_environment" "main" {
  name                = format("cae-%s", local.prefix)
  location            = azurerm_resource_group.main.location
  resource_group_name = azurerm_resource_group.main.name
}

resource "azurerm_container_app" "this" {
  for_each                     = var.services
  name                         = each.key
  resource_group_name          = azurerm_resource_group.main.name
  container_app_environment_id = azurerm_container_app_environment.main.id
  revision_mode                = "Single"

  identity {
    type = "SystemAssigned"
  }

  secret {
    name  = "db"
    value = "password=${var.db_password}"
  }

  ingress {
    target_port      = each.value.port
    external_enabled = each.key == "web" ? true : false
    traffic_weight {
      percentage      = 100
      latest_revision = true
    }
  }

  template {
    min_replicas = try(each.value.replicas, 0)
    container {
      name   = each.key
      image  = "nginx:${var.tag}"
      cpu    = 0.25 * 2
      memory = "1Gi"
      args   = concat(["-c"], [local.script], values(var.services)[*].port)

      dynamic "env" {
        for_each = local.settings
        content {
          name  = env.key
          value = tostring(env.value)
        }
      }

      liveness_probe {
        transport = "HTTP"
        port      = each.value.port
        path      = "/${substr("healthz", 0, 6)}"
      }
    }
  }
}
