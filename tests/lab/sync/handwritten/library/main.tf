variable "name" {
  type = string
}

variable "days" {
  type = number
}

resource "aws_cloudwatch_log_group" "kept" {
  name              = var.name
  retention_in_days = var.days
}

resource "aws_cloudwatch_log_group" "index" {
  name              = "${var.name}-index"
  retention_in_days = 7
}
