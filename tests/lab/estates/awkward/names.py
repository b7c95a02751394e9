"""Names that make illegal labels, or the same label twice."""

from lab.estates.seed import Estate, Network, named

GENERATED_NAME = "app-20240101000000000000000001"  # as Terraform makes from a name_prefix


def build(estate: Estate, main: Network) -> None:
    estate.subnet("本番", main.vpc, "10.40.10.0/24")
    estate.subnet("検証", main.vpc, "10.40.11.0/24")
    estate.role(GENERATED_NAME, "ec2")
    estate.bucket("2024.logs")
    for user in ("a+b@example.com", "a.b", "a_b"):
        estate.aws("iam").create_user(UserName=estate.record("aws_iam_user", user, user))
    for name in ("web-1", "web-2"):
        estate.instance(name, main.subnets[0], **named("instance", "web"))

    ecs = estate.aws("ecs")
    container = {"name": "api", "image": "nginx:1.27", "essential": True, "memory": 128}
    created = ecs.register_task_definition(family="api", networkMode="bridge", containerDefinitions=[container])
    task = estate.record("aws_ecs_task_definition", "api", created["taskDefinition"]["taskDefinitionArn"])
    for cluster in ("east", "west"):
        ecs.create_cluster(clusterName=estate.record("aws_ecs_cluster", cluster, cluster))
        ecs.create_service(
            cluster=cluster,
            serviceName="api",
            taskDefinition=task,
            desiredCount=0,
            launchType="EC2",
            deploymentController={"type": "ECS"},
        )
        estate.record("aws_ecs_service", cluster, f"{cluster}/api")
