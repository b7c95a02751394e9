resource "aws_lambda_function" "worker" {
  function_name    = "${local.name}-worker"
  role             = aws_iam_role.worker.arn
  runtime          = "python3.12"
  handler          = "main.handler"
  filename         = "${path.module}/files/worker.zip"
  source_code_hash = filebase64sha256("${path.module}/files/worker.zip")
  memory_size      = var.worker_memory
  timeout          = var.worker_timeout

  environment {
    variables = {
      API_TOKEN = var.api_token
      LOG_LEVEL = "info"
    }
  }
}
