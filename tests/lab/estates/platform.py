"""Two teams' containers behind one load balancer. An existing stack owns a second one, and exports its listener."""

import json

from lab import Json
from lab.account import Account
from lab.estates import balancers
from lab.estates.seed import Estate, Network, pairs

PREVIEW_EXPORT = "preview-listener"
PLACEMENT = [{"type": "spread", "field": "attribute:ecs.availability-zone"}, {"type": "binpack", "field": "memory"}]
WEIGHTS = {"search-old": 90, "search-new": 10}


def build(account: Account) -> Estate:
    estate = Estate(account)
    network = estate.network("platform", "10.60")
    group = estate.security_group("platform", network.vpc)
    balancer = balancers.balancer(estate, "platform", network.subnets, SecurityGroups=[group])
    refuse = {"Type": "fixed-response", "FixedResponseConfig": {"StatusCode": "404", "ContentType": "text/plain"}}
    listener = balancers.listener(estate, "http", balancer, 80, "HTTP", refuse)
    estate.aws("ecs").create_cluster(clusterName=estate.record("aws_ecs_cluster", "platform", "platform"))
    _search(estate, network, listener)
    _checkout(estate, network, listener, _preview_listener(estate, balancer, refuse))
    return estate


def _preview_listener(estate: Estate, balancer: str, action: Json) -> str:
    properties = {"LoadBalancerArn": balancer, "Port": 8080, "Protocol": "HTTP", "DefaultActions": [action]}
    template = {
        "Resources": {"Listener": {"Type": "AWS::ElasticLoadBalancingV2::Listener", "Properties": properties}},
        "Outputs": {"Listener": {"Value": {"Ref": "Listener"}, "Export": {"Name": PREVIEW_EXPORT}}},
    }
    stacks = estate.aws("cloudformation")
    stacks.create_stack(StackName="preview", TemplateBody=json.dumps(template))
    (export,) = stacks.list_exports()["Exports"]
    estate.left_out["preview listener"] = export["Value"]
    return str(export["Value"])


def _search(estate: Estate, network: Network, listener: str) -> None:
    """On instances, with a tenth of its traffic on a second group."""
    groups = {name: _target_group(estate, name, network.vpc) for name in WEIGHTS}
    forward = {
        "TargetGroups": [{"TargetGroupArn": groups[name], "Weight": weight} for name, weight in WEIGHTS.items()],
        "TargetGroupStickinessConfig": {"Enabled": True, "DurationSeconds": 600},
    }
    balancers.host_rule(estate, "search", listener, 10, "search.example.com", {"ForwardConfig": forward})
    _service(estate, "search", groups["search-old"], {"placementStrategy": PLACEMENT})


def _checkout(estate: Estate, network: Network, listener: str, preview: str) -> None:
    """Deployed blue/green."""
    names = ("checkout-blue", "checkout-green")
    blue, _ = (_target_group(estate, name, network.vpc) for name in names)
    balancers.host_rule(estate, "checkout", listener, 20, "checkout.example.com", {"TargetGroupArn": blue})
    _service(estate, "checkout", blue, {"deploymentController": {"type": "CODE_DEPLOY"}})
    deploy = estate.aws("codedeploy")
    deploy.create_application(applicationName="checkout", computePlatform="ECS")
    estate.record("aws_codedeploy_app", "checkout", "checkout")
    deploy.create_deployment_group(
        applicationName="checkout",
        deploymentGroupName="checkout",
        serviceRoleArn=estate.role("checkout-deploy", "codedeploy", Tags=pairs({"Project": "checkout"})),
        deploymentConfigName="CodeDeployDefault.ECSAllAtOnce",
        outdatedInstancesStrategy="UPDATE",
        deploymentStyle={"deploymentType": "BLUE_GREEN", "deploymentOption": "WITH_TRAFFIC_CONTROL"},
        blueGreenDeploymentConfiguration={
            "terminateBlueInstancesOnDeploymentSuccess": {"action": "TERMINATE", "terminationWaitTimeInMinutes": 30},
            "deploymentReadyOption": {"actionOnTimeout": "STOP_DEPLOYMENT", "waitTimeInMinutes": 60},
        },
        ecsServices=[{"clusterName": "platform", "serviceName": "checkout"}],
        loadBalancerInfo={
            "targetGroupPairInfoList": [
                {
                    "targetGroups": [{"name": name} for name in names],
                    "prodTrafficRoute": {"listenerArns": [listener]},
                    "testTrafficRoute": {"listenerArns": [preview]},
                }
            ]
        },
    )
    estate.record("aws_codedeploy_deployment_group", "checkout", "checkout:checkout")


def _target_group(estate: Estate, name: str, vpc: str) -> str:
    return balancers.http_target_group(estate, name, vpc, Tags=pairs({"Project": name.partition("-")[0]}))


def _service(estate: Estate, team: str, group: str, settings: Json) -> None:
    ecs, tags = estate.aws("ecs"), pairs({"Project": team}, "key", "value")
    container = {"name": team, "image": "nginx:1.27", "memory": 256, "portMappings": [{"containerPort": 8080}]}
    created = ecs.register_task_definition(family=team, containerDefinitions=[container], tags=tags)
    task = estate.record("aws_ecs_task_definition", team, created["taskDefinition"]["taskDefinitionArn"])
    ecs.create_service(
        cluster="platform",
        serviceName=team,
        taskDefinition=task,
        desiredCount=2,
        launchType="EC2",
        loadBalancers=[{"targetGroupArn": group, "containerName": team, "containerPort": 8080}],
        tags=tags,
        **settings,
    )
    estate.record("aws_ecs_service", team, f"platform/{team}")
