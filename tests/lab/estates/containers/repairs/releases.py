"""Repairs to AppConfig and Elastic Beanstalk."""

import secrets

from lab import Json
from lab.account import Account
from lab.gateway.messages import Call, Reply, Send
from lab.gateway.rules import canned, rewritten
from lab.gateway.server import Gateway


def repair(account: Account) -> None:
    _list_configurations(account.gateway)
    _complete_environments(account.gateway)


def _list_configurations(gateway: Gateway) -> None:
    """moto stores applications and versions, and lists neither."""
    applications: dict[str, list[Json]] = {}  # by region
    versions: dict[str, list[Json]] = {}  # by profile

    def remember_application(call: Call, data: Json) -> None:
        applications.setdefault(call.region, []).append(data)

    def remember_version(call: Call, send: Send) -> Reply:
        reply = send(call)
        _, _, application, _, profile, _ = call.target.split("/")
        own = versions.setdefault(profile, [])
        summary = {"ApplicationId": application, "ConfigurationProfileId": profile, "VersionNumber": len(own) + 1}
        own.append({**summary, "ContentType": call.headers["Content-Type"], "Description": call.headers["Description"]})
        return reply

    def list_versions(call: Call) -> Json:
        return {"Items": versions.get(call.params["ConfigurationProfileId"], [])}

    gateway.on("appconfig:CreateApplication", rewritten(remember_application))
    gateway.on("appconfig:ListApplications", canned(lambda call: {"Items": applications.get(call.region, [])}))
    # The gateway does not recognise an operation that requires a header.
    gateway.on("appconfig:CreateHostedConfigurationVersion", remember_version)
    gateway.on("appconfig:ListHostedConfigurationVersions", canned(list_versions))


def _complete_environments(gateway: Gateway) -> None:
    """moto gives an environment no id, platform or address, and forgets its options."""
    members: dict[str, Json] = {}  # by name
    options: dict[str, list[Json]] = {}

    def remember(call: Call, data: Json) -> None:
        name, prefix = call.params["EnvironmentName"], "OptionSettings.member"
        data |= {
            "EnvironmentId": f"e-{secrets.token_hex(5)}",
            "SolutionStackName": call.params["SolutionStackName"],
            "PlatformArn": f"arn:aws:elasticbeanstalk:{call.region}::platform/Docker/4.6.0",
            "CNAME": f"{call.params.get('CNAMEPrefix', name)}.{call.region}.elasticbeanstalk.com",
        }
        del data["VersionLabel"]
        members[name] = data
        starts = [key.removesuffix("Value") for key in call.params if key.startswith(prefix) and key.endswith(".Value")]
        options[name] = [{own: call.params[at + own] for own in ("Namespace", "OptionName", "Value")} for at in starts]

    def describe(_: Call, data: Json) -> None:
        data["Environments"] = [members[each["EnvironmentName"]] for each in data["Environments"]]

    def settings(call: Call) -> Json:
        return {"ConfigurationSettings": [{"OptionSettings": options[call.params["EnvironmentName"]]}]}

    service = "elasticbeanstalk"
    gateway.on(f"{service}:CreateEnvironment", rewritten(remember))
    gateway.on(f"{service}:DescribeEnvironments", rewritten(describe))
    gateway.on(f"{service}:DescribeConfigurationSettings", canned(settings))
    gateway.on(f"{service}:DescribeEnvironmentResources", canned(lambda _: {"EnvironmentResources": {"Queues": []}}))
    gateway.on(f"{service}:DescribeEvents", canned(lambda _: {"Events": []}))
    gateway.on(f"{service}:ListTagsForResource", canned(lambda _: {"ResourceTags": []}), about=":application/")
