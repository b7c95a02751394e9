"""Repairs to Budgets, Cost Explorer, Identity Center, RAM and Resource Groups."""

from lab import Json
from lab.gateway.messages import Call
from lab.gateway.rules import canned, rewritten
from lab.gateway.server import Gateway


def repair(gateway: Gateway) -> None:
    # moto lacks these reads of what it stores.
    gateway.on("budgets:ListTagsForResource", canned(lambda _: {"ResourceTags": []}))
    gateway.on("ram:ListResourceSharePermissions", canned(lambda _: {"permissions": []}))
    gateway.on("sso:ListTagsForResource", canned(lambda _: {"Tags": []}))
    provisioned = {"PermissionSetProvisioningStatus": {"Status": "SUCCEEDED"}}
    gateway.on("sso:DescribePermissionSetProvisioningStatus", canned(lambda _: provisioned))
    gateway.on("sso:ListInstances", rewritten(_spell_store_ids))
    gateway.on("resource-groups:ListGroups", rewritten(_describe_groups))
    _keep_subscribers(gateway)
    _list_cost_categories(gateway)
    _keep_associations(gateway)


def _spell_store_ids(_: Call, data: Json) -> None:
    """AWS's are hexadecimal."""
    for instance in data["Instances"]:
        instance["IdentityStoreId"] = "d-" + instance["IdentityStoreId"].encode().hex()[-10:]


def _describe_groups(_: Call, data: Json) -> None:
    """moto gives the description only in the listing's deprecated form."""
    for identifier, group in zip(data["GroupIdentifiers"], data["Groups"], strict=True):
        identifier["Description"] = group.get("Description", "")


def _keep_subscribers(gateway: Gateway) -> None:
    """moto does not say whom a budget notifies."""
    kept: dict[str, list[Json]] = {}

    def with_budget(call: Call, _: Json) -> None:
        for own in call.params.get("NotificationsWithSubscribers", []):
            kept[call.params["Budget"]["BudgetName"]] = own["Subscribers"]

    def alone(call: Call, _: Json) -> None:
        kept[call.params["BudgetName"]] = call.params["Subscribers"]

    gateway.on("budgets:CreateBudget", rewritten(with_budget))
    gateway.on("budgets:CreateNotification", rewritten(alone))
    gateway.on(
        "budgets:DescribeSubscribersForNotification",
        canned(lambda call: {"Subscribers": kept[call.params["BudgetName"]]}),
    )


def _list_cost_categories(gateway: Gateway) -> None:
    """moto stores them, but cannot list them."""
    made: list[Json] = []
    gateway.on("ce:CreateCostCategoryDefinition", rewritten(lambda _, data: made.append(data)))
    gateway.on("ce:ListCostCategoryDefinitions", canned(lambda _: {"CostCategoryReferences": made}))


def _keep_associations(gateway: Gateway) -> None:
    """moto takes a share's principals and resources only when it is made."""
    added: list[Json] = []

    def associate(call: Call) -> Json:
        share = {"resourceShareArn": call.params["resourceShareArn"], "status": "ASSOCIATED"}
        new = [
            {**share, "associationType": kind, "associatedEntity": entity}
            for kind, member in (("PRINCIPAL", "principals"), ("RESOURCE", "resourceArns"))
            for entity in call.params.get(member, [])
        ]
        added.extend(new)
        return {"resourceShareAssociations": new}

    def extend(call: Call, data: Json) -> None:
        kind = call.params["associationType"]
        data["resourceShareAssociations"] += [own for own in added if own["associationType"] == kind]

    gateway.on("ram:AssociateResourceShare", canned(associate))
    gateway.on("ram:GetResourceShareAssociations", rewritten(extend))
