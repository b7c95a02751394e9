"""Resources whose import plans clean, and whose next edit, destroy or rebuild would go wrong without care."""

import json

from lab import Json
from lab.account import Account
from lab.estates import balancers
from lab.estates.balancers import ALB_DEFAULTS
from lab.estates.seed import Estate, Network, pairs
from lab.estates.systems import System
from lab.gateway import rules
from lab.gateway.messages import Call

HOOK = "https://alerts:****@hooks.example.com/sns"  # as SNS shows an endpoint that has a password


def repair(account: Account) -> None:
    gateway = account.gateway
    gateway.on("elasticloadbalancing:DescribeListeners", rules.rewritten(_without_client_secrets))
    gateway.on("states:ListStateMachineVersions", rules.canned(lambda _: {"stateMachineVersions": []}))
    gateway.on("states:ListStateMachineAliases", rules.canned(lambda _: {"stateMachineAliases": []}))
    gateway.on("states:ValidateStateMachineDefinition", rules.canned(lambda _: {"result": "OK", "diagnostics": []}))


def fill(estate: Estate) -> None:
    network = estate.network("main", "10.60")
    group = estate.security_group("app", network.vpc)
    everywhere = {"IpProtocol": "icmp", "IpRanges": [{"CidrIp": "10.0.0.0/8"}]}
    estate.admit("any-icmp", group, {**everywhere, "FromPort": -1, "ToPort": -1})
    estate.admit("ping", group, {**everywhere, "FromPort": 8, "ToPort": -1})
    _stores(estate)
    _secrets_in_settings(estate, network)
    _sign_in(estate, network, group)
    _pinned_template(estate, network)
    _service_account_role(estate, network)
    _workflow(estate)


def _stores(estate: Estate) -> None:
    rds = estate.aws("rds")
    login = {"MasterUsername": "app", "MasterUserPassword": "CANARY-database"}
    rds.create_db_instance(
        DBInstanceIdentifier=estate.record("aws_db_instance", "reports", "reports"),
        Engine="postgres",
        EngineVersion="16.3",
        DBInstanceClass="db.t3.micro",
        AllocatedStorage=30,
        MaxAllocatedStorage=100,
        **login,
    )
    cluster = estate.record("aws_rds_cluster", "ledger", "ledger")
    rds.create_db_cluster(DBClusterIdentifier=cluster, Engine="aurora-postgresql", EngineVersion="16.4", **login)
    estate.secret("signing", SecretString="CANARY-vault")


def _secrets_in_settings(estate: Estate, network: Network) -> None:
    variables = {"Variables": {"API_TOKEN": "CANARY-function", "MODE": "live"}}
    estate.function("worker", estate.role("worker", "lambda"), Environment=variables, MemorySize=256)
    script = "#!/bin/sh\nexport DB_PASSWORD=CANARY-script\n"
    estate.instance("bastion", network.subnets[0], UserData=script)
    estate.queue("jobs", tags={"api_key": "CANARY-tag-4f9Xk2Qp7LmZ"})

    sns = estate.aws("sns")
    created = sns.subscribe(TopicArn=estate.topic("alerts"), Protocol="https", Endpoint=HOOK)
    estate.record("aws_sns_topic_subscription", "hook", created["SubscriptionArn"])


def _sign_in(estate: Estate, network: Network, group: str) -> None:
    """A listener that authenticates by OIDC, with a certificate that DNS validates."""
    elb, acm = estate.aws("elbv2"), estate.aws("acm")
    certificate = estate.certificate("wiki", "wiki.example.com", SubjectAlternativeNames=["docs.example.com"])
    zone = estate.zone("example", "example.com", CallerReference="zone")
    for option in acm.describe_certificate(CertificateArn=certificate)["Certificate"]["DomainValidationOptions"]:
        name, value = option["ResourceRecord"]["Name"], option["ResourceRecord"]["Value"]
        estate.add_records(zone, {"Name": name, "Type": "CNAME", "TTL": 60, "ResourceRecords": [{"Value": value}]})
        estate.record("aws_route53_record", option["DomainName"], f"{zone}_{name.rstrip('.')}_CNAME")

    created = elb.create_load_balancer(Name="wiki", Scheme="internal", Subnets=network.subnets, SecurityGroups=[group])
    balancer = estate.record("aws_lb", "wiki", created["LoadBalancers"][0]["LoadBalancerArn"])
    elb.modify_load_balancer_attributes(LoadBalancerArn=balancer, Attributes=pairs(ALB_DEFAULTS))
    endpoints = {f"{name}Endpoint": f"https://id.example.com/{name}" for name in ("Authorization", "Token", "UserInfo")}
    oidc = {"Issuer": "https://id.example.com", "ClientId": "wiki", "SessionTimeout": 3600, **endpoints}
    reply = {"StatusCode": "200", "ContentType": "text/plain", "MessageBody": "Welcome"}
    sign_in = {
        "Type": "authenticate-oidc",
        "Order": 1,
        "AuthenticateOidcConfig": {**oidc, "ClientSecret": "CANARY-oidc"},
    }
    welcome = {"Type": "fixed-response", "Order": 2, "FixedResponseConfig": reply}
    tls = {"SslPolicy": "ELBSecurityPolicy-TLS13-1-2-2021-06", "Certificates": [{"CertificateArn": certificate}]}
    balancers.listener(estate, "https", balancer, 443, "HTTPS", sign_in, welcome, **tls)


def _without_client_secrets(_: Call, reply: Json) -> None:
    """AWS never returns one, and moto does."""
    for listener in reply["Listeners"]:
        for action in listener["DefaultActions"]:
            action.get("AuthenticateOidcConfig", {}).pop("ClientSecret", None)


def _pinned_template(estate: Estate, network: Network) -> None:
    """Its default is version 1, one group uses version 2, and another follows the latest, 3."""
    ec2 = estate.aws("ec2")
    data = {"ImageId": estate.image, "InstanceType": "t3.micro"}
    template = estate.launch_template("web", data)
    for size in ("t3.small", "t3.large"):
        ec2.create_launch_template_version(LaunchTemplateId=template, LaunchTemplateData=data | {"InstanceType": size})
    for name, version in (("pinned", "2"), ("current", "$Latest")):
        estate.aws("autoscaling").create_auto_scaling_group(
            AutoScalingGroupName=estate.record("aws_autoscaling_group", name, name),
            LaunchTemplate={"LaunchTemplateId": template, "Version": version},
            MinSize=0,
            MaxSize=2,
            VPCZoneIdentifier=",".join(network.subnets),
        )


def _service_account_role(estate: Estate, network: Network) -> None:
    """A role that a cluster's service account assumes."""
    cluster = estate.aws("eks").create_cluster(
        name=estate.record("aws_eks_cluster", "apps", "apps"),
        roleArn=estate.role("control-plane", "eks"),
        resourcesVpcConfig={"subnetIds": network.subnets},
    )["cluster"]
    iam, issuer = estate.aws("iam"), cluster["identity"]["oidc"]["issuer"]
    created = iam.create_open_id_connect_provider(
        Url=issuer, ClientIDList=["sts.amazonaws.com"], ThumbprintList=["9" * 40]
    )
    provider = estate.record("aws_iam_openid_connect_provider", "apps", created["OpenIDConnectProviderArn"])
    subject = {f"{issuer.removeprefix('https://')}:sub": "system:serviceaccount:shop:web"}
    trust = {"Effect": "Allow", "Action": "sts:AssumeRoleWithWebIdentity", "Principal": {"Federated": provider}}
    estate.role_trusting("web-pods", trust | {"Condition": {"StringEquals": subject}})


def _workflow(estate: Estate) -> None:
    """Its definition names a table that does not exist."""
    task = {"Type": "Task", "Resource": "arn:aws:states:::dynamodb:getItem", "End": True}
    states = {"Read": task | {"Parameters": {"TableName": "retired", "Key": {"id": {"S": "1"}}}}}
    created = estate.aws("stepfunctions").create_state_machine(
        name="lookup",
        roleArn=estate.role("lookup", "states"),
        definition=json.dumps({"StartAt": "Read", "States": states}),
    )
    estate.record("aws_sfn_state_machine", "lookup", created["stateMachineArn"])


SYSTEM = System(
    fill,
    repair,
    not_rebuilt={
        "aws_db_instance": {"vpc_security_group_ids"},  # the default group
        "aws_sns_topic_subscription": {"endpoint"},  # the emulator shows the password
    },
)
