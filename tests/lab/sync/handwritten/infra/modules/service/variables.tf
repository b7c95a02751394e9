variable "name" {
  type = string
}

variable "days" {
  type = number
}

variable "tier" {
  type    = string
  default = "standard"
}
