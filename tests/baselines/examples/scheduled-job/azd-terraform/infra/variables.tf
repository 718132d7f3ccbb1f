variable "db_host" {
  description = "Host name of the database."
  type        = string
  default     = ""
}

variable "db_password" {
  description = "Password of the reporting user. In base64."
  type        = string
  sensitive   = true

  validation {
    condition     = var.db_password != ""
    error_message = "The value of db_password must not be empty."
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
