variable "location" {}
variable "group" {}

resource "random_password" "admin" {
  length = 20
}

resource "azurerm_postgresql_flexible_server" "this" {
  name                   = "psql-ledger"
  location               = var.location
  resource_group_name    = var.group
  version                = "16"
  sku_name               = "B_Standard_B1ms"
  storage_mb             = 65536
  administrator_login    = "ledger"
  administrator_password = random_password.admin.result

  lifecycle {
    ignore_changes = [zone]
  }
}

resource "azurerm_postgresql_flexible_server_database" "ledger" {
  name      = "ledger"
  server_id = azurerm_postgresql_flexible_server.this.id
}

resource "azurerm_postgresql_flexible_server_firewall_rule" "azure" {
  name             = "AllowAllAzureIps"
  server_id        = azurerm_postgresql_flexible_server.this.id
  start_ip_address = "0.0.0.0"
  end_ip_address   = "0.0.0.0"
}

output "host" {
  value = azurerm_postgresql_flexible_server.this.fqdn
}

output "password" {
  value     = random_password.admin.result
  sensitive = true
}
