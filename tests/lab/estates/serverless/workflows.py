"""A published state machine that calls a function and then waits for a person."""

import json

from lab.estates.seed import Estate
from lab.estates.serverless.functions import Functions


def build(estate: Estate, functions: Functions) -> str:
    """Returns the state machine's ARN."""
    client = estate.aws("stepfunctions")
    activity = client.create_activity(name="tickets-approval")["activityArn"]
    estate.record("aws_sfn_activity", "approval", activity)
    states = {
        "Check": {
            "Type": "Task",
            "Resource": "arn:aws:states:::lambda:invoke",
            "Parameters": {"FunctionName": "tickets-search", "Payload.$": "$"},
            "Next": "Approve",
        },
        "Approve": {"Type": "Task", "Resource": activity, "Next": "Refund"},
        "Refund": {"Type": "Task", "Resource": functions.live, "End": True},
    }
    logs = {
        "cloudWatchLogsLogGroup": {"logGroupArn": estate.log_group_arn("/aws/vendedlogs/states/tickets-refund") + ":*"}
    }
    created = client.create_state_machine(
        name="tickets-refund",
        definition=json.dumps({"StartAt": "Check", "States": states}, indent=2),
        roleArn=estate.role_that_may(
            "tickets-refund", "states", "lambda:InvokeFunction", [functions.search, functions.live]
        ),
        loggingConfiguration={"level": "ERROR", "includeExecutionData": False, "destinations": [logs]},
        publish=True,
    )
    routing = [{"stateMachineVersionArn": created["stateMachineVersionArn"], "weight": 100}]
    alias = client.create_state_machine_alias(name="stable", routingConfiguration=routing)
    estate.record("aws_sfn_alias", "stable", alias["stateMachineAliasArn"])
    return estate.record("aws_sfn_state_machine", "refund", created["stateMachineArn"])
