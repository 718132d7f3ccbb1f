variable "tag" {
  description = "The image tag to run."
  type        = string
  default     = "1.4.2"
}

variable "min_replicas" {
  description = "Replicas that always run."
  type        = number
  default     = 0

  validation {
    condition     = var.min_replicas >= 0 && var.min_replicas <= 1000
    error_message = "The value of min_replicas must be from 0 to 1000."
  }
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
