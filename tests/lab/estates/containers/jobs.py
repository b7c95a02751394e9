"""Nightly jobs on Batch."""

from lab.estates.containers.base import BUCKET, Platform
from lab.estates.seed import Estate, pairs


def build(estate: Estate, platform: Platform) -> None:
    batch = estate.aws("batch")
    environment = batch.create_compute_environment(
        computeEnvironmentName=estate.record("aws_batch_compute_environment", "nightly", "nightly"),
        type="MANAGED",
        state="ENABLED",
        serviceRole=estate.role_that_may("batch-service", "batch", ["ecs:*"]),
        computeResources={
            "type": "FARGATE_SPOT",
            "maxvCpus": 64,
            "subnets": platform.network.subnets,
            "securityGroupIds": [platform.group],
        },
        tags={"team": "data"},
    )["computeEnvironmentArn"]
    (described,) = batch.describe_compute_environments()["computeEnvironments"]
    estate.left_out["Batch's cluster"] = described["ecsClusterArn"].rpartition("/")[2]

    shares = {"shareDecaySeconds": 3600, "shareDistribution": [{"shareIdentifier": "finance", "weightFactor": 0.5}]}
    fair = batch.create_scheduling_policy(name="fair", fairsharePolicy=shares)["arn"]
    estate.record("aws_batch_scheduling_policy", "fair", fair)
    queue = batch.create_job_queue(
        jobQueueName="nightly",
        state="ENABLED",
        priority=10,
        schedulingPolicyArn=fair,
        computeEnvironmentOrder=[{"order": 1, "computeEnvironment": environment}],
    )
    estate.record("aws_batch_job_queue", "nightly", queue["jobQueueArn"])

    role = estate.role("invoices-job", "ecs-tasks")
    variables = {"LEDGER_PASSWORD": "CANARY-batch-env", "OUTPUT_BUCKET": BUCKET}
    older, newest = (
        batch.register_job_definition(
            jobDefinitionName="invoices",
            type="container",
            platformCapabilities=["FARGATE"],
            retryStrategy={"attempts": 3},
            timeout={"attemptDurationSeconds": 1800},
            containerProperties={
                "image": f"{platform.repository}:{version}",
                "command": ["invoices", "--all"],
                "executionRoleArn": role,
                "environment": pairs(variables, "name", "value"),
                "resourceRequirements": pairs({"VCPU": "1", "MEMORY": "2048"}, "type", "value"),
            },
        )["jobDefinitionArn"]
        for version in ("2.3.0", "2.4.0")
    )
    estate.left_out["older job definition"] = older
    estate.record("aws_batch_job_definition", "invoices", newest)
