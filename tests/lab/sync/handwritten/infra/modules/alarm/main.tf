variable "name" {
  type = string
}

resource "aws_cloudwatch_metric_alarm" "this" {
  alarm_name          = "notes-${var.name}-failures"
  namespace           = "Notes"
  metric_name         = "Failures"
  statistic           = "Sum"
  comparison_operator = "GreaterThanThreshold"
  evaluation_periods  = 1
  period              = 60
  threshold           = 5
}
