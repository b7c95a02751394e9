output "deployments_topic" {
  value = aws_sns_topic.deployments.arn
}
