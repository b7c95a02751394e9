"""An estate of three environments, and changes to it that a seed picks."""

import json
import random
from collections.abc import Callable
from contextlib import suppress

from lab import Json
from lab.account import Account
from lab.estates.seed import Estate, allow, pairs, policy, tagged, tcp
from lab.sync.notes import AWKWARD_TEXT, change_alarm

STAGES = ("dev", "staging", "prod")
DAYS = (1, 3, 5, 14, 30, 60, 90, 365)
TEXTS = ("See the runbook", "größe", "two\nlines", "007", "true", AWKWARD_TEXT)


def build(account: Account) -> Estate:
    estate = Estate(account)
    for number, stage in enumerate(STAGES):
        name, tags = f"books-{stage}", {"Project": "books", "Environment": stage}
        created = estate.aws("ec2").create_vpc(CidrBlock=f"10.{number}.0.0/16", **tagged("vpc", tags | {"Name": name}))
        group = estate.security_group(f"{name}-web", created["Vpc"]["VpcId"], **tagged("security-group", tags))
        estate.admit(name, group, tcp(443, IpRanges=[{"CidrIp": "0.0.0.0/0"}]))
        topic = estate.topic(f"{name}-alerts", Tags=pairs(tags))
        for part in ("api", "jobs", "mail"):
            estate.log_group(f"/{name}/{part}", tags=tags)
            days = 30 if stage == "prod" else 7
            estate.aws("logs").put_retention_policy(logGroupName=f"/{name}/{part}", retentionInDays=days)
            estate.aws("cloudwatch").put_metric_alarm(
                **{"AlarmName": f"{name}-{part}", "Namespace": "Books", "MetricName": part, "Statistic": "Sum"},
                **{"ComparisonOperator": "GreaterThanThreshold", "EvaluationPeriods": 1, "Period": 60, "Threshold": 5},
                AlarmActions=[topic],
                Tags=pairs(tags),
            )
        role = estate.role(f"{name}-worker", "lambda", Tags=pairs(tags))
        estate.grant(name, f"{name}-worker", "work", allow("sns:Publish", topic))
        variables = {"TOPIC": topic, "MODE": "live", "API_TOKEN": f"CANARY-{stage}"}
        estate.function(f"{name}-worker", role, Environment={"Variables": variables}, MemorySize=256, Tags=tags)
    return estate


class Clicker:
    """Each change is to one environment, or now and then the same to all."""

    def __init__(self, estate: Estate, seed: int) -> None:
        self.estate, self.aws, self.dice = estate, estate.aws, random.Random(seed)
        self.done: list[str] = []

    def click(self, times: int) -> None:
        kinds: list[Callable[[str, random.Random], None]] = [
            *(self.retention, self.tag, self.untag, self.alarm, self.function, self.variable, self.statement),
            *(self.new_rule, self.new_log_group, self.deleted_alarm, self.deleted_log_group, self.deleted_rule),
        ]
        for _ in range(times):
            kind, seed = self.dice.choice(kinds), self.dice.random()
            for stage in STAGES if self.dice.random() < 0.2 else [self.dice.choice(STAGES)]:
                # An earlier change may have deleted the resource, or made this one.
                gone = self.aws("logs").exceptions
                with suppress(gone.ResourceNotFoundException, gone.ResourceAlreadyExistsException, LookupError):
                    kind(f"books-{stage}", random.Random(seed))
                    self.done.append(f"{kind.__name__} in {stage}")

    def retention(self, name: str, dice: random.Random) -> None:
        group = f"/{name}/{_part(dice)}"
        if dice.random() < 0.2:
            self.aws("logs").delete_retention_policy(logGroupName=group)
        else:
            self.aws("logs").put_retention_policy(logGroupName=group, retentionInDays=dice.choice(DAYS))

    def tag(self, name: str, dice: random.Random) -> None:
        tags = pairs({dice.choice(["Reviewed", "cost centre", "Project"]): dice.choice(["yes", "42", "a/b c"])})
        if dice.random() < 0.5:
            self.aws("sns").tag_resource(ResourceArn=self._topic(name), Tags=tags)
        else:
            self.aws("ec2").create_tags(Resources=[self._group(name)], Tags=tags)

    def untag(self, name: str, dice: random.Random) -> None:
        self.aws("iam").untag_role(RoleName=f"{name}-worker", TagKeys=[dice.choice(["Project", "Environment"])])

    def alarm(self, name: str, dice: random.Random) -> None:
        settings: list[Json] = [
            {"Threshold": dice.choice([0, 0.5, 80])},
            {"AlarmDescription": dice.choice(TEXTS)},
            {"OKActions": [self._topic(name)]},
            {"AlarmActions": []},
            {"ActionsEnabled": False},
        ]
        change_alarm(self.estate.account, f"{name}-{_part(dice)}", **dice.choice(settings))

    def function(self, name: str, dice: random.Random) -> None:
        settings: list[Json] = [
            {"MemorySize": dice.choice([128, 1024])},
            {"Timeout": 60},
            {"Description": dice.choice(TEXTS)},
        ]
        self.aws("lambda").update_function_configuration(FunctionName=f"{name}-worker", **dice.choice(settings))

    def variable(self, name: str, dice: random.Random) -> None:
        functions, function = self.aws("lambda"), f"{name}-worker"
        variables = functions.get_function_configuration(FunctionName=function)["Environment"]["Variables"]
        key = dice.choice(["MODE", "RETRIES", "API_TOKEN", "DB_PASSWORD"])
        value = dice.choice(TEXTS) if key in ("MODE", "RETRIES") else f"CANARY-{name}-{dice.randrange(999)}"
        variables[key] = value if dice.random() < 0.8 else None
        kept = {key: value for key, value in variables.items() if value}
        functions.update_function_configuration(FunctionName=function, Environment={"Variables": kept})

    def statement(self, name: str, dice: random.Random) -> None:
        own = {"RoleName": f"{name}-worker", "PolicyName": "work"}
        statements = self.aws("iam").get_role_policy(**own)["PolicyDocument"]["Statement"]
        if dice.random() < 0.5:
            statements[0]["Action"] = ["sns:Publish", dice.choice(["sns:Subscribe", "sns:GetTopicAttributes"])]
        else:
            statements.append(allow(dice.choice(["xray:PutTraceSegments", "logs:PutLogEvents"]), "*"))
        self.aws("iam").put_role_policy(**own, PolicyDocument=json.dumps(json.loads(policy(*statements)), indent=4))

    def new_rule(self, name: str, dice: random.Random) -> None:
        office = tcp(dice.randrange(1000, 60000), IpRanges=[{"CidrIp": "192.0.2.0/24", "Description": "office"}])
        self.aws("ec2").authorize_security_group_ingress(GroupId=self._group(name), IpPermissions=[office])

    def new_log_group(self, name: str, dice: random.Random) -> None:
        tags = {"Project": "books", "Environment": name.removeprefix("books-")}
        self.aws("logs").create_log_group(logGroupName=f"/{name}/{dice.choice(['search', 'audit'])}", tags=tags)

    def deleted_alarm(self, name: str, dice: random.Random) -> None:
        self.aws("cloudwatch").delete_alarms(AlarmNames=[f"{name}-{_part(dice)}"])

    def deleted_log_group(self, name: str, dice: random.Random) -> None:
        self.aws("logs").delete_log_group(logGroupName=f"/{name}/{_part(dice)}")

    def deleted_rule(self, name: str, dice: random.Random) -> None:
        rules = sorted(
            (r for r in self.estate.rules_of(self._group(name)) if not r["IsEgress"]), key=lambda r: r["ToPort"]
        )
        chosen = [dice.choice(rules)["SecurityGroupRuleId"]]
        self.aws("ec2").revoke_security_group_ingress(GroupId=self._group(name), SecurityGroupRuleIds=chosen)

    def _topic(self, name: str) -> str:
        return self.estate.id("aws_sns_topic", f"{name}-alerts")

    def _group(self, name: str) -> str:
        return self.estate.id("aws_security_group", f"{name}-web")


def _part(dice: random.Random) -> str:
    return dice.choice(["api", "jobs", "mail"])
