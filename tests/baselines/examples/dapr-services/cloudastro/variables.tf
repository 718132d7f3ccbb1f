variable "location" {
  description = "Azure region of the resources."
  type        = string
  default     = "westeurope"
}

variable "unique" {
  description = "3 to 8 lower-case letters and digits that make names unique worldwide. Give each stage its own."
  type        = string

  validation {
    condition     = can(regex("^[a-z0-9]{3,8}$", var.unique))
    error_message = "The value of unique must be 3 to 8 lower-case letters and digits."
  }
}

variable "frontend_exists" {
  description = "Whether frontend has been deployed before. If so, its running image is kept."
  type        = bool
}

variable "cart_exists" {
  description = "Whether cart has been deployed before. If so, its running image is kept."
  type        = bool
}
