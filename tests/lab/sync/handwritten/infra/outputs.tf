output "alerts_topic" {
  value = aws_sns_topic.alerts.arn
}

output "legacy_topic" {
  value = aws_sns_topic.legacy.arn
}
