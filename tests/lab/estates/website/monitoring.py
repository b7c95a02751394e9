"""Logs and where they go, alarms, a dashboard and a canary."""

import json

from lab import Json
from lab.estates.seed import Estate, allow, lambda_package, policy, principal
from lab.estates.website.names import LOGS, PARTNER, TAGS, bucket_arn

EMAIL_ADDRESSES = {"DataIdentifier": ["arn:aws:dataprotection::aws:data-identifier/EmailAddress"]}


def build(estate: Estate, distribution: Json, alerts: str, handler: str) -> None:
    group = estate.log_group("app", "/site/app")
    _filters(estate, group, handler)
    _protection(estate, group, alerts)
    _sharing(estate)
    _access_logs(estate, distribution["ARN"])
    _alarms(estate, alerts)
    _views(estate, group, distribution["Id"])
    _canary(estate)


def _filters(estate: Estate, group: str, handler: str) -> None:
    logs = estate.aws("logs")
    metric = {"metricName": "Errors", "metricNamespace": "Site", "metricValue": "1", "dimensions": {"Page": "$.page"}}
    logs.put_metric_filter(
        logGroupName=group, filterName="errors", filterPattern='{ $.level = "error" }', metricTransformations=[metric]
    )
    estate.record("aws_cloudwatch_log_metric_filter", "errors", f"{group}:errors")
    estate.permit("logs", handler, "logs")
    logs.put_subscription_filter(logGroupName=group, filterName="everything", filterPattern="", destinationArn=handler)
    estate.record("aws_cloudwatch_log_subscription_filter", "everything", f"{group}|everything")


def _protection(estate: Estate, group: str, alerts: str) -> None:
    header = {"Name": "addresses", "Version": "2021-06-01"}
    audit = {"FindingsDestination": {"S3": {"Bucket": LOGS}}}
    masking = {**EMAIL_ADDRESSES, "Sid": "Mask", "Operation": {"Deidentify": {"MaskConfig": {}}}}
    statements = [{**EMAIL_ADDRESSES, "Sid": "Audit", "Operation": {"Audit": audit}}, masking]
    estate.aws("logs").put_data_protection_policy(
        logGroupIdentifier=estate.record("aws_cloudwatch_log_data_protection_policy", "app", group),
        policyDocument=json.dumps({**header, "Statement": statements}),
    )
    estate.aws("sns").put_data_protection_policy(
        ResourceArn=estate.record("aws_sns_topic_data_protection_policy", "alerts", alerts),
        DataProtectionPolicy=json.dumps(
            {**header, "Statement": [{**masking, "DataDirection": "Inbound", "Principal": ["*"]}]}
        ),
    )


def _sharing(estate: Estate) -> None:
    logs = estate.aws("logs")
    groups = estate.arn("logs", "log-group:/site/*")
    for name, service in {"events-to-logs": "events", "AWSLogDeliveryWrite20150319": "delivery.logs"}.items():
        writing = allow(["logs:CreateLogStream", "logs:PutLogEvents"], groups, Principal=principal(service))
        logs.put_resource_policy(policyName=name, policyDocument=policy(writing))
    estate.record("aws_cloudwatch_log_resource_policy", "events", "events-to-logs")
    estate.left_out["log delivery's policy"] = "AWSLogDeliveryWrite20150319"

    name = estate.record("aws_cloudwatch_log_destination", "partner", "partner-logs")
    destination = logs.put_destination(
        destinationName=name,
        targetArn=estate.arn("kinesis", "stream/partner-logs"),
        roleArn=estate.role("site-log-shipper", "logs"),
        tags=TAGS,
    )["destination"]
    logs.put_destination_policy(
        destinationName=estate.record("aws_cloudwatch_log_destination_policy", "partner", name),
        accessPolicy=policy(allow("logs:PutSubscriptionFilter", destination["arn"], Principal={"AWS": "444455556666"})),
    )


def _access_logs(estate: Estate, distribution: str) -> None:
    """AWS wants these in us-east-1. The emulator does not, which spares the tests a second region."""
    logs = estate.aws("logs")
    source = estate.record("aws_cloudwatch_log_delivery_source", "cdn", "cdn-access")
    logs.put_delivery_source(name=source, resourceArn=distribution, logType="ACCESS_LOGS")
    name = estate.record("aws_cloudwatch_log_delivery_destination", "archive", "archive")
    destination = logs.put_delivery_destination(
        name=name, outputFormat="json", deliveryDestinationConfiguration={"destinationResourceArn": bucket_arn(LOGS)}
    )["deliveryDestination"]["arn"]
    logs.put_delivery_destination_policy(
        deliveryDestinationName=estate.record("aws_cloudwatch_log_delivery_destination_policy", "archive", name),
        deliveryDestinationPolicy=policy(allow("logs:CreateDelivery", destination, Principal={"AWS": PARTNER})),
    )
    delivery = logs.create_delivery(
        deliverySourceName=source,
        deliveryDestinationArn=destination,
        recordFields=["date", "time", "cs-uri-stem", "sc-status"],
        s3DeliveryConfiguration={"suffixPath": "cdn/{yyyy}/{MM}", "enableHiveCompatiblePath": True},
    )
    estate.record("aws_cloudwatch_log_delivery", "cdn", delivery["delivery"]["id"])


def _alarms(estate: Estate, alerts: str) -> None:
    cloudwatch = estate.aws("cloudwatch")
    for name, metric in {"site-errors": "Errors", "site-slow": "SlowPages", "site-deploying": "Deployments"}.items():
        cloudwatch.put_metric_alarm(
            AlarmName=estate.record("aws_cloudwatch_metric_alarm", name, name),
            Namespace="Site",
            MetricName=metric,
            Statistic="Sum",
            Period=300,
            EvaluationPeriods=1,
            Threshold=1,
            ComparisonOperator="GreaterThanOrEqualToThreshold",
            TreatMissingData="notBreaching",
        )
    cloudwatch.put_composite_alarm(
        AlarmName=estate.record("aws_cloudwatch_composite_alarm", "unhealthy", "site-unhealthy"),
        AlarmRule='(ALARM("site-errors") OR ALARM("site-slow")) AND OK("site-deploying")',
        AlarmActions=[alerts],
        ActionsEnabled=True,
    )


def _views(estate: Estate, group: str, distribution: str) -> None:
    cloudwatch = estate.aws("cloudwatch")
    requests = {"title": "Requests", "metrics": [["AWS/CloudFront", "Requests", "DistributionId", distribution]]}
    cloudwatch.put_dashboard(
        DashboardName=estate.record("aws_cloudwatch_dashboard", "site", "site"),
        DashboardBody=json.dumps({"widgets": [{"type": "metric", "properties": {**requests, "region": "us-east-1"}}]}),
    )
    definition = {
        "Schema": {"Name": "CloudWatchLogRule", "Version": 1},
        "LogGroupNames": [group],
        "LogFormat": "JSON",
        "Contribution": {"Keys": ["$.page"], "Filters": []},
        "AggregateOn": "Count",
    }
    cloudwatch.put_insight_rule(
        RuleName=estate.record("aws_cloudwatch_contributor_insight_rule", "pages", "busiest-pages"),
        RuleState="ENABLED",
        RuleDefinition=json.dumps(definition),
    )


def _canary(estate: Estate) -> None:
    estate.aws("synthetics").create_canary(
        Name=estate.record("aws_synthetics_canary", "home", "home-page"),
        Code={"Handler": "main.handler", "ZipFile": lambda_package()},
        ArtifactS3Location=f"s3://{LOGS}/canary",
        ExecutionRoleArn=estate.role("site-canary", "lambda"),
        Schedule={"Expression": "rate(5 minutes)"},
        RunConfig={"TimeoutInSeconds": 60, "MemoryInMB": 1024},
        SuccessRetentionPeriodInDays=7,
        FailureRetentionPeriodInDays=31,
        RuntimeVersion="syn-python-selenium-6.0",
        Tags=TAGS,
    )
