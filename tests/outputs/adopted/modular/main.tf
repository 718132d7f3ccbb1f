variable "environment" {
  type = string
}

variable "min_replicas" {
  type    = number
  default = 0
}

variable "with_reports" {
  type    = bool
  default = false
}

module "platform" {
  source = "./modules/platform"

  prefix = "depot-${var.environment}"
}

module "services" {
  source   = "./modules/service"
  for_each = { orders = 8080, stock = 9090 }

  name           = "${each.key}-${var.environment}"
  port           = each.value
  min_replicas   = var.min_replicas
  group          = module.platform.group
  environment_id = module.platform.environment_id
  vault_id       = module.platform.vault_id
}

module "reports" {
  source = "./modules/service"
  count  = var.with_reports ? 1 : 0

  name           = "reports-${var.environment}"
  port           = 3000
  min_replicas   = 0
  group          = module.platform.group
  environment_id = module.platform.environment_id
  vault_id       = module.platform.vault_id
}

module "office" {
  source = "./modules/office"

  group = module.platform.group
}
