resource "aws_ecs_cluster" "main" {
  name = local.name
}

resource "aws_ecs_task_definition" "indexer" {
  family                = "${local.name}-indexer"
  container_definitions = jsonencode([{ name = "indexer", image = "example.com/indexer:1", memory = 128, essential = true }])
}

resource "aws_ecs_service" "indexer" {
  name            = "indexer"
  cluster         = aws_ecs_cluster.main.id
  task_definition = aws_ecs_task_definition.indexer.arn
  desired_count   = 2
}

resource "aws_appautoscaling_target" "indexer" {
  service_namespace  = "ecs"
  scalable_dimension = "ecs:service:DesiredCount"
  resource_id        = "service/${aws_ecs_cluster.main.name}/${aws_ecs_service.indexer.name}"
  min_capacity       = 1
  max_capacity       = 9
}
