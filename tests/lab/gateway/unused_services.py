"""Spares moto the listings of services that an account has never used, which are most of every scan's calls."""

from dataclasses import replace

from lab.gateway.messages import Call, Reply, Send

# moto fills these on a call to another service, or shares them between accounts.
FILLED_BY_OTHERS = {
    *["acm", "autoscaling", "cloudformation", "dynamodb", "ec2", "ecs", "elasticfilesystem", "elasticloadbalancing"],
    *["events", "iam", "kms", "lambda", "logs", "monitoring", "organizations", "route53", "s3", "secretsmanager"],
    *["servicediscovery", "sns", "sqs", "ssm", "sts", "tagging", ""],
}
ANY_ACCOUNT = b"<account>"

_replies: dict[tuple[object, ...], Reply] = {}


class UnusedServices:
    """Answers as moto answered another account, until this one writes to the service."""

    def __init__(self, account_id: str, send: Send) -> None:
        self._id, self._send = account_id.encode(), send
        self._used = set(FILLED_BY_OTHERS)

    def __call__(self, call: Call) -> Reply:
        if call.writes:
            self._used.add(call.service)
        if call.service in self._used:
            return self._send(call)
        request = (part.replace(self._id, ANY_ACCOUNT) for part in (call.target.encode(), call.body))
        key = (call.name, call.protocol, call.method, call.region, *request)
        if key not in _replies:
            reply = self._send(call)
            headers = {name: value for name, value in reply.headers.items() if "crc32" not in name.lower()}
            _replies[key] = Reply(reply.status, headers, reply.body.replace(self._id, ANY_ACCOUNT))
        return replace(_replies[key], body=_replies[key].body.replace(ANY_ACCOUNT, self._id))
