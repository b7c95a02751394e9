"""Repairs to SageMaker and Bedrock."""

from lab import Json
from lab.gateway.messages import Call
from lab.gateway.rules import canned, rewritten
from lab.gateway.server import Gateway


def repair(gateway: Gateway) -> None:
    gateway.on("sagemaker:Describe*", rewritten(_drop_empty_structures))
    _list_created(gateway, "FeatureGroup", "FeatureGroupSummaries", ":feature-group/")
    _list_created(gateway, "NotebookInstanceLifecycleConfig", "NotebookInstanceLifecycleConfigs", "-lifecycle-config/")
    gateway.on("sagemaker:CreateDomain", rewritten(_add_domain_id))
    gateway.on("sagemaker:DescribeDomain", rewritten(_add_tag_propagation))
    gateway.on("bedrock:*KnowledgeBase", rewritten(_activate))


def _drop_empty_structures(_: Call, data: Json) -> None:
    """The provider would take each for a block."""
    for name in [name for name, value in data.items() if value == {}]:
        del data[name]


def _add_domain_id(_: Call, domain: Json) -> None:
    """The provider waits for the domain by it."""
    domain["DomainId"] = domain["DomainArn"].rpartition("/")[2]


def _add_tag_propagation(_: Call, domain: Json) -> None:
    """moto predates the setting."""
    domain["TagPropagation"] = "DISABLED"


def _list_created(gateway: Gateway, kind: str, member: str, in_arn: str) -> None:
    """moto stores these, but can list neither them nor their tags."""
    created: list[tuple[str, Json]] = []

    def remember(call: Call, data: Json) -> None:
        created.append((call.region, {f"{kind}Name": call.params[f"{kind}Name"], **data}))

    def listing(call: Call) -> Json:
        return {member: [summary for region, summary in created if region == call.region]}

    gateway.on(f"sagemaker:Create{kind}", rewritten(remember))
    gateway.on(f"sagemaker:List{kind}s", canned(listing))
    gateway.on("sagemaker:ListTags", canned(lambda _: {"Tags": []}), about=in_arn)


def _activate(_: Call, data: Json) -> None:
    """moto says `Active`."""
    data["knowledgeBase"]["status"] = "ACTIVE"
