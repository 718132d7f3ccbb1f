variable "queue_connection" {
  description = "Connection string of the storage account. In base64."
  type        = string
  sensitive   = true

  validation {
    condition     = var.queue_connection != ""
    error_message = "The value of queue_connection must not be empty."
  }
}

variable "stage" {
  description = "Name of the azd environment."
  type        = string
}

variable "location" {
  description = "Azure region of the resources."
  type        = string
}
