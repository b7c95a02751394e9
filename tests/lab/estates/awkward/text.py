"""Text that HCL could misread or alter."""

import base64
import gzip

from lab.estates.seed import Estate, Network, allow, tagged

HOME_FOLDER = "arn:aws:s3:::home/${aws:username}/*"
INPUT_TEMPLATE = '{"id": <id>}'
SCRIPTS = {
    "markers": "#!/bin/sh\ncurl -w '%{x}' ${URL} $${twice}\n",
    "no-final-newline": "#!/bin/sh\necho done",
    "crlf": "<powershell>\r\nWrite-Host done\r\n</powershell>\r\n",
    "terminators": "#!/bin/sh\ncat <<EOF\n  indented \\n\nEOF\nEOT\n",
}
GZIPPED_SCRIPT = gzip.compress(b"#!/bin/sh\necho unpacked\n", mtime=0)
TAGS = {"team:app": "web", "Cost Center": "012345678901", "a.b/c": 'say "no"', "for": "null"}


def build(estate: Estate, main: Network) -> None:
    estate.managed_policy("home", allow("s3:*", HOME_FOLDER))

    for name, script in SCRIPTS.items():
        estate.instance(name, main.subnets[0], UserData=script)
    estate.instance("gzipped", main.subnets[0], UserData=GZIPPED_SCRIPT)

    data = {"ImageId": estate.image, "UserData": base64.b64encode(SCRIPTS["markers"].encode()).decode()}
    estate.launch_template("tagged", data, **tagged("launch-template", TAGS))

    events = estate.aws("events")
    events.put_rule(
        Name=estate.record("aws_cloudwatch_event_rule", "hourly", "hourly"),
        ScheduleExpression="rate(1 hour)",
        State="ENABLED",
    )
    transformer = {"InputPathsMap": {"id": "$.id"}, "InputTemplate": INPUT_TEMPLATE}
    events.put_targets(
        Rule="hourly", Targets=[{"Id": "tick", "Arn": estate.topic("ticks"), "InputTransformer": transformer}]
    )
    estate.record("aws_cloudwatch_event_target", "tick", "default/hourly/tick")
