"""The organisation, with what it shares and what it may spend."""

import json
from datetime import UTC, datetime

from lab import Json
from lab.estates.seed import Estate, pairs, policy

SERVICES = ["cloudtrail.amazonaws.com", "config.amazonaws.com", "sso.amazonaws.com"]


def build(estate: Estate) -> None:
    _structure(estate)
    _sharing(estate)
    _costs(estate)
    _baseline(estate)


def _structure(estate: Estate) -> None:
    client = estate.aws("organizations")
    estate.record("aws_organizations_organization", "main", client.create_organization()["Organization"]["Id"])
    root = client.list_roots()["Roots"][0]["Id"]
    client.enable_policy_type(RootId=root, PolicyType="SERVICE_CONTROL_POLICY")
    for service in SERVICES:
        client.enable_aws_service_access(ServicePrincipal=service)

    def unit(name: str, parent: str) -> str:
        created = client.create_organizational_unit(ParentId=parent, Name=name, Tags=pairs({"Owner": "platform"}))
        return estate.record("aws_organizations_organizational_unit", name, created["OrganizationalUnit"]["Id"])

    production = unit("Production", unit("Workloads", root))
    security = unit("Security", root)
    created = client.create_account(AccountName="audit", Email="audit@example.com")["CreateAccountStatus"]
    account = estate.record("aws_organizations_account", "audit", created["AccountId"])
    client.move_account(AccountId=account, SourceParentId=root, DestinationParentId=security)
    client.register_delegated_administrator(AccountId=account, ServicePrincipal="guardduty.amazonaws.com")
    estate.record("aws_organizations_delegated_administrator", "guardduty", f"{account}/guardduty.amazonaws.com")

    def deny(name: str, action: str) -> str:
        content = policy({"Effect": "Deny", "Action": action, "Resource": "*"})
        made = client.create_policy(
            Name=name, Description=f"No {action}", Type="SERVICE_CONTROL_POLICY", Content=content
        )
        return str(made["Policy"]["PolicySummary"]["Id"])

    guard = estate.record("aws_organizations_policy", "keep-trails", deny("keep-trails", "cloudtrail:StopLogging"))
    for name, target in (("root", root), ("production", production)):
        client.attach_policy(PolicyId=guard, TargetId=target)
        estate.record("aws_organizations_policy_attachment", name, f"{target}:{guard}")
    estate.left_out["AWS's policy"] = "p-FullAWSAccess"
    estate.left_out["Control Tower's policy"] = deny("aws-guardrails-kQzXbw", "config:DeleteConfigRule")


def _sharing(estate: Estate) -> None:
    subnet = estate.network("governance-shared", "10.90", zones="a").subnets[0]
    subnet_arn = f"arn:aws:ec2:{estate.region}:{estate.account.id}:subnet/{subnet}"
    everyone = estate.aws("organizations").describe_organization()["Organization"]["Arn"]
    created = estate.aws("ram").create_resource_share(
        name="shared-network", allowExternalPrincipals=False, principals=[everyone], resourceArns=[subnet_arn]
    )
    share = estate.record("aws_ram_resource_share", "network", created["resourceShare"]["resourceShareArn"])
    estate.record("aws_ram_principal_association", "everyone", f"{share},{everyone}")
    estate.record("aws_ram_resource_association", "subnet", f"{share},{subnet_arn}")

    portfolio = estate.aws("servicecatalog").create_portfolio(
        DisplayName="Approved stacks", ProviderName="Platform team", Description="What teams may launch"
    )
    estate.record("aws_servicecatalog_portfolio", "approved", portfolio["PortfolioDetail"]["Id"])
    query = {"ResourceTypeFilters": ["AWS::AllSupported"], "TagFilters": [{"Key": "Owner", "Values": ["platform"]}]}
    estate.aws("resource-groups").create_group(
        Name=estate.record("aws_resourcegroups_group", "platform", "platform-owned"),
        Description="What the platform team owns",
        ResourceQuery={"Type": "TAG_FILTERS_1_0", "Query": json.dumps(query)},
    )


def _costs(estate: Estate) -> None:
    alert = {"NotificationType": "FORECASTED", "ComparisonOperator": "GREATER_THAN", "ThresholdType": "PERCENTAGE"}
    finance = {"SubscriptionType": "EMAIL", "Address": "finance@example.com"}
    estate.aws("budgets").create_budget(
        AccountId=estate.account.id,
        Budget={
            "BudgetName": "monthly",
            "BudgetType": "COST",
            "TimeUnit": "MONTHLY",
            "BudgetLimit": {"Amount": "2500.0", "Unit": "USD"},
            "TimePeriod": {"Start": datetime(2025, 1, 1, tzinfo=UTC), "End": datetime(2087, 6, 15, tzinfo=UTC)},
        },
        NotificationsWithSubscribers=[{"Notification": {**alert, "Threshold": 90}, "Subscribers": [finance]}],
    )
    estate.record("aws_budgets_budget", "monthly", f"{estate.account.id}:monthly")

    tagged: Json = {"Tags": {"Key": "Owner", "Values": ["platform"], "MatchOptions": ["EQUALS"]}}
    category = estate.aws("ce").create_cost_category_definition(
        Name="Teams",
        RuleVersion="CostCategoryExpression.v1",
        Rules=[{"Value": "Platform", "Type": "REGULAR", "Rule": tagged}],
        DefaultValue="Other",
    )
    estate.record("aws_ce_cost_category", "teams", category["CostCategoryArn"])


def _baseline(estate: Estate) -> None:
    client = estate.aws("cloudformation")
    queue = {"Type": "AWS::SQS::Queue", "Properties": {"QueueName": "baseline-findings"}}
    template = json.dumps({"Resources": {"Findings": queue}})
    client.create_stack(
        StackName=estate.record("aws_cloudformation_stack", "baseline", "baseline"), TemplateBody=template
    )
