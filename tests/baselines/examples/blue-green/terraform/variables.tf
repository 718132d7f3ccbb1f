variable "tag" {
  description = "The image tag of the newest release."
  type        = string
  default     = "1.0.0"
}

variable "location" {
  description = "Azure region of the resources."
  type        = string
  default     = "westeurope"
}

variable "web_release" {
  description = "Suffix of the revision that this deployment creates. Leave it empty when only traffic moves."
  type        = string
}

variable "web_blue" {
  description = "Suffix of the revision with the label blue."
  type        = string
}

variable "web_green" {
  description = "Suffix of the revision with the label green, once there is one."
  type        = string
  default     = ""
}

variable "web_live" {
  description = "The label that serves production."
  type        = string
  default     = "blue"

  validation {
    condition     = contains(["blue", "green"], var.web_live)
    error_message = "The value of web_live must be blue or green."
  }
}

variable "web_live_weight" {
  description = "Percent of requests for the live label. The other gets the rest."
  type        = number
  default     = 100

  validation {
    condition     = var.web_live_weight >= 0 && var.web_live_weight <= 100
    error_message = "The value of web_live_weight must be from 0 to 100."
  }
}
