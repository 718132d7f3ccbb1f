variable "count_value" {
  description = "Count."
  type        = number
  default     = 1

  validation {
    condition     = var.count_value >= 0 && var.count_value <= 1000
    error_message = "The value of count_value must be from 0 to 1000."
  }
}

variable "version_value" {
  description = "Version."
  type        = string
  default     = "1.10"
}

variable "my_value" {
  description = "My value."
  type        = string
  default     = "a"
}

variable "my_value2" {
  description = "My value."
  type        = string
  default     = "b"
}

variable "my_value3" {
  description = "My value."
  type        = string
  default     = "c"
}

variable "description_value" {
  description = "Description."
  type        = string
  default     = "d"
}

variable "web" {
  description = "Web."
  type        = string
  default     = "e"
}

variable "secret_hint" {
  description = "Secret hint."
  type        = string
  default     = "f"
}

variable "location" {
  description = "Azure region of the resources."
  type        = string
  default     = "westeurope"
}
