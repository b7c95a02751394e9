"""What a change set would do to a stack, or why CloudFormation refuses it."""

import json
from dataclasses import dataclass, field

from cfnlint.decode import cfn_yaml
from cfnlint.schema import PROVIDER_SCHEMA_MANAGER

from lab import Json
from lab.account import REGION

PER_IMPORT = 200
POLICIES = ("DeletionPolicy", "UpdateReplacePolicy")
NO_CHANGES = "The submitted information didn't contain changes."


class Refusal(Exception):
    pass


@dataclass
class Stack:
    name: str
    body: str = "Resources: {}"
    status: str = "REVIEW_IN_PROGRESS"
    physical_ids: dict[str, str] = field(default_factory=dict)
    parameters: dict[str, str] = field(default_factory=dict)
    settings: Json = field(default_factory=dict)  # Tags and RoleARN
    events: list[Json] = field(default_factory=list)
    drift: dict[str, str] = field(default_factory=dict)

    @property
    def template(self) -> Json:
        return parse(self.body)

    def exports(self) -> dict[str, str]:
        """By name, the output."""
        outputs = self.template.get("Outputs", {})
        return {output["Export"]["Name"]: key for key, output in outputs.items() if "Export" in output}


def parse(body: str) -> Json:
    return dict(json.loads(json.dumps(cfn_yaml.loads(body))))


def schema(kind: str) -> Json:
    return dict(PROVIDER_SCHEMA_MANAGER.get_resource_schema(REGION, kind).schema)


def present(template: Json) -> Json:
    """Every condition counts as false, as those do that unclick puts on resources."""
    return {name: body for name, body in template["Resources"].items() if "Condition" not in body}


def check_template(template: Json, capabilities: list[str]) -> None:
    resources = template["Resources"]
    if not resources or template.get("Outputs") == {} or None in template.values():
        raise Refusal("Template format error: a section is empty")
    if any(body["Type"].startswith("AWS::IAM::") for body in resources.values()) and not capabilities:
        raise Refusal("Requires capabilities : [CAPABILITY_NAMED_IAM]")
    known = {*resources, *template.get("Parameters", {})}
    if unknown := {name for name in _named(template) if name not in known and "::" not in name}:
        raise Refusal(f"Template format error: Unresolved resource dependencies {sorted(unknown)}")


def _named(value: object) -> list[str]:
    if isinstance(value, list):
        return [name for item in value for name in _named(item)]
    if not isinstance(value, dict):
        return []
    waits = value.get("DependsOn", [])
    own = [*value.get("Fn::GetAtt", [])[:1], *([value["Ref"]] if "Ref" in value else [])]
    return [*own, *([waits] if isinstance(waits, str) else waits), *_named(list(value.values()))]


def update_changes(stack: Stack, new: Json) -> list[Json]:
    before, after, changes = present(stack.template), present(new), []
    for name in {**before, **after}:
        old, body = before.get(name), after.get(name)
        change = {"LogicalResourceId": name, "ResourceType": (body or before[name])["Type"]}
        if old is None:
            changes.append({**change, "Action": "Add"})
        elif body is None:
            changes.append({**change, "Action": "Remove", "PolicyAction": old.get("DeletionPolicy", "Delete")})
        elif scope := [part for part in ("Properties", "Metadata", *POLICIES) if old.get(part) != body.get(part)]:
            fixed = {pointer.split("/")[2] for pointer in schema(body["Type"]).get("createOnlyProperties", [])}
            replaces = any(old.get("Properties", {}).get(key) != body.get("Properties", {}).get(key) for key in fixed)
            changes.append({**change, "Action": "Modify", "Scope": scope, "Replacement": str(replaces)})
    return changes


def is_update(changes: list[Json]) -> bool:
    """New policies or outputs alone are none."""
    return any(change["Action"] != "Modify" or {*change["Scope"]} - {*POLICIES} for change in changes)


def import_changes(stack: Stack, new: Json, settings: Json, imports: list[Json]) -> list[Json]:
    if len(imports) > PER_IMPORT:
        raise Refusal(f"An import takes at most {PER_IMPORT} resources")
    if new.get("Outputs") != stack.template.get("Outputs"):
        raise Refusal("As part of the import operation, you cannot modify or add [Outputs]")
    if settings != stack.settings:
        raise Refusal("As part of the import operation, you cannot modify or add [RoleArn, Tags]")
    changed = {change["LogicalResourceId"]: change["Action"] for change in update_changes(stack, new)}
    if changed != {each["LogicalResourceId"]: "Add" for each in imports}:
        raise Refusal(f"You have modified resources {sorted(changed)} in your template that are not being imported")
    for each in imports:
        name, own = each["LogicalResourceId"], schema(each["ResourceType"])
        keys = {pointer.rpartition("/")[2] for pointer in own["primaryIdentifier"]}
        if "read" not in own.get("handlers", {}):
            raise Refusal(f"ResourceTypes [{each['ResourceType']}] are not supported for Import")
        if "DeletionPolicy" not in new["Resources"][name]:
            raise Refusal(f"The following resources to import [{name}] must have DeletionPolicy attribute specified")
        if each["ResourceIdentifier"].keys() | {"SetIdentifier"} != keys | {"SetIdentifier"}:
            raise Refusal(f"Invalid resource identifier for {name}. Expected {sorted(keys)}")
    return [
        {
            "Action": "Import",
            "LogicalResourceId": each["LogicalResourceId"],
            "ResourceType": each["ResourceType"],
            "PhysicalResourceId": "|".join(each["ResourceIdentifier"].values()),
        }
        for each in imports
    ]
