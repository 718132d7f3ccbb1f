variable "vault_id" {
  description = "Vault id."
  type        = string
  default     = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg-platform/providers/Microsoft.KeyVault/vaults/kv-platform"
}

variable "storage_key" {
  description = "Storage key."
  type        = string
  sensitive   = true

  validation {
    condition     = var.storage_key != ""
    error_message = "The value of storage_key must not be empty."
  }
}

variable "location" {
  description = "Azure region of the resources."
  type        = string
}

variable "site_exists" {
  description = "Whether site has been deployed before. If so, its running image is kept."
  type        = bool
}

variable "bind_domains" {
  description = "Whether to add the custom domains. Turn it off until their DNS records exist."
  type        = bool
  default     = true
}
