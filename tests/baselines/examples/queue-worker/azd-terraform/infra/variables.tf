variable "bus_name" {
  description = "Name of the Service Bus namespace."
  type        = string
  default     = ""
}

variable "bus_id" {
  description = "Resource id of the Service Bus namespace."
  type        = string
}

variable "stage" {
  description = "Name of the azd environment."
  type        = string
}

variable "location" {
  description = "Azure region of the resources."
  type        = string
}
