"""A pipeline, its image repository, and the parameters and secret that a deployment reads."""

from lab import Json
from lab.estates.seed import Estate


def build(estate: Estate) -> None:
    _settings(estate)
    estate.aws("ecr").create_repository(
        repositoryName=estate.record("aws_ecr_repository", "web", "acme/web"),
        imageTagMutability="IMMUTABLE",
        imageScanningConfiguration={"scanOnPush": True},
    )

    source = {"S3Bucket": "acme-plain", "S3ObjectKey": "site.zip", "PollForSourceChanges": "false"}
    deploy = {"BucketName": "acme-site", "Extract": "true"}
    estate.aws("codepipeline").create_pipeline(
        pipeline={
            "name": estate.record("aws_codepipeline", "site", "site"),
            "roleArn": estate.role("pipeline", "codepipeline"),
            "pipelineType": "V2",
            "executionMode": "QUEUED",
            "artifactStore": {"type": "S3", "location": estate.bucket("acme-artifacts")},
            "stages": [
                _stage("Source", "S3", {"configuration": source, "outputArtifacts": [{"name": "site"}]}),
                _stage("Approval", "Manual", {}),
                _stage("Deploy", "S3", {"configuration": deploy, "inputArtifacts": [{"name": "site"}]}),
            ],
        }
    )


def _stage(category: str, provider: str, settings: Json) -> Json:
    kind = {"category": category, "owner": "AWS", "provider": provider, "version": "1"}
    return {"name": category, "actions": [{"name": category, "actionTypeId": kind, "runOrder": 1, **settings}]}


def _settings(estate: Estate) -> None:
    ssm = estate.aws("ssm")
    for name, kind, value in (("colour", "String", "teal"), ("locales", "StringList", "en,ja,de")):
        path = estate.record("aws_ssm_parameter", name, f"/web/{name}")
        ssm.put_parameter(Name=path, Type=kind, Value=value, Description=f"The site's {name}", Tier="Standard")
    estate.left_out["SecureString"] = "/web/signing-key"
    ssm.put_parameter(Name="/web/signing-key", Type="SecureString", Value="CANARY-secure-string", Tier="Standard")

    secret = estate.aws("secretsmanager").create_secret(
        Name="web/payments", Description="Payment provider", SecretString="CANARY-secret-version"
    )
    estate.record("aws_secretsmanager_secret", "payments", secret["ARN"])
