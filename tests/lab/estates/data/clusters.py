"""Spark on EMR, with and without servers, and an old Data Pipeline."""

import json

from lab import Json
from lab.estates.data.context import Ground, lake_role
from lab.estates.seed import Estate, pairs


def build(estate: Estate, ground: Ground) -> None:
    _emr(estate, ground)
    application = estate.aws("emr-serverless").create_application(
        name="backfills",
        type="SPARK",
        releaseLabel="emr-6.6.0",
        maximumCapacity={"cpu": "64 vCPU", "memory": "256 GB"},
        autoStopConfiguration={"enabled": True, "idleTimeoutMinutes": 5},
        networkConfiguration={"subnetIds": ground.network.subnets, "securityGroupIds": [ground.group]},
    )
    estate.record("aws_emrserverless_application", "backfills", application["applicationId"])
    pipelines = estate.aws("datapipeline")
    pipeline = pipelines.create_pipeline(name="legacy-export", uniqueId="1", description="Weekly export")["pipelineId"]
    fields = pairs({"scheduleType": "ondemand", "failureAndRerunMode": "CASCADE"}, "key", "stringValue")
    pipelines.put_pipeline_definition(
        pipelineId=estate.record("aws_datapipeline_pipeline", "legacy", pipeline),
        pipelineObjects=[{"id": "Default", "name": "Default", "fields": fields}],
    )
    estate.record("aws_datapipeline_pipeline_definition", "legacy", pipeline)


def _nodes(role: str, count: int) -> Json:
    size = {"InstanceType": "m5.xlarge", "InstanceCount": count}
    return {"Name": role.lower(), "InstanceRole": role, "Market": "ON_DEMAND", **size}


def _emr(estate: Estate, ground: Ground) -> None:
    emr = estate.aws("emr")
    estate.role("spark-nodes", "ec2")
    estate.instance_profile("spark", "spark-nodes")
    metadata = {"MinimumInstanceMetadataServiceVersion": 2, "HttpPutResponseHopLimit": 1}
    emr.create_security_configuration(
        Name=estate.record("aws_emr_security_configuration", "hardened", "hardened"),
        SecurityConfiguration=json.dumps({"InstanceMetadataServiceConfiguration": metadata}),
    )
    emr.put_block_public_access_configuration(
        BlockPublicAccessConfiguration={
            "BlockPublicSecurityGroupRules": True,
            "PermittedPublicSecurityGroupRuleRanges": [{"MinRange": 443, "MaxRange": 443}],
        }
    )
    estate.record("aws_emr_block_public_access_configuration", "account", "current")
    common = {
        "ReleaseLabel": "emr-7.5.0",
        "Applications": [{"Name": "Spark"}],
        "ServiceRole": lake_role(estate, ground, "spark", "elasticmapreduce"),
        "JobFlowRole": "spark-nodes",
        "VisibleToAllUsers": True,
    }
    cluster = emr.run_job_flow(
        **common,
        Name="notebooks",
        LogUri=f"s3://{ground.bucket}/emr/",
        SecurityConfiguration="hardened",
        Configurations=[{"Classification": "spark", "Properties": {"maximizeResourceAllocation": "true"}}],
        Instances={
            "InstanceGroups": [_nodes("MASTER", 1), _nodes("CORE", 2)],
            "Ec2SubnetId": ground.network.subnets[0],
            "KeepJobFlowAliveWhenNoSteps": True,
        },
        Tags=pairs({"Team": "insight"}),
    )["JobFlowId"]
    estate.record("aws_emr_cluster", "notebooks", cluster)
    (tasks,) = emr.add_instance_groups(JobFlowId=cluster, InstanceGroups=[_nodes("TASK", 1)])["InstanceGroupIds"]
    estate.record("aws_emr_instance_group", "tasks", f"{cluster}/{tasks}")
    step = {"Name": "report", "HadoopJarStep": {"Jar": "command-runner.jar", "Args": ["spark-submit", "report.py"]}}
    transient = emr.run_job_flow(**common, Name="one-report", Instances={}, Steps=[step])
    estate.left_out["transient cluster"] = transient["JobFlowId"]
