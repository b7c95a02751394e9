"""A container platform: EKS, an ECS service with discovery and scaling, Batch, and the operations around them."""

from lab.estates.containers import capacity, jobs, kubernetes, operations, releases, services
from lab.estates.containers.base import found_platform
from lab.estates.containers.repairs import repair
from lab.estates.seed import Estate
from lab.estates.systems import System

# AWS returns neither, and the provider's import says true.
CREATION_ONLY = ["access_config.bootstrap_cluster_creator_admin_permissions", "bootstrap_self_managed_addons"]


def fill(estate: Estate) -> None:
    platform = found_platform(estate)
    for subject in (kubernetes, services, jobs, operations, releases, capacity):
        subject.build(estate, platform)


SYSTEM = System(
    fill,
    repair,
    invented=[f"aws_eks_cluster.{path}" for path in CREATION_ONLY],
    not_rebuilt={
        "aws_eks_cluster": {*CREATION_ONLY},
        "aws_appconfig_hosted_configuration_version": {"configuration_profile_id"},  # assigned afresh
    },
    differences={
        "CloudFormation has no type for an account's settings": [
            "cloudformation lacks aws_ebs_default_kms_key *",
            "cloudformation lacks aws_ebs_encryption_by_default *",
            "cloudformation lacks aws_ecs_account_setting_default *",
        ],
        "that format's default": [
            "cloudformation lacks aws_batch_job_queue state",
            "cloudformation lacks aws_ec2_fleet *_options.*",
            "cloudformation lacks aws_eks_cluster bootstrap_self_managed_addons",
            "terraform lacks aws_ecs_task_set Scale.Unit",
        ],
        "another spelling": [
            "cloudformation lacks aws_ssm_patch_group baseline_id",
            "terraform lacks aws_ec2_fleet TagSpecifications.*",
            "terraform lacks aws_eks_fargate_profile Selectors.Labels.Key",
        ],
        "a template leaves out environment properties, with a note": [
            "cloudformation lacks aws_elastic_beanstalk_environment setting.*"
        ],
    },
)
