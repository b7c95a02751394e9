"""A pipeline, its image repository, and the parameters and secret that a deployment reads."""

from lab.estates.deployments import pipeline, stage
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
    stages = [
        stage("Source", "S3", {"configuration": source, "outputArtifacts": [{"name": "site"}]}),
        stage("Approval", "Manual", {}),
        stage("Deploy", "S3", {"configuration": deploy, "inputArtifacts": [{"name": "site"}]}),
    ]
    pipeline(estate, "site", estate.role("pipeline", "codepipeline"), estate.bucket("acme-artifacts"), stages)


def _settings(estate: Estate) -> None:
    ssm = estate.aws("ssm")
    for name, kind, value in (("colour", "String", "teal"), ("locales", "StringList", "en,ja,de")):
        path = estate.record("aws_ssm_parameter", name, f"/web/{name}")
        ssm.put_parameter(Name=path, Type=kind, Value=value, Description=f"The site's {name}", Tier="Standard")
    estate.left_out["SecureString"] = "/web/signing-key"
    ssm.put_parameter(Name="/web/signing-key", Type="SecureString", Value="CANARY-secure-string", Tier="Standard")

    estate.secret("payments", Name="web/payments", Description="Payment provider", SecretString="CANARY-secret-version")
