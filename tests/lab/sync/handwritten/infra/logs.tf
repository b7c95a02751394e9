resource "aws_cloudwatch_log_group" "audit" {
  name = "/${local.name}/audit"

  # Ask the auditors before lowering this.
  retention_in_days = 30 # days
}

resource "aws_cloudwatch_log_group" "gateway" {
  name              = "/${local.name}/gateway"
  retention_in_days = local.gateway_days
}

resource "aws_cloudwatch_log_group" "job" {
  for_each = local.jobs

  name              = "/${local.name}/jobs/${each.key}"
  retention_in_days = each.value.days
}

resource "aws_cloudwatch_log_group" "shard" {
  count = length(var.shard_days)

  name              = "/${local.name}/shard-${count.index}"
  retention_in_days = var.shard_days[count.index]
}

resource "aws_cloudwatch_log_group" "batch_in" {
  name              = "/${local.name}/batch-in"
  retention_in_days = local.batch_days
}

resource "aws_cloudwatch_log_group" "batch_out" {
  name              = "/${local.name}/batch-out"
  retention_in_days = local.batch_days
}

resource "aws_cloudwatch_log_group" "mail_in" {
  name              = "/${local.name}/mail-in"
  retention_in_days = local.mail_days
}

resource "aws_cloudwatch_log_group" "mail_out" {
  name              = "/${local.name}/mail-out"
  retention_in_days = local.mail_days
}

resource "aws_cloudwatch_log_group" "forever" {
  name = "/${local.name}/forever"
}

resource "aws_cloudwatch_log_group" "debug" {
  name              = "/${local.name}/debug"
  retention_in_days = var.debug_days
}

resource "aws_cloudwatch_log_group" "flows" {
  name              = "/${local.name}/flows"
  retention_in_days = data.terraform_remote_state.network.outputs.flow_days
}

resource "aws_cloudwatch_log_group" "tuned" {
  name              = "/${local.name}/tuned"
  retention_in_days = 1

  lifecycle {
    ignore_changes = [retention_in_days]
  }
}
