variable "unique" {
  description = "3 to 8 lower-case letters and digits that make names unique worldwide. Give each stage its own."
  type        = string
  default     = "ab12"

  validation {
    condition     = can(regex("^[a-z0-9]{3,8}$", var.unique))
    error_message = "The value of unique must be 3 to 8 lower-case letters and digits."
  }
}

variable "has_reports" {
  description = "Has reports."
  type        = bool
  default     = true
}

variable "web" {
  description = "Web."
  type        = string
  default     = "a"
}

variable "archive_id" {
  description = "Archive id."
  type        = string
  default     = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg-data/providers/Microsoft.Storage/storageAccounts/starchive"
}

variable "location" {
  description = "Azure region of the resources."
  type        = string
  default     = "westeurope"
}

variable "bind_domains" {
  description = "Whether to add the custom domains. Turn it off until their DNS records exist."
  type        = bool
  default     = true
}
