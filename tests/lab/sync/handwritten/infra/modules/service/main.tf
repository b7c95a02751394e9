resource "aws_cloudwatch_log_group" "app" {
  name              = "/notes/${var.name}/app"
  retention_in_days = var.days
  tags              = { Tier = var.tier }
}

resource "aws_cloudwatch_log_group" "access" {
  name              = "/notes/${var.name}/access"
  retention_in_days = 3 # they are large
}

resource "aws_cloudwatch_log_group" "slow" {
  name              = "/notes/${var.name}/slow"
  retention_in_days = 5
}

# Each deployment is announced here.
resource "aws_sns_topic" "deployments" {
  name = "notes-${var.name}-deployments"
}

module "alarm" {
  source = "../alarm"

  name = var.name
}
