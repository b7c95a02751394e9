"""Resolver forwards the office's domain and answers its queries. A public zone logs its own."""

from lab.estates.network.vpcs import FAR, Sites
from lab.estates.seed import Estate, Network, pairs

RESOLVER = "aws_route53_resolver"


def build(estate: Estate, sites: Sites) -> None:
    group = estate.security_group("resolver", sites.hub.vpc)
    _endpoint(estate, "from-office", "INBOUND", sites.hub, group, 53)
    _forwarding(estate, _endpoint(estate, "to-office", "OUTBOUND", sites.hub, group, 54), sites)
    _checks(estate, sites.prod.vpc)
    _public_zone(estate)


def _endpoint(estate: Estate, name: str, direction: str, hub: Network, group: str, host: int) -> str:
    created = estate.aws("route53resolver").create_resolver_endpoint(
        CreatorRequestId=name,
        Name=name,
        Direction=direction,
        SecurityGroupIds=[group],
        IpAddresses=[{"SubnetId": subnet, "Ip": f"10.20.{n}.{host}"} for n, subnet in enumerate(hub.subnets)],
    )
    return estate.record(f"{RESOLVER}_endpoint", name, created["ResolverEndpoint"]["Id"])


def _forwarding(estate: Estate, endpoint: str, sites: Sites) -> None:
    resolver = estate.aws("route53resolver")
    created = resolver.create_resolver_rule(
        CreatorRequestId="office",
        Name="office",
        RuleType="FORWARD",
        DomainName="office.example",
        ResolverEndpointId=endpoint,
        TargetIps=[{"Ip": "192.168.0.10", "Port": 5353}],
        Tags=pairs({"Team": "it"}),
    )
    rule = estate.record(f"{RESOLVER}_rule", "office", created["ResolverRule"]["Id"])
    for name, network in (("prod", sites.prod), ("dev", sites.dev)):
        created = resolver.associate_resolver_rule(ResolverRuleId=rule, VPCId=network.vpc, Name=f"office-{name}")
        estate.record(f"{RESOLVER}_rule_association", name, created["ResolverRuleAssociation"]["Id"])


def _checks(estate: Estate, vpc: str) -> None:
    resolver = estate.aws("route53resolver")
    created = resolver.create_resolver_query_log_config(
        CreatorRequestId="lookups", Name="lookups", DestinationArn=estate.log_group_arn("lookups")
    )
    config = estate.record(f"{RESOLVER}_query_log_config", "lookups", created["ResolverQueryLogConfig"]["Id"])
    created = resolver.associate_resolver_query_log_config(ResolverQueryLogConfigId=config, ResourceId=vpc)
    estate.record(
        f"{RESOLVER}_query_log_config_association", "prod", created["ResolverQueryLogConfigAssociation"]["Id"]
    )
    created = resolver.update_resolver_dnssec_config(ResourceId=vpc, Validation="ENABLE")
    estate.record(f"{RESOLVER}_dnssec_config", "prod", created["ResolverDNSSECConfig"]["Id"])


def _public_zone(estate: Estate) -> None:
    route53 = estate.aws("route53")
    created = route53.create_reusable_delegation_set(CallerReference="white-label")
    servers = estate.record("aws_route53_delegation_set", "main", created["DelegationSet"]["Id"].rpartition("/")[2])
    zone = estate.zone("corp", "corp.example", DelegationSetId=servers, HostedZoneConfig={"Comment": "Public"})
    group = estate.log_group_arn("/aws/route53/corp.example", FAR)
    created = route53.create_query_logging_config(HostedZoneId=zone, CloudWatchLogsLogGroupArn=f"{group}:*")
    estate.record("aws_route53_query_log", "corp", created["QueryLoggingConfig"]["Id"])
