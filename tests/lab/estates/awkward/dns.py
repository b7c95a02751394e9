"""Records that share a name, a wildcard, and a TXT value in two parts."""

from typing import Any

from lab.estates.seed import Estate, Network


def build(estate: Estate, main: Network) -> None:
    public = estate.zone("public", "example.com", HostedZoneConfig={"Comment": "Public"})
    vpc = {"VPCRegion": estate.region, "VPCId": main.vpc}
    private = estate.zone("private", "example.com", HostedZoneConfig={"Comment": "", "PrivateZone": True}, VPC=vpc)
    _record(estate, "wildcard", public, "*.example.com", "A", "192.0.2.1")
    _record(estate, "live", public, "www.example.com", "A", "192.0.2.2", SetIdentifier="live", Weight=100)
    _record(estate, "drained", public, "www.example.com", "A", "192.0.2.3", SetIdentifier="drained", Weight=0)
    _record(estate, "inside", private, "www.example.com", "A", "10.40.0.10")
    _record(estate, "split", public, "example.com", "TXT", '"part1" "part2"')


def _record(estate: Estate, name: str, zone: str, domain: str, kind: str, value: str, **routing: Any) -> None:
    record = {"Name": domain, "Type": kind, "TTL": 300, "ResourceRecords": [{"Value": value}], **routing}
    estate.add_records(zone, record)
    set_identifier = f"_{routing['SetIdentifier']}" if routing else ""
    estate.record("aws_route53_record", name, f"{zone}_{domain}_{kind}{set_identifier}")
