"""Route 53's own spellings, and records that share a name."""


def test_wildcard_is_an_asterisk(awkward):
    record = awkward.resource("aws_route53_record", "wildcard")
    assert record.import_id.endswith("_*.example.com_A")
    assert '"*' in record.text
    assert "052" not in record.text
    assert "wildcard" in record.label


def test_weighted_records_keep_their_identifier_and_even_a_zero_weight(awkward):
    for name, weight in (("live", 100), ("drained", 0)):
        record = awkward.resource("aws_route53_record", name)
        assert record.import_id.endswith(f"_A_{name}")
        assert record.written("set_identifier") == name
        assert record.written("weighted_routing_policy") == [{"weight": weight}]


def test_record_refers_to_its_own_zone_of_two_with_one_name(awkward):
    for record, zone in (("live", "public"), ("inside", "private")):
        zone_id = awkward.resource("aws_route53_record", record).references("zone_id")
        assert awkward.address("aws_route53_zone", zone) in zone_id


def test_txt_value_loses_its_outer_quotes_and_keeps_its_split(awkward):
    assert awkward.resource("aws_route53_record", "split").written("records") == ['part1" "part2']


def test_apex_name_server_records_are_left_to_the_zone(awkward):
    records = [change["change"]["after"] for change in awkward.plan.changes if change["type"] == "aws_route53_record"]
    assert {record["type"] for record in records} == {"A", "TXT"}
