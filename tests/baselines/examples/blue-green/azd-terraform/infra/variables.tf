variable "tag" {
  description = "The image tag of the newest release."
  type        = string
  default     = ""
}

variable "stage" {
  description = "Name of the azd environment."
  type        = string
}

variable "location" {
  description = "Azure region of the resources."
  type        = string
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
  default     = ""
}

variable "web_live_weight" {
  description = "Percent of requests for the live label. The other gets the rest."
  type        = string
  default     = ""
}
