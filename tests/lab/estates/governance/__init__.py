"""A company's management account: its organisation and sign-in, audit and security services, backups and a pipeline."""

from lab.estates.governance import audit, backups, delivery, identity, organization, security
from lab.estates.governance.repairs import repair
from lab.estates.seed import Estate
from lab.estates.systems import System


def fill(estate: Estate) -> None:
    organization.build(estate)
    identity.build(estate)
    audit.build(estate)
    security.build(estate)
    backups.build(estate)
    delivery.build(estate)


SYSTEM = System(
    fill,
    repair,
    unbuildable={
        "aws_acmpca_policy": "a new authority takes no policy until it has a certificate",
        "aws_iam_server_certificate": "its private key cannot be read",
        "aws_kms_alias": "it names the replica key",
        "aws_kms_replica_key": "its primary key is in a region that is not scanned",
    },
    # Each is a reference, to an id whose form the comparison does not know.
    not_rebuilt={
        "aws_guardduty_filter": {"detector_id"},
        "aws_guardduty_ipset": {"detector_id"},
        "aws_identitystore_group": {"identity_store_id"},
        "aws_identitystore_group_membership": {"group_id", "identity_store_id", "member_id"},
        "aws_identitystore_user": {"identity_store_id"},
        "aws_organizations_account": {"parent_id"},
        "aws_organizations_delegated_administrator": {"account_id"},
        "aws_organizations_organizational_unit": {"parent_id"},
        "aws_organizations_policy_attachment": {"policy_id", "target_id"},
        "aws_ssoadmin_account_assignment": {"instance_arn", "principal_id"},
        "aws_ssoadmin_customer_managed_policy_attachment": {"instance_arn"},
        "aws_ssoadmin_managed_policy_attachment": {"instance_arn"},
        "aws_ssoadmin_permission_set": {"instance_arn"},
        "aws_ssoadmin_permission_set_inline_policy": {"instance_arn"},
    },
    differences={
        "the report says that CloudFormation lacks it": [
            "cloudformation lacks aws_acmpca_policy *",
            "cloudformation lacks aws_cloudformation_stack *",
            "cloudformation lacks aws_config_retention_configuration *",
            "cloudformation lacks aws_iam_account_*",
            "cloudformation lacks aws_identitystore_user *",
            "cloudformation lacks aws_inspector2_enabler *",
            "cloudformation lacks aws_kms_grant *",
            "cloudformation lacks aws_organizations_delegated_administrator *",
            "cloudformation lacks aws_organizations_organization aws_service_access_principals",
            "cloudformation lacks aws_securityhub_member *",
        ],
        "the report says that the provider cannot import it": ["terraform lacks aws_guardduty_detector Features.*"],
        "a template has it within its parent": [
            "cloudformation lacks aws_organizations_policy_attachment policy_id",
            "cloudformation lacks aws_ram_* resource_share_arn",
            "cloudformation lacks aws_ssoadmin_* permission_set_arn",
        ],
        "it is spelt in another way": [
            "cloudformation lacks aws_budgets_budget limit_amount",
            "cloudformation lacks aws_budgets_budget time_period_start",
            "cloudformation lacks aws_guardduty_filter finding_criteria.criterion.field",
            "terraform lacks aws_budgets_budget Budget.BudgetLimit.Amount",
            "terraform lacks aws_budgets_budget Budget.TimePeriod.Start",
            "terraform lacks aws_budgets_notification *.SubscriptionType",
        ],
        "it is the provider's default": [
            "terraform lacks aws_cloudtrail IncludeGlobalServiceEvents",
            "terraform lacks aws_cloudtrail IsLogging",
            "terraform lacks aws_codebuild_project LogsConfig.CloudWatchLogs.Status",
            "terraform lacks aws_kms_replica_key KeyPolicy.*",
            "terraform lacks aws_resourcegroups_group ResourceQuery.Type",
        ],
    },
)
