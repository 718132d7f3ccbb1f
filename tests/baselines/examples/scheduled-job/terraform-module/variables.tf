variable "db_host" {
  description = "Host name of the database."
  type        = string
  default     = "db.acme.example"
}

variable "db_password" {
  description = "Password of the reporting user."
  type        = string
  sensitive   = true

  validation {
    condition     = var.db_password != ""
    error_message = "The value of db_password must not be empty."
  }
}

variable "location" {
  description = "Azure region of the resources."
  type        = string
  default     = "westeurope"
}
