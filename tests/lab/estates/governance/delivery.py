"""A pipeline that builds a repository, and the webhook that starts it."""

from lab import Json
from lab.estates.deployments import pipeline, stage
from lab.estates.seed import Estate, allow, pairs

ARTIFACTS = "governance-artifacts"


def build(estate: Estate) -> None:
    estate.bucket(ARTIFACTS)
    created = estate.aws("codecommit").create_repository(
        repositoryName=estate.record("aws_codecommit_repository", "handbook", "handbook"),
        repositoryDescription="The company's handbook",
    )
    _projects(estate, created["repositoryMetadata"]["cloneUrlHttp"])
    _pipeline(estate)


def _projects(estate: Estate, repository: str) -> None:
    role = estate.role("handbook-build", "codebuild", Path="/service-role/")
    estate.grant("build", "handbook-build", "artifacts", allow("s3:*Object", f"arn:aws:s3:::{ARTIFACTS}/*"))
    group = estate.log_group("build", "handbook-builds")

    def project(name: str, variables: dict[str, str], settings: Json) -> None:
        created = estate.aws("codebuild").create_project(
            name=f"handbook-{name}",
            serviceRole=role,
            environment={
                "type": "LINUX_CONTAINER",
                "image": "aws/codebuild/standard:7.0",
                "computeType": "BUILD_GENERAL1_SMALL",
                "imagePullCredentialsType": "CODEBUILD",
                "environmentVariables": [{**own, "type": "PLAINTEXT"} for own in pairs(variables, "name", "value")],
            },
            timeoutInMinutes=20,
            queuedTimeoutInMinutes=480,
            **settings,
        )
        estate.record("aws_codebuild_project", name, created["project"]["arn"])

    project(
        "site",
        {"SITE_BUCKET": ARTIFACTS, "NPM_TOKEN": "CANARY-npm-token"},
        {
            "source": {"type": "CODEPIPELINE", "buildspec": "version: 0.2\nphases:\n  build:\n    commands: [make]\n"},
            "artifacts": {"type": "CODEPIPELINE"},
            "cache": {"type": "S3", "location": f"{ARTIFACTS}/cache"},
            "logsConfig": {"cloudWatchLogs": {"status": "ENABLED", "groupName": group}},
            "tags": pairs({"Owner": "platform"}, "key", "value"),
        },
    )
    source = {"type": "CODECOMMIT", "location": repository, "gitCloneDepth": 1}
    project("links", {}, {"source": source, "artifacts": {"type": "NO_ARTIFACTS"}, "description": "Finds dead links"})


def _pipeline(estate: Estate) -> None:
    source = {"RepositoryName": "handbook", "BranchName": "main", "PollForSourceChanges": "false"}
    site = {"ProjectName": "handbook-site"}
    stages = [
        stage("Source", "CodeCommit", {"configuration": source, "outputArtifacts": [{"name": "source"}]}),
        stage("Build", "CodeBuild", {"configuration": site, "inputArtifacts": [{"name": "source"}]}),
    ]
    pipeline(estate, "handbook", estate.role("handbook-pipeline", "codepipeline"), ARTIFACTS, stages)
    created = estate.aws("codepipeline").put_webhook(
        webhook={
            "name": "handbook-mirror",
            "targetPipeline": "handbook",
            "targetAction": "Source",
            "filters": [{"jsonPath": "$.ref", "matchEquals": "refs/heads/main"}],
            "authentication": "GITHUB_HMAC",
            "authenticationConfiguration": {"SecretToken": "CANARY-webhook-token"},
        }
    )
    estate.record("aws_codepipeline_webhook", "mirror", created["webhook"]["arn"])
