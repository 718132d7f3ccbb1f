variable "subscription_id" {
  description = "Id of the subscription to deploy into."
  type        = string
}

variable "location" {
  description = "Azure region of the resources."
  type        = string
  default     = "westeurope"
}
