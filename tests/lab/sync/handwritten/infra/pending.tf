# These are edited after the apply.

resource "aws_cloudwatch_log_group" "ahead" {
  name              = "/${local.name}/ahead"
  retention_in_days = 1
  tags              = { Tier = "bronze" }
}

resource "aws_cloudwatch_log_group" "disputed" {
  name              = "/${local.name}/disputed"
  retention_in_days = 3
}

resource "aws_cloudwatch_log_group" "agreed" {
  name              = "/${local.name}/agreed"
  retention_in_days = 5
}

resource "aws_cloudwatch_log_group" "retired" {
  name = "/${local.name}/retired"
}
