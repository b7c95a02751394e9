"""A SageMaker model that forecasts demand, and a Bedrock knowledge base of the manuals."""

import base64
import json

from lab.estates.seed import Estate, allow
from lab.estates.workloads.site import TAG_LIST, TAGS, Site

ON_START = "#!/bin/bash\nset -e\npip install --quiet prophet\n"


def fill(estate: Estate, site: Site) -> None:
    role = estate.role("data-science", "sagemaker")
    estate.grant("models", "data-science", "models", allow("s3:GetObject", f"arn:aws:s3:::{site.bucket}/*"))
    _research(estate, site, role)
    _training(estate, site, role)
    _serving(estate, site, role)
    _assistant(estate, site)


def _research(estate: Estate, site: Site, role: str) -> None:
    sagemaker = estate.aws("sagemaker")
    domain = sagemaker.create_domain(
        DomainName="research",
        AuthMode="IAM",
        AppNetworkAccessType="VpcOnly",
        DefaultUserSettings={"ExecutionRole": role, "SecurityGroups": [site.group]},
        SubnetIds=site.network.subnets,
        VpcId=site.network.vpc,
        Tags=TAG_LIST,
    )
    estate.record("aws_sagemaker_domain", "research", domain["DomainId"])
    script = estate.record("aws_sagemaker_notebook_instance_lifecycle_configuration", "libraries", "libraries")
    sagemaker.create_notebook_instance_lifecycle_config(
        NotebookInstanceLifecycleConfigName=script, OnStart=[{"Content": base64.b64encode(ON_START.encode()).decode()}]
    )
    sagemaker.create_notebook_instance(
        NotebookInstanceName=estate.record("aws_sagemaker_notebook_instance", "scratch", "scratch"),
        DirectInternetAccess="Disabled",
        InstanceType="ml.t3.medium",
        LifecycleConfigName=script,
        RoleArn=role,
        RootAccess="Disabled",
        SecurityGroupIds=[site.group],
        SubnetId=site.network.subnets[0],
        VolumeSizeInGB=50,
    )


def _training(estate: Estate, site: Site, role: str) -> None:
    sagemaker = estate.aws("sagemaker")
    features = {"room": "String", "at": "Fractional", "celsius": "Fractional"}
    sagemaker.create_feature_group(
        FeatureGroupName=estate.record("aws_sagemaker_feature_group", "rooms", "rooms"),
        RecordIdentifierFeatureName="room",
        EventTimeFeatureName="at",
        FeatureDefinitions=[{"FeatureName": name, "FeatureType": kind} for name, kind in features.items()],
        OfflineStoreConfig={"S3StorageConfig": {"S3Uri": f"s3://{site.bucket}/features"}, "TableFormat": "Iceberg"},
        RoleArn=role,
    )
    sagemaker.create_model_package_group(
        ModelPackageGroupName=estate.record("aws_sagemaker_model_package_group", "forecasts", "forecasts"),
        ModelPackageGroupDescription="Approved forecasts",
    )
    steps = [{"Name": "Stop", "Type": "Fail", "Arguments": {"ErrorMessage": "No new readings"}}]
    sagemaker.create_pipeline(
        PipelineName=estate.record("aws_sagemaker_pipeline", "retrain", "retrain"),
        PipelineDisplayName="Retrain",
        PipelineDefinition=json.dumps({"Version": "2020-12-01", "Steps": steps}),
        ParallelismConfiguration={"MaxParallelExecutionSteps": 2},
        RoleArn=role,
    )


def _serving(estate: Estate, site: Site, role: str) -> None:
    sagemaker = estate.aws("sagemaker")
    model = estate.record("aws_sagemaker_model", "demand", "demand")
    container = {
        "Image": "registry.example.com/forecast:4",
        "Mode": "SingleModel",
        "ModelDataUrl": f"s3://{site.bucket}/models/demand.tar.gz",
        "Environment": {"HORIZON_HOURS": "48", "WEATHER_API_KEY": "CANARY-weather-key"},
    }
    sagemaker.create_model(ModelName=model, ExecutionRoleArn=role, PrimaryContainer=container, Tags=TAG_LIST)
    variant = {"InstanceType": "ml.m5.large", "InitialInstanceCount": 2, "InitialVariantWeight": 1}
    config = estate.record("aws_sagemaker_endpoint_configuration", "demand", "demand-v4")
    sagemaker.create_endpoint_config(
        EndpointConfigName=config, ProductionVariants=[{"VariantName": "main", "ModelName": model, **variant}]
    )
    endpoint = estate.record("aws_sagemaker_endpoint", "demand", "demand")
    sagemaker.create_endpoint(EndpointName=endpoint, EndpointConfigName=config)


def _assistant(estate: Estate, site: Site) -> None:
    agents, role = estate.aws("bedrock-agent"), estate.role("assistant", "bedrock")
    model = f"arn:aws:bedrock:{estate.region}::foundation-model/amazon.titan-embed-text-v2:0"
    index = {
        "connectionString": "https://manuals.example.com",
        "credentialsSecretArn": estate.secret("pinecone"),
        "fieldMapping": {"textField": "text", "metadataField": "source"},
    }
    base = agents.create_knowledge_base(
        name="manuals",
        roleArn=role,
        knowledgeBaseConfiguration={"type": "VECTOR", "vectorKnowledgeBaseConfiguration": {"embeddingModelArn": model}},
        storageConfiguration={"type": "PINECONE", "pineconeConfiguration": index},
        tags=TAGS,
    )
    estate.record("aws_bedrockagent_knowledge_base", "manuals", base["knowledgeBase"]["knowledgeBaseId"])
    logging = {
        "cloudWatchConfig": {"logGroupName": estate.log_group("/bedrock/invocations"), "roleArn": role},
        "s3Config": {"bucketName": site.bucket, "keyPrefix": "prompts"},
        **{f"{kind}DataDeliveryEnabled": kind == "text" for kind in ("text", "image", "embedding", "video")},
    }
    estate.aws("bedrock").put_model_invocation_logging_configuration(loggingConfig=logging)
    estate.record("aws_bedrock_model_invocation_logging_configuration", "prompts", estate.region)
