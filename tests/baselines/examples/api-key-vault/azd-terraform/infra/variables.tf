variable "tag" {
  description = "The image tag to run."
  type        = string
  default     = ""
}

variable "min_replicas" {
  description = "Replicas that always run."
  type        = string
  default     = ""
}

variable "stage" {
  description = "Name of the azd environment."
  type        = string

  validation {
    condition     = contains(["dev", "prod"], var.stage)
    error_message = "The value of stage must be dev or prod."
  }
}

variable "location" {
  description = "Azure region of the resources."
  type        = string
}
