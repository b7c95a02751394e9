"""Types without an entry. moto has none that the provider lists, so the gateway answers for AWS."""

import json
from datetime import UTC, datetime

import pytest

from lab.estates.seed import Estate
from lab.gateway import rules
from lab.judges import files
from lab.judges.plan import Plan
from lab.judges.stacks import Stacks
from lab.product import CLOUDFORMATION, PARTIAL, PROVIDER_5, import_estate, unclick

TABLE = "aws_cleanrooms_configured_table"
TABLE_ID = "1234abcd-12ab-34cd-56ef-1234567890ab"


@pytest.fixture(scope="module")
def estate(lab):
    estate = Estate(lab.account("long-tail"))
    _, queue = estate.queue("orders")
    gateway, place = estate.account.gateway, f"{estate.region}:{estate.account.id}"
    made = datetime(2024, 1, 1, tzinfo=UTC)
    table = {
        "id": estate.record(TABLE, "orders", TABLE_ID),
        "arn": f"arn:aws:cleanrooms:{place}:configuredtable/{TABLE_ID}",
        "name": "shared-orders",
        "createTime": made,
        "updateTime": made,
        "analysisRuleTypes": [],
        "analysisMethod": "DIRECT_QUERY",
    }
    details = {"allowedColumns": ["total"], "tableReference": {"glue": {"databaseName": "shop", "tableName": "orders"}}}
    gateway.on("cleanrooms:ListConfiguredTables", rules.canned(lambda _: {"configuredTableSummaries": [table]}))
    gateway.on("cleanrooms:GetConfiguredTable", rules.canned(lambda _: {"configuredTable": table | details}))
    gateway.on("cleanrooms:ListTagsForResource", rules.canned(lambda _: {"tags": {"Feeds": queue}}))

    fences = f"arn:aws:geo:{place}:geofence-collection/depots"
    models = {
        ("AWS::Location::GeofenceCollection", "depots"): {
            "CollectionName": "depots",
            "Arn": fences,
            "CreateTime": "2024-01-01T00:00:00Z",
            "Description": "Where ${vans} stop",
            "Tags": [{"Key": "Feeds", "Value": queue}],
        },
        ("AWS::Location::TrackerConsumer", f"vans|{fences}"): {"TrackerName": "vans", "ConsumerArn": fences},
        ("AWS::EC2::CarrierGateway", "cagw-0123456789abcdef0"): {"VpcId": "vpc-0123456789abcdef0"},
    }

    def listing(call):
        return {"ResourceDescriptions": [{"Identifier": id} for ty, id in models if ty == call.params["TypeName"]]}

    def model(call):
        found = models[call.params["TypeName"], call.params["Identifier"]]
        return {"ResourceDescription": {"Properties": json.dumps(found)}}

    gateway.on("cloudcontrolapi:ListResources", rules.canned(listing))
    gateway.on("cloudcontrolapi:GetResource", rules.canned(model))
    return estate


@pytest.fixture(scope="module")
def terraform(estate):
    return import_estate(estate, estate.account.work / "generated", "--long-tail")


@pytest.fixture(scope="module")
def stacks(estate):
    return import_estate(estate, estate.account.work / "stacks", "--long-tail", "--max-rate", "off", *CLOUDFORMATION)


def test_what_the_provider_lists_is_proven_and_linked(estate, terraform):
    assert terraform.status == 0, terraform.stderr
    plan = Plan(estate.account, terraform.out)
    assert plan.faults(estate.manifest) == []
    assert "aws_sqs_queue.orders.arn" in files.block(terraform.out, "resource", TABLE, "shared_orders")
    assert [note["type"] for note in terraform.notes("uncovered", "without an entry")] == [TABLE]


def test_neither_format_writes(terraform, stacks):
    assert [call.name for call in terraform.calls + stacks.calls if call.writes] == []


def test_what_cloud_control_lists_is_linked_and_ready_to_import(estate, stacks):
    assert stacks.status == 0, stacks.stderr
    written = Stacks(estate.account, stacks.out)
    assert (written.unjustified(), written.import_faults(), written.unplaced()) == ([], [], [])
    by_type = {own.body["Type"]: own for own in written.resources}
    fences, consumer = (by_type[f"AWS::Location::{name}"] for name in ("GeofenceCollection", "TrackerConsumer"))
    assert written.target(consumer.stack, consumer.properties["ConsumerArn"]) == (fences, "Arn")
    assert written.target(fences.stack, fences.properties["Tags"][0]["Value"]) == (by_type["AWS::SQS::Queue"], "Arn")
    assert fences.properties["Description"] == "Where ${vans} stop"


def test_type_of_a_covered_service_is_imported_only_when_named(estate, stacks, out):
    assert stacks.notes("skipped", "--resources AWS::EC2::CarrierGateway imports it")
    run = import_estate(estate, out, "--long-tail", "--resources", "AWS::EC2::CarrierGateway", *CLOUDFORMATION)
    assert [own["id"] for own in run.report["resources"]] == ["cagw-0123456789abcdef0"]


def test_snapshot_generates_the_same_without_the_flag(estate, terraform, stacks, tmp_path):
    types = f"sqs,{TABLE},AWS::Location::*"
    options = ("--regions", estate.region, "--long-tail", "--resources", types)
    scan = unclick(estate.account, "scan", "aws", *options, out=tmp_path / "scan.json").succeeded()
    code = unclick(estate.account, "generate", scan.out, out=tmp_path / "code")
    assert files.code(code.out) == files.code(terraform.out)
    templates = unclick(estate.account, "generate", scan.out, *CLOUDFORMATION, out=tmp_path / "stacks")
    assert Stacks(estate.account, templates.out).templates == Stacks(estate.account, stacks.out).templates


@pytest.mark.parametrize(
    ("calls", "options"),
    [("cleanrooms:List*", (TABLE,)), ("cloudcontrolapi:List*", ("AWS::Location::Tracker", *CLOUDFORMATION))],
)
def test_denied_listing_is_a_problem(estate, out, calls, options):
    with estate.account.gateway.during(calls, rules.denied):
        run = import_estate(estate, out, "--long-tail", "--resources", *options).ended_with(PARTIAL)
    assert [(own["kind"], own["type"]) for own in run.report["problems"]] == [("denied", options[0])]


def test_provider_5_says_that_it_cannot_list(estate, out):
    run = import_estate(estate, out, "--long-tail", "--resources", "sqs", env=PROVIDER_5)
    assert run.status == 0, run.stderr
    assert "has no list resources" in run.stderr
