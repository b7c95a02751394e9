"""The shop's instances, containers and function."""

import base64

from lab.estates import deployments
from lab.estates.shop.context import PREFIX, Shop, named, spec, tag_map, tags


def compute(shop: Shop) -> None:
    script = "#!/bin/bash\nexport API_TOKEN=CANARY-userdata\necho ${HOSTNAME} > /etc/motd\n"
    common = {
        "ImageId": shop.image,
        "SecurityGroupIds": [shop.groups["app"]],
        "IamInstanceProfile": {"Name": shop.profile},
    }
    shop.instance("bastion", shop.subnets["public"][0], UserData=script, **common, **spec("instance", "bastion"))
    data = {"InstanceType": "t3.micro", "UserData": base64.b64encode(script.encode()).decode(), **common}
    template = shop.launch_template(
        "batch", data, LaunchTemplateName=named("batch"), **spec("launch-template", "batch")
    )
    # The instances this launches belong to the group and are not in the manifest.
    shop.aws("autoscaling").create_auto_scaling_group(
        AutoScalingGroupName=shop.record("aws_autoscaling_group", "batch", named("batch")),
        LaunchTemplate={"LaunchTemplateId": template, "Version": "$Latest"},
        MinSize=1,
        MaxSize=2,
        DesiredCapacity=1,
        VPCZoneIdentifier=",".join(shop.subnets["private"]),
        Tags=[{**tag, "PropagateAtLaunch": True} for tag in tags("batch")],
    )


def containers(shop: Shop) -> None:
    ecs, deploy = shop.aws("ecs"), shop.aws("codedeploy")
    web, web_tags = named("web"), tags("web", "key", "value")
    cluster = shop.record("aws_ecs_cluster", "main", PREFIX)
    ecs.create_cluster(clusterName=cluster, tags=web_tags)
    variables = {"DB_HOST": shop.db_host, "DB_PASSWORD": "CANARY-ecs-env", "QUEUE_URL": shop.queue_url}
    task = shop.record(
        "aws_ecs_task_definition",
        "web",
        ecs.register_task_definition(
            family=web,
            networkMode="awsvpc",
            requiresCompatibilities=["FARGATE"],
            cpu="256",
            memory="512",
            taskRoleArn=shop.roles["task"],
            executionRoleArn=shop.roles["task"],
            tags=web_tags,
            containerDefinitions=[
                {
                    "name": "web",
                    "image": "nginx:1.27",
                    "essential": True,
                    "memory": 512,
                    "portMappings": [{"containerPort": 8080, "hostPort": 8080, "protocol": "tcp"}],
                    "environment": [{"name": k, "value": v} for k, v in variables.items()],
                    "logConfiguration": {
                        "logDriver": "awslogs",
                        "options": {
                            "awslogs-group": shop.web_logs,
                            "awslogs-region": shop.region,
                            "awslogs-stream-prefix": "web",
                        },
                    },
                }
            ],
        )["taskDefinition"]["taskDefinitionArn"],
    )
    ecs.create_service(
        cluster=cluster,
        serviceName=web,
        taskDefinition=task,
        desiredCount=1,
        launchType="FARGATE",
        deploymentController={"type": "CODE_DEPLOY"},
        tags=web_tags,
        loadBalancers=[{"targetGroupArn": shop.targets["blue"], "containerName": "web", "containerPort": 8080}],
        networkConfiguration={
            "awsvpcConfiguration": {
                "subnets": shop.subnets["private"],
                "securityGroups": [shop.groups["app"]],
                "assignPublicIp": "DISABLED",
            }
        },
    )
    shop.record("aws_ecs_service", "web", f"{cluster}/{web}")

    deploy.create_application(applicationName=web, computePlatform="ECS")
    shop.record("aws_codedeploy_app", "web", web)
    deploy.create_deployment_group(
        applicationName=web,
        deploymentGroupName=web,
        serviceRoleArn=shop.roles["deploy"],
        deploymentConfigName="CodeDeployDefault.ECSAllAtOnce",
        outdatedInstancesStrategy="UPDATE",
        deploymentStyle={"deploymentType": "BLUE_GREEN", "deploymentOption": "WITH_TRAFFIC_CONTROL"},
        blueGreenDeploymentConfiguration={
            "terminateBlueInstancesOnDeploymentSuccess": {"action": "TERMINATE", "terminationWaitTimeInMinutes": 5},
            "deploymentReadyOption": {"actionOnTimeout": "CONTINUE_DEPLOYMENT", "waitTimeInMinutes": 0},
        },
        ecsServices=[{"clusterName": cluster, "serviceName": web}],
        loadBalancerInfo={
            "targetGroupPairInfoList": [
                {
                    "targetGroups": [{"name": named("blue")}, {"name": named("green")}],
                    "prodTrafficRoute": {"listenerArns": [shop.prod_listener]},
                    "testTrafficRoute": {"listenerArns": [shop.test_listener]},
                }
            ]
        },
    )
    shop.record("aws_codedeploy_deployment_group", "web", f"{web}:{web}")


def scaling(shop: Shop) -> None:
    group = shop.id("aws_autoscaling_group", "batch")
    cpu = {"PredefinedMetricSpecification": {"PredefinedMetricType": "ASGAverageCPUUtilization"}, "TargetValue": 50}
    shop.aws("autoscaling").put_scaling_policy(
        AutoScalingGroupName=group,
        PolicyName="cpu",
        PolicyType="TargetTrackingScaling",
        TargetTrackingConfiguration=cpu,
    )
    shop.record("aws_autoscaling_policy", "batch", f"{group}/cpu")

    service = f"service/{shop.id('aws_ecs_service', 'web')}"
    deployments.scalable(shop, "web", "ecs:service:DesiredCount", service, 1, 4)


def functions(shop: Shop) -> None:
    variables = {"BUCKET": shop.bucket_name, "API_KEY": "CANARY-lambda-env"}
    shop.function(
        "worker",
        shop.roles["worker"],
        FunctionName=named("worker"),
        Timeout=30,
        Tags=tag_map("worker"),
        Environment={"Variables": variables},
    )
