"""Answers as one account that holds everything in the recordings."""

from functools import cache

from lab import Json
from lab.gateway import wire
from lab.gateway.messages import Call, Reply
from lab.replay.gaps import ADDED, MADE_UP, OWN_READS
from lab.replay.listings import listed
from lab.replay.recordings import ACCOUNT, Recordings, conformed, short, texts
from lab.replay.requests import Asked, asked_by, is_listing

NOT_RECORDED = "NotRecorded"


class Answers:
    def __init__(self, recordings: Recordings, absent: dict[str, str]) -> None:
        """`absent` has, by operation, the error that means "there is none"."""
        self._recordings, self._absent = recordings, absent
        self._replies, self._items = cache(self._all_replies), cache(self._listed_items)
        self._found: dict[tuple[str, str, bytes], Json | None] = {}
        # The provider's calls, each with a name that it was about, by whether the reply was a recorded one.
        self.asked: dict[bool, set[tuple[str, str]]] = {True: set(), False: set()}

    def __call__(self, call: Call) -> Reply:
        if call.name == "sts:GetCallerIdentity":
            return wire.encode(call, {"Account": ACCOUNT, "Arn": f"arn:aws:iam::{ACCOUNT}:user/reader", "UserId": "A"})
        if call.operation is None:
            return Reply(200, {}, b"a download")
        if call.writes:
            return wire.error(call, 403, "AccessDenied", "The replay only reads")
        operation, asked = f"{call.operation.service_model.service_name}:{call.action}", asked_by(call)
        if (key := (operation, call.target, call.body)) not in self._found:
            self._found[key] = self._find(call, operation, asked)
        found, names = self._found[key], {name for own in asked for name in own.names}
        if call.is_providers:
            self.asked[found is not None] |= {(call.action, name) for name in names or {""}}
        return self._unrecorded(call, operation, asked) if found is None else wire.encode(call, _local(call, found))

    def _all_replies(self, operation: str, shape: wire.Shape) -> list[tuple[Json, set[str]]]:
        """Each with the names in it."""
        replies = [conformed(operation, shape, own.reply) for own in self._recordings.of(operation) if own.status < 300]
        return [(reply, {short(text) for _, text in texts(reply)}) for reply in replies]

    def _listed_items(self, model: wire.Shape, shape_name: str) -> list[Json]:
        """The items of that shape in any listing of the service."""
        items = []
        for action in set(self._recordings.operations(model.service_name)) & set(model.operation_names):
            shape = model.operation_model(action).output_shape
            for name, member in shape.members.items() if shape else ():
                if member.type_name == "list" and member.member.name == shape_name:
                    replies = self._replies(f"{model.service_name}:{action}", shape)
                    items += [(action, item) for reply, _ in replies for item in reply.get(name, [])]
        return [item for _, item in sorted(items, key=lambda own: own[0])]

    def _find(self, call: Call, operation: str, asked: list[Asked]) -> Json | None:
        shape = wire.output_shape(call)
        if operation == "kms:DescribeKey" and call.params["KeyId"].startswith("alias/"):
            return self._key_of(call.params["KeyId"])
        echoed = [own for own in asked if own.is_echoed_in(shape)]
        if silent := [own for own in asked if own not in echoed]:
            for own in silent if is_listing(call) or not echoed else []:
                found = self._recordings.by_test(operation, min(own.names))
                if found and found.status < 300 and _has_attribute(call, found.reply):
                    reply = conformed(operation, shape, found.reply)
                    return listed(call, [reply], echoed) if echoed else reply
            if not echoed:
                return None
        replies = [
            reply
            for reply, names in self._replies(operation, shape)
            if all(own.names & names for own in echoed) and _has_attribute(call, reply)
        ]
        if is_listing(call):
            return listed(call, replies, echoed)
        added = ADDED.get(operation, {})
        candidates = [added | reply for reply in [*replies, *(self._from_listings(call) if echoed else [])]]
        return next((reply for reply in candidates if all(own.fits(reply) for own in echoed)), None)

    def _key_of(self, alias: str) -> Json | None:
        """For the alias's data source. A key's own reply does not name its aliases."""
        for own in (
            each for listing in self._recordings.of("kms:ListAliases") for each in listing.reply.get("Aliases", [])
        ):
            if own["AliasName"] == alias and (key := own.get("TargetKeyId")):
                return {"KeyMetadata": {"KeyId": key, "Arn": own["AliasArn"].replace(alias, f"key/{key}")}}
        return None

    def _from_listings(self, call: Call) -> list[Json]:
        """Many reads of one thing give it in the very shape in which it is listed."""
        shape, model = wire.output_shape(call), call.operation and call.operation.service_model
        wrapped = [(name, own.name) for name, own in shape.members.items() if own.type_name == "structure"][:1]
        return [{name: item} for name, own in wrapped for item in self._items(model, own)] + self._items(
            model, shape.name
        )

    def _unrecorded(self, call: Call, operation: str, asked: list[Asked]) -> Reply:
        """A setting is absent or blank. A resource whose own read nobody recorded cannot be served."""
        shape = wire.output_shape(call)
        is_own_read = operation in OWN_READS or any(own.is_echoed_in(shape) and own.is_by_own_name for own in asked)
        if operation in MADE_UP:
            return wire.encode(call, MADE_UP[operation](call))
        if is_own_read and (call.service != "ec2" if call.is_providers else not is_listing(call)):
            return wire.error(call, 400, NOT_RECORDED, "Nobody recorded this")
        if operation in self._absent:
            return wire.error(call, 404, self._absent[operation], "There is none")
        return wire.encode(call, _blank(shape, 2 if call.is_providers else 0) if shape else {})


def _has_attribute(call: Call, reply: Json) -> bool:
    attribute = call.params.get("Attribute") if call.service == "ec2" else None
    return attribute is None or attribute.lower() in map(str.lower, reply)


def _local(call: Call, reply: Json) -> Json:
    """A download goes to the replay, never to a URL that was recorded."""
    host = next(value for name, value in call.headers.items() if name.lower() == "host")
    packages = [name for name in ("Code", "Content") if call.service == "lambda" and name in reply]
    return reply | {name: reply[name] | {"Location": f"http://{host}/package.zip"} for name in packages}


def _blank(shape: wire.Shape, depth: int) -> Json:
    nested = [name for name, own in shape.members.items() if own.type_name == "structure" and not own.is_document_type]
    return {name: _blank(shape.members[name], depth - 1) for name in nested if depth > 0}
