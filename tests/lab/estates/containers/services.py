"""ECS services, and the Cloud Map namespaces through which they find each other."""

from typing import Any

from lab import Json
from lab.estates import deployments
from lab.estates.containers.base import Platform
from lab.estates.seed import Estate, pairs

CLUSTER = "services"


def build(estate: Estate, platform: Platform) -> None:
    ecs = estate.aws("ecs")
    ecs.put_account_setting_default(name="containerInsights", value="enabled")
    estate.record("aws_ecs_account_setting_default", "insights", "containerInsights")
    cluster = ecs.create_cluster(clusterName=estate.record("aws_ecs_cluster", CLUSTER, CLUSTER))["cluster"]
    task = ecs.register_task_definition(
        family="orders",
        networkMode="awsvpc",
        requiresCompatibilities=["FARGATE"],
        cpu="512",
        memory="1024",
        executionRoleArn=estate.role_that_may("orders-execution", "ecs-tasks", ["ecr:BatchGetImage"]),
        containerDefinitions=[
            {"name": "orders", "image": f"{platform.repository}:2.4.0", "essential": True, "memory": 1024}
        ],
    )["taskDefinition"]["taskDefinitionArn"]
    estate.record("aws_ecs_task_definition", "orders", task)
    placement = {"subnets": platform.network.subnets, "securityGroups": [platform.group], "assignPublicIp": "DISABLED"}
    tasks = {
        "taskDefinition": task,
        "launchType": "FARGATE",
        "networkConfiguration": {"awsvpcConfiguration": placement},
    }

    registries = [{"registryArn": _discovery(estate, platform)}]
    ecs.create_service(cluster=CLUSTER, serviceName="orders", desiredCount=2, serviceRegistries=registries, **tasks)
    estate.record("aws_ecs_service", "orders", f"{CLUSTER}/orders")
    target = deployments.scalable(estate, "orders", "ecs:service:DesiredCount", f"service/{CLUSTER}/orders", 2, 10)
    deployments.track(estate, "cpu", target, "cpu", "ECSServiceAverageCPUUtilization", 60)

    preview = ecs.create_service(
        cluster=CLUSTER, serviceName="preview", desiredCount=2, deploymentController={"type": "EXTERNAL"}
    )["service"]
    estate.record("aws_ecs_service", "preview", f"{CLUSTER}/preview")
    owners = {"service": preview["serviceArn"], "cluster": cluster["clusterArn"]}
    created = ecs.create_task_set(externalId="canary", scale={"value": 50, "unit": "PERCENT"}, **owners, **tasks)
    estate.record("aws_ecs_task_set", "canary", ",".join([created["taskSet"]["id"], *owners.values()]))


def _discovery(estate: Estate, platform: Platform) -> str:
    """Returns the ARN of the service in which ECS registers the tasks of `orders`."""
    cloud_map, vpc = estate.aws("servicediscovery"), platform.network.vpc

    def namespace(started: Json) -> str:
        return str(cloud_map.get_operation(OperationId=started["OperationId"])["Operation"]["Targets"]["NAMESPACE"])

    def service(name: str, **settings: Any) -> Json:
        created: Json = cloud_map.create_service(Name=name, **settings)["Service"]
        estate.record("aws_service_discovery_service", name, created["Id"])
        return created

    internal = namespace(cloud_map.create_private_dns_namespace(Name="platform.internal", Vpc=vpc))
    estate.record("aws_service_discovery_private_dns_namespace", "internal", f"{internal}:{vpc}")
    public = namespace(cloud_map.create_public_dns_namespace(Name="edge.example.com", Description="For partners"))
    estate.record("aws_service_discovery_public_dns_namespace", "edge", public)
    mesh = namespace(cloud_map.create_http_namespace(Name="mesh", Tags=pairs({"team": "platform"})))
    estate.record("aws_service_discovery_http_namespace", "mesh", mesh)

    records = {"NamespaceId": internal, "RoutingPolicy": "MULTIVALUE", "DnsRecords": [{"Type": "A", "TTL": 10}]}
    orders = service("orders", NamespaceId=internal, DnsConfig=records)
    task = {"AWS_INSTANCE_IPV4": "10.60.0.17", "ECS_CLUSTER_NAME": CLUSTER, "ECS_SERVICE_NAME": "orders"}
    cloud_map.register_instance(ServiceId=orders["Id"], InstanceId="0f3b9c1e", Attributes=task)
    estate.left_out["task's instance"] = f"{orders['Id']}/0f3b9c1e"

    ledger = service("ledger", NamespaceId=mesh, Description="The ledger in the data centre")["Id"]
    cloud_map.register_instance(ServiceId=ledger, InstanceId="primary", Attributes={"AWS_INSTANCE_IPV4": "192.0.2.40"})
    estate.record("aws_service_discovery_instance", "ledger", f"{ledger}/primary")

    connected = cloud_map.create_service(Name="payments", NamespaceId=mesh, Tags=pairs({"AmazonECSManaged": "true"}))
    estate.left_out["Service Connect's service"] = connected["Service"]["Id"]
    return str(orders["Arn"])
