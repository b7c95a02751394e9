resource "aws_cloudwatch_metric_alarm" "errors" {
  alarm_name          = "${local.name}-errors"
  namespace           = "Notes"
  metric_name         = "Errors"
  statistic           = "Sum"
  comparison_operator = "GreaterThanThreshold"
  evaluation_periods  = 1
  period              = 5 * 60
  threshold           = 10
  alarm_description   = "${local.name} has errors"
  alarm_actions       = [aws_sns_topic.alerts.arn]
}

resource "aws_cloudwatch_metric_alarm" "latency" {
  alarm_name          = "${local.name}-latency"
  namespace           = "Notes"
  metric_name         = "Latency"
  statistic           = "Sum"
  comparison_operator = "GreaterThanThreshold"
  evaluation_periods  = 1
  period              = 5 * 60
  threshold           = 2
  alarm_description   = "Slow"
  ok_actions          = [aws_sns_topic.alerts.arn, aws_sns_topic.legacy.arn]

  depends_on = [aws_sns_topic.legacy, aws_sns_topic.pager]
}

resource "aws_cloudwatch_metric_alarm" "backlog" {
  alarm_name          = "${local.name}-backlog"
  namespace           = "Notes"
  metric_name         = "Backlog"
  statistic           = "Sum"
  comparison_operator = "GreaterThanThreshold"
  evaluation_periods  = 1
  period              = 5 * 60
  threshold           = var.workers * var.workers + length(local.name)
}
