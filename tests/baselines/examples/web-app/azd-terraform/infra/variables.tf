variable "stage" {
  description = "Name of the azd environment."
  type        = string
}

variable "location" {
  description = "Azure region of the resources."
  type        = string
}
