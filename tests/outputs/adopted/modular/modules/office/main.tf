variable "group" {
  type = object({ name = string, location = string })
}

resource "azurerm_network_security_group" "site" {
  for_each = toset(["north", "south"])

  name                = "nsg-${each.key}"
  location            = var.group.location
  resource_group_name = var.group.name
}
