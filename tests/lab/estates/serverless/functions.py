"""The functions, with a layer, an alias, a public URL and their settings."""

from dataclasses import dataclass

from lab.estates.seed import Estate, lambda_package


@dataclass(frozen=True)
class Functions:
    """Their ARNs."""

    orders: str
    live: str  # the alias of `orders`
    search: str
    welcome: str


def build(estate: Estate) -> Functions:
    client = estate.aws("lambda")
    _, failures = estate.queue("tickets-failures")
    role = estate.role_that_may("tickets-functions", "lambda", "sqs:SendMessage", failures)
    orders = estate.function("tickets-orders", role, Layers=[_layer(estate)], MemorySize=512)
    search, welcome = (estate.function(f"tickets-{name}", role) for name in ("search", "welcome"))

    version = client.publish_version(FunctionName="tickets-orders")["Version"]
    alias = client.create_alias(FunctionName="tickets-orders", Name="live", FunctionVersion=version)
    estate.record("aws_lambda_alias", "live", "tickets-orders/live")
    client.put_provisioned_concurrency_config(
        FunctionName="tickets-orders", Qualifier="live", ProvisionedConcurrentExecutions=2
    )
    estate.record("aws_lambda_provisioned_concurrency_config", "live", "tickets-orders,live")

    client.create_function_url_config(
        FunctionName=estate.record("aws_lambda_function_url", "search", "tickets-search"),
        AuthType="AWS_IAM",
        InvokeMode="BUFFERED",
        Cors={"AllowOrigins": ["https://tickets.example.com"], "AllowMethods": ["GET"], "MaxAge": 600},
    )
    client.put_function_event_invoke_config(
        FunctionName=estate.record("aws_lambda_function_event_invoke_config", "welcome", "tickets-welcome"),
        MaximumRetryAttempts=0,
        MaximumEventAgeInSeconds=900,
        DestinationConfig={"OnFailure": {"Destination": failures}},
    )
    client.put_function_recursion_config(
        FunctionName=estate.record("aws_lambda_function_recursion_config", "search", "tickets-search"),
        RecursiveLoop="Allow",
    )
    client.put_runtime_management_config(FunctionName="tickets-welcome", UpdateRuntimeOn="FunctionUpdate")
    estate.record("aws_lambda_runtime_management_config", "welcome", "tickets-welcome,$LATEST")
    return Functions(orders, alias["AliasArn"], search, welcome)


def _layer(estate: Estate) -> str:
    """Returns the ARN of its second version, which has replaced the first."""
    client = estate.aws("lambda")
    first, second = (
        client.publish_layer_version(
            LayerName="tickets-common",
            Description=description,
            Content={"ZipFile": lambda_package()},
            CompatibleRuntimes=["python3.12"],
        )["LayerVersionArn"]
        for description in ("First try", "Shared helpers")
    )
    estate.left_out["replaced layer"] = first
    return estate.record("aws_lambda_layer_version", "common", second)


def invoke_arn(estate: Estate, function: str) -> str:
    return f"arn:aws:apigateway:{estate.region}:lambda:path/2015-03-31/functions/{function}/invocations"


def execution_arn(estate: Estate, api: str) -> str:
    return f"arn:aws:execute-api:{estate.region}:{estate.account.id}:{api}"
