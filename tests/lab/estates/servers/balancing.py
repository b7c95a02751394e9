"""A classic load balancer, and an application one with a second certificate and registered targets."""

from lab.estates import balancers
from lab.estates.seed import Estate, Network, pairs


def build(estate: Estate, office: Network, group: str, instance: str) -> None:
    _classic(estate, office, group, instance)
    _application(estate, office, group, _target_groups(estate, office, instance))


def _classic(estate: Estate, office: Network, group: str, instance: str) -> None:
    elb = estate.aws("elb")
    name = estate.record("aws_elb", "legacy", "legacy")
    listener = {"Protocol": "HTTP", "LoadBalancerPort": 80, "InstanceProtocol": "HTTP", "InstancePort": 8080}
    elb.create_load_balancer(
        LoadBalancerName=name,
        Listeners=[listener],
        Subnets=office.subnets,
        SecurityGroups=[group],
        Scheme="internal",
        Tags=pairs({"Team": "web"}),
    )
    elb.configure_health_check(
        LoadBalancerName=name,
        HealthCheck={
            "Target": "HTTP:8080/up",
            "Interval": 15,
            "Timeout": 5,
            "UnhealthyThreshold": 2,
            "HealthyThreshold": 3,
        },
    )
    elb.modify_load_balancer_attributes(
        LoadBalancerName=name,
        LoadBalancerAttributes={
            "CrossZoneLoadBalancing": {"Enabled": False},
            "AccessLog": {"Enabled": False},
            "ConnectionDraining": {"Enabled": True, "Timeout": 120},
            "ConnectionSettings": {"IdleTimeout": 90},
            "AdditionalAttributes": pairs({"elb.http.desyncmitigationmode": "defensive"}),
        },
    )
    elb.register_instances_with_load_balancer(LoadBalancerName=name, Instances=[{"InstanceId": instance}])


def _target_groups(estate: Estate, office: Network, instance: str) -> str:
    """Returns the ARN of the group of instances."""
    elb = estate.aws("elbv2")
    files = balancers.http_target_group(estate, "files", office.vpc)
    elb.register_targets(TargetGroupArn=files, Targets=[{"Id": instance, "Port": 8081}])
    estate.record("aws_lb_target_group_attachment", "instance", f"{files},{instance},8081")

    function = estate.function("status", estate.role("status", "lambda"))
    created = elb.create_target_group(Name="status", TargetType="lambda")
    status = estate.record("aws_lb_target_group", "status", created["TargetGroups"][0]["TargetGroupArn"])
    estate.permit("status", function, "elasticloadbalancing", StatementId="balancer", SourceArn=status)
    elb.register_targets(TargetGroupArn=status, Targets=[{"Id": function}])
    estate.record("aws_lb_target_group_attachment", "function", f"{status},{function}")
    return files


def _application(estate: Estate, office: Network, group: str, targets: str) -> None:
    elb = estate.aws("elbv2")
    balancer = balancers.balancer(estate, "intranet", office.subnets, SecurityGroups=[group])

    # AWS makes this interface for the load balancer, and moto does not.
    description = f"ELB {balancer.partition('loadbalancer/')[2]}"
    created = estate.aws("ec2").create_network_interface(SubnetId=office.subnets[0], Description=description)
    estate.left_out["balancer interface"] = created["NetworkInterface"]["NetworkInterfaceId"]

    default, extra = (estate.certificate(name, f"{name}.example.com") for name in ("files", "wiki"))
    forward = {"Type": "forward", "TargetGroupArn": targets, "Order": 1}
    tls = {"SslPolicy": "ELBSecurityPolicy-TLS13-1-2-2021-06", "Certificates": [{"CertificateArn": default}]}
    listener = balancers.listener(estate, "https", balancer, 443, "HTTPS", forward, **tls)
    elb.add_listener_certificates(ListenerArn=listener, Certificates=[{"CertificateArn": extra}])
    estate.record("aws_lb_listener_certificate", "wiki", f"{listener}_{extra}")
