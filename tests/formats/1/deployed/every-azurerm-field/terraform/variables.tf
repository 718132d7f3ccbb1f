variable "unique" {
  description = "3 to 8 lower-case letters and digits that make names unique worldwide. Give each stage its own."
  type        = string
  default     = "ab12"

  validation {
    condition     = can(regex("^[a-z0-9]{3,8}$", var.unique))
    error_message = "The value of unique must be 3 to 8 lower-case letters and digits."
  }
}

variable "cpu" {
  description = "Cores of the main container."
  type        = number
  default     = 0.5
}

variable "memory" {
  description = "Memory."
  type        = string
  default     = "1Gi"
}

variable "max_replicas" {
  description = "Max replicas."
  type        = number
  default     = 5

  validation {
    condition     = var.max_replicas >= 1 && var.max_replicas <= 1000
    error_message = "The value of max_replicas must be from 1 to 1000."
  }
}

variable "is_public" {
  description = "Is public."
  type        = bool
  default     = true
}

variable "has_tools" {
  description = "Has tools."
  type        = bool
  default     = true
}

variable "transport" {
  description = "Transport."
  type        = string
  default     = "http"

  validation {
    condition     = contains(["auto", "http", "http2", "tcp"], var.transport)
    error_message = "The value of transport must be auto, http, http2 or tcp."
  }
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

variable "api_key" {
  description = "Api key."
  type        = string
  sensitive   = true

  validation {
    condition     = var.api_key != ""
    error_message = "The value of api_key must not be empty."
  }
}

variable "account_id" {
  description = "Stands for azurerm_storage_account.data.id"
  type        = string
  default     = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg-data/providers/Microsoft.Storage/storageAccounts/stdata"
}

variable "location" {
  description = "Azure region of the resources."
  type        = string
  default     = "westeurope"
}

variable "stage" {
  description = "Name of the stage."
  type        = string

  validation {
    condition     = contains(["dev", "prod"], var.stage)
    error_message = "The value of stage must be dev or prod."
  }
}
