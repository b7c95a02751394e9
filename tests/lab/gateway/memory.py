"""Spares moto the listings whose answers are known, which are most of every scan's calls."""

from dataclasses import replace

from lab.gateway.messages import Call, Reply, Send

# moto fills these on a call to another service, or makes up ids for each account.
FILLED_BY_OTHERS = {
    *["acm", "autoscaling", "cloudformation", "dynamodb", "ec2", "ecs", "elasticfilesystem", "elasticloadbalancing"],
    *["events", "iam", "kms", "lambda", "logs", "monitoring", "organizations", "route53", "s3", "secretsmanager"],
    *["identitystore", "servicediscovery", "sns", "sqs", "ssm", "sso", "sts", "tagging", ""],
}
ANY_ACCOUNT = b"<account>"

_of_unused_services: dict[tuple[object, ...], Reply] = {}


class Memory:
    """For a service that the account has not written to, moto's answer to another account serves.

    For the others, its last answer does until the next write. The provider's waiters need moto to move on, though.
    """

    def __init__(self, account_id: str, send: Send) -> None:
        self._id, self._send = account_id.encode(), send
        self._used = set(FILLED_BY_OTHERS)
        self._since_write: dict[tuple[object, ...], Reply] = {}

    def __call__(self, call: Call) -> Reply:
        if call.writes:
            self._used.add(call.service)
            reply = self._send(call)
            self._since_write = {}
            return reply
        if call.service in self._used and not call.headers.get("user-agent", "").startswith("unclick"):
            return self._send(call)
        known = self._since_write if call.service in self._used else _of_unused_services
        request = (part.replace(self._id, ANY_ACCOUNT) for part in (call.target.encode(), call.body))
        key = (call.name, call.protocol, call.method, call.region, call.access_key, *request)
        if key not in known:
            reply = self._send(call)
            headers = {name: value for name, value in reply.headers.items() if "crc32" not in name.lower()}
            known[key] = Reply(reply.status, headers, reply.body.replace(self._id, ANY_ACCOUNT))
        return replace(known[key], body=known[key].body.replace(ANY_ACCOUNT, self._id))
