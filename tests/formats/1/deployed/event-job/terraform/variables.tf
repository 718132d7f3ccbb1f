variable "queue_connection" {
  description = "Connection string of the storage account."
  type        = string
  sensitive   = true

  validation {
    condition     = var.queue_connection != ""
    error_message = "The value of queue_connection must not be empty."
  }
}

variable "location" {
  description = "Azure region of the resources."
  type        = string
  default     = "westeurope"
}
