variable "worker_memory" {
  type = number
}

variable "worker_timeout" {
  description = "In seconds."
  type        = number
  default     = 30
}

variable "shard_days" {
  type = list(number)
}

variable "web_ports" {
  type = list(number)
}

variable "workers" {
  type    = number
  default = 4
}

variable "debug_days" {
  type = number

  validation {
    condition     = var.debug_days <= 30
    error_message = "Debug logs hold personal data."
  }
}

variable "api_token" {
  type      = string
  sensitive = true
}
