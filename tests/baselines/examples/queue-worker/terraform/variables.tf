variable "bus_name" {
  description = "Name of the Service Bus namespace."
  type        = string
  default     = "sb-billing"
}

variable "bus_id" {
  description = "Resource id of the Service Bus namespace."
  type        = string
}

variable "location" {
  description = "Azure region of the resources."
  type        = string
  default     = "westeurope"
}
