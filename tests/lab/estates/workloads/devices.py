"""The thermostats in IoT Core, and where their messages go."""

from lab.estates.seed import Estate, allow, policy
from lab.estates.workloads.site import Site


def fill(estate: Estate, site: Site) -> None:
    _registry(estate)
    _access(estate)
    _rule(estate, site)


def _registry(estate: Estate) -> None:
    iot = estate.aws("iot")
    kind = estate.record("aws_iot_thing_type", "thermostat", "thermostat")
    properties = {"thingTypeDescription": "Wall unit", "searchableAttributes": ["floor"]}
    iot.create_thing_type(thingTypeName=kind, thingTypeProperties=properties)
    iot.create_thing_group(thingGroupName=estate.record("aws_iot_thing_group", "japan", "japan"))
    iot.create_thing_group(
        thingGroupName=estate.record("aws_iot_thing_group", "osaka", "osaka"),
        parentGroupName="japan",
        thingGroupProperties={
            "thingGroupDescription": "Showroom",
            "attributePayload": {"attributes": {"grid": "60Hz"}},
        },
    )
    iot.create_billing_group(
        billingGroupName=estate.record("aws_iot_billing_group", "showrooms", "showrooms"),
        billingGroupProperties={"billingGroupDescription": "Paid by marketing"},
    )
    lobby = estate.record("aws_iot_thing", "lobby", "lobby")
    iot.create_thing(thingName=lobby, thingTypeName=kind, attributePayload={"attributes": {"floor": "1"}})
    iot.add_thing_to_thing_group(thingGroupName="osaka", thingName=lobby)
    estate.record("aws_iot_thing_group_membership", "lobby", "osaka/lobby")


def _access(estate: Estate) -> None:
    iot = estate.aws("iot")
    alias = iot.create_role_alias(
        roleAlias=estate.record("aws_iot_role_alias", "firmware", "firmware"),
        roleArn=estate.role("firmware-download", "credentials.iot"),
        credentialDurationSeconds=1800,
    )
    own_topic = f"arn:aws:iot:{estate.region}:{estate.account.id}:topic/readings/${{iot:Connection.Thing.ThingName}}"
    document = policy(allow("iot:Publish", own_topic), allow("iot:AssumeRoleWithCertificate", alias["roleAliasArn"]))
    iot.create_policy(policyName=estate.record("aws_iot_policy", "device", "device"), policyDocument=document)


def _rule(estate: Estate, site: Site) -> None:
    role = estate.role("iot-rules", "iot")
    header = {"key": "X-Partner", "value": "CANARY-partner-4f9a1c"}
    payload = {
        "description": "Rooms above 35 degrees",
        "sql": "SELECT * FROM 'readings/+' WHERE celsius > 35",
        "awsIotSqlVersion": "2016-03-23",
        "ruleDisabled": False,
        "actions": [
            {"s3": {"roleArn": role, "bucketName": site.bucket, "key": "hot/${topic()}/${timestamp()}"}},
            {"sns": {"roleArn": role, "targetArn": site.topic, "messageFormat": "RAW"}},
            {"http": {"url": "https://partner.example.com/alerts", "headers": [header]}},
        ],
        "errorAction": {"cloudwatchLogs": {"roleArn": role, "logGroupName": estate.log_group("/iot/errors")}},
    }
    name = estate.record("aws_iot_topic_rule", "overheating", "overheating")
    estate.aws("iot").create_topic_rule(ruleName=name, topicRulePayload=payload)
