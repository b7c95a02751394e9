"""A shared bus with an archive and a partner's webhook, schedules, and a pipe into the workflow."""

import json

from lab.estates.seed import Estate, allow, policy
from lab.estates.serverless.functions import Functions

PARTNER = "arn:aws:iam::210987654321:root"


def build(estate: Estate, functions: Functions, workflow: str) -> None:
    _bus(estate)
    _schedules(estate, functions)
    _, queue = estate.queue("tickets-refunds")
    actions = ["sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:GetQueueAttributes", "states:StartExecution"]
    estate.aws("pipes").create_pipe(
        Name=estate.record("aws_pipes_pipe", "refunds", "tickets-refunds"),
        RoleArn=estate.role_that_may("tickets-pipe", "pipes", actions, [queue, workflow]),
        Source=queue,
        SourceParameters={"SqsQueueParameters": {"BatchSize": 1}},
        Target=workflow,
        TargetParameters={"StepFunctionStateMachineParameters": {"InvocationType": "FIRE_AND_FORGET"}},
    )


def _bus(estate: Estate) -> None:
    events = estate.aws("events")
    bus = estate.record("aws_cloudwatch_event_bus", "sales", "tickets-sales")
    arn = events.create_event_bus(Name=bus)["EventBusArn"]
    default = arn.replace(bus, "default")
    for name, own in ((bus, arn), ("default", default)):
        partner = allow("events:PutEvents", own, Sid="Partner", Principal={"AWS": PARTNER})
        events.put_permission(
            EventBusName=estate.record("aws_cloudwatch_event_bus_policy", name, name), Policy=policy(partner)
        )
    sold = json.dumps({"detail-type": ["TicketSold"]})
    events.create_archive(
        ArchiveName=estate.record("aws_cloudwatch_event_archive", "sold", "tickets-sold"),
        EventSourceArn=arn,
        EventPattern=sold,
        RetentionDays=90,
    )
    estate.left_out["archive's rule"] = f"{bus}/Events-Archive-tickets-sold"

    connection = events.create_connection(
        Name=estate.record("aws_cloudwatch_event_connection", "venue", "tickets-venue"),
        AuthorizationType="API_KEY",
        AuthParameters={"ApiKeyAuthParameters": {"ApiKeyName": "X-Venue-Key", "ApiKeyValue": "CANARY-venue-key"}},
    )
    destination = events.create_api_destination(
        Name=estate.record("aws_cloudwatch_event_api_destination", "venue", "tickets-venue"),
        ConnectionArn=connection["ConnectionArn"],
        InvocationEndpoint="https://venue.example/sold",
        HttpMethod="POST",
        InvocationRateLimitPerSecond=10,
    )["ApiDestinationArn"]
    role = estate.role_that_may("tickets-venue", "events", "events:InvokeApiDestination", destination)
    events.put_rule(Name="tickets-sold", EventBusName=bus, EventPattern=sold, State="ENABLED")
    target = {"Id": "venue", "Arn": destination, "RoleArn": role}
    events.put_targets(Rule="tickets-sold", EventBusName=bus, Targets=[target])
    estate.record("aws_cloudwatch_event_rule", "sold", f"{bus}/tickets-sold")
    estate.record("aws_cloudwatch_event_target", "venue", f"{bus}/tickets-sold/venue")


def _schedules(estate: Estate, functions: Functions) -> None:
    scheduler = estate.aws("scheduler")
    group = estate.record("aws_scheduler_schedule_group", "tickets", "tickets-jobs")
    scheduler.create_schedule_group(Name=group)
    role = estate.role_that_may("tickets-jobs", "scheduler", "lambda:InvokeFunction", functions.search)
    common = {"GroupName": group, "Target": {"Arn": functions.search, "RoleArn": role}}
    scheduler.create_schedule(
        Name="reindex",
        ScheduleExpression="cron(0 4 * * ? *)",
        ScheduleExpressionTimezone="Europe/Berlin",
        FlexibleTimeWindow={"Mode": "FLEXIBLE", "MaximumWindowInMinutes": 15},
        **common,
    )
    estate.record("aws_scheduler_schedule", "reindex", f"{group}/reindex")
    scheduler.create_schedule(
        Name="remind-4711",
        ScheduleExpression="at(2040-05-01T18:00:00)",
        ActionAfterCompletion="DELETE",
        FlexibleTimeWindow={"Mode": "OFF"},
        **common,
    )
    estate.left_out["reminder"] = f"{group}/remind-4711"
