variable "location" {
  description = "Azure region of the resources."
  type        = string
  default     = "westeurope"
}
