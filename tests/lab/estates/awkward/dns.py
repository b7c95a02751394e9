"""Records that share a name, a wildcard, and a TXT value in two parts."""

from typing import Any

from lab.estates.seed import Estate, Network


def build(estate: Estate, main: Network) -> None:
    public = _zone(estate, "public", HostedZoneConfig={"Comment": "Public"})
    private = _zone(
        estate,
        "private",
        HostedZoneConfig={"Comment": "", "PrivateZone": True},
        VPC={"VPCRegion": estate.region, "VPCId": main.vpc},
    )
    _record(estate, "wildcard", public, "*.example.com", "A", "192.0.2.1")
    _record(estate, "live", public, "www.example.com", "A", "192.0.2.2", SetIdentifier="live", Weight=100)
    _record(estate, "drained", public, "www.example.com", "A", "192.0.2.3", SetIdentifier="drained", Weight=0)
    _record(estate, "inside", private, "www.example.com", "A", "10.40.0.10")
    _record(estate, "split", public, "example.com", "TXT", '"part1" "part2"')


def _zone(estate: Estate, name: str, **options: Any) -> str:
    created = estate.aws("route53").create_hosted_zone(Name="example.com", CallerReference=name, **options)
    return estate.record("aws_route53_zone", name, created["HostedZone"]["Id"].rpartition("/")[2])


def _record(estate: Estate, name: str, zone: str, domain: str, kind: str, value: str, **routing: Any) -> None:
    record = {"Name": domain, "Type": kind, "TTL": 300, "ResourceRecords": [{"Value": value}], **routing}
    estate.aws("route53").change_resource_record_sets(
        HostedZoneId=zone, ChangeBatch={"Changes": [{"Action": "CREATE", "ResourceRecordSet": record}]}
    )
    set_identifier = f"_{routing['SetIdentifier']}" if routing else ""
    estate.record("aws_route53_record", name, f"{zone}_{domain}_{kind}{set_identifier}")
