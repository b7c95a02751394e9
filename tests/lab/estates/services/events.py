"""A function fed by a schedule and a queue, the policies that allow it, and a table that scales."""

import json

from lab.estates import deployments
from lab.estates.seed import Estate, allow, policy, principal


def build(estate: Estate) -> None:
    _function_with_triggers(estate)
    _scaling_table(estate)


def _function_with_triggers(estate: Estate) -> None:
    events, functions = estate.aws("events"), estate.aws("lambda")
    function = estate.function("fulfil", estate.role("fulfil", "lambda"))

    topic = estate.topic("orders")
    publish = allow("sns:Publish", topic, Sid="Events", Principal=principal("events"))
    estate.aws("sns").set_topic_attributes(
        TopicArn=estate.record("aws_sns_topic_policy", "orders", topic),
        AttributeName="Policy",
        AttributeValue=policy(publish),
    )

    url, queue = estate.queue("orders")
    send = allow(
        "sqs:SendMessage", queue, Principal=principal("sns"), Condition={"ArnEquals": {"aws:SourceArn": topic}}
    )
    estate.aws("sqs").set_queue_attributes(
        QueueUrl=estate.record("aws_sqs_queue_policy", "orders", url), Attributes={"Policy": policy(send)}
    )
    mapping = functions.create_event_source_mapping(EventSourceArn=queue, FunctionName=function, BatchSize=5)
    estate.record("aws_lambda_event_source_mapping", "orders", mapping["UUID"])

    nightly = events.put_rule(
        Name="nightly", ScheduleExpression="cron(0 3 * * ? *)", Description="Fulfils late orders", State="ENABLED"
    )
    events.put_targets(Rule="nightly", Targets=[{"Id": "fulfil", "Arn": function, "Input": '{"late":true}'}])
    estate.permit("nightly", function, "events", SourceArn=nightly["RuleArn"])

    pattern = json.dumps({"source": ["aws.ec2"], "detail": {"state": ["stopped"]}})
    events.put_rule(Name="stopped", EventPattern=pattern, State="DISABLED")
    events.put_targets(Rule="stopped", Targets=[{"Id": "notify", "Arn": topic}])
    for rule, target in (("nightly", "fulfil"), ("stopped", "notify")):
        estate.record("aws_cloudwatch_event_rule", rule, rule)
        estate.record("aws_cloudwatch_event_target", rule, f"default/{rule}/{target}")


def _scaling_table(estate: Estate) -> None:
    estate.aws("dynamodb").create_table(
        TableName=estate.record("aws_dynamodb_table", "stock", "stock"),
        AttributeDefinitions=[{"AttributeName": "sku", "AttributeType": "S"}],
        KeySchema=[{"AttributeName": "sku", "KeyType": "HASH"}],
        ProvisionedThroughput={"ReadCapacityUnits": 5, "WriteCapacityUnits": 2},
    )
    target = deployments.scalable(estate, "stock", "dynamodb:table:ReadCapacityUnits", "table/stock", 5, 50)
    deployments.track(estate, "stock", target, "reads", "DynamoDBReadCapacityUtilization", 70)
