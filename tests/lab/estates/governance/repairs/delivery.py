"""Repairs to CodeBuild, CodeCommit and CodePipeline."""

from lab import Json
from lab.gateway.messages import Call, Reply, Send
from lab.gateway.rules import canned, rewritten
from lab.gateway.server import Gateway


def repair(gateway: Gateway, account_id: str) -> None:
    gateway.on("codebuild:CreateProject", _with_locations)
    gateway.on("codebuild:BatchGetProjects", rewritten(_complete_projects))
    # Written afresh by the model, since moto gives its dates as text.
    gateway.on("codecommit:GetRepository", rewritten(lambda _call, _data: None))
    _list_repositories(gateway)
    _keep_webhooks(gateway, account_id)


def _with_locations(call: Call, send: Send) -> Reply:
    """moto wants a location even for what a pipeline hands over."""
    handed = [part for part in ("source", "artifacts") if call.params[part]["type"] == "CODEPIPELINE"]
    return send(call.with_params(call.params | {part: {**call.params[part], "location": "-"} for part in handed}))


def _complete_projects(_: Call, data: Json) -> None:
    """AWS always says who may see a project's builds, and gives no such location."""
    for project in data["projects"]:
        project["projectVisibility"] = "PRIVATE"
        for part in (project["source"], project["artifacts"]):
            if part["type"] == "CODEPIPELINE":
                del part["location"]


def _list_repositories(gateway: Gateway) -> None:
    """moto stores repositories, but lists neither them nor their tags and triggers."""
    made: list[Json] = []

    def remember(_: Call, data: Json) -> None:
        made.append({name: data["repositoryMetadata"][name] for name in ("repositoryName", "repositoryId")})

    gateway.on("codecommit:CreateRepository", rewritten(remember))
    gateway.on("codecommit:ListRepositories", canned(lambda _: {"repositories": made}))
    gateway.on("codecommit:ListTagsForResource", canned(lambda _: {"tags": {}}))
    gateway.on("codecommit:GetRepositoryTriggers", canned(lambda _: {"triggers": []}))


def _keep_webhooks(gateway: Gateway, account_id: str) -> None:
    """moto's pipelines have no webhooks."""
    kept: dict[str, Json] = {}

    def put(call: Call) -> Json:
        name = call.params["webhook"]["name"]
        kept[name] = {
            "definition": call.params["webhook"],
            "arn": f"arn:aws:codepipeline:{call.region}:{account_id}:webhook:{name}",
            "url": f"https://{call.region}.webhooks.aws/trigger?t={name}",
            "tags": call.params.get("tags", []),
        }
        return {"webhook": kept[name]}

    gateway.on("codepipeline:PutWebhook", canned(put))
    gateway.on("codepipeline:ListWebhooks", canned(lambda _: {"webhooks": list(kept.values())}))
