"""What is particular to a hub-and-spoke network: orderings, the two sides of a peering, and rules that nest."""

from lab.judges.stacks import load, walk

GATEWAY = "aws_ec2_transit_gateway"


def test_a_route_to_a_transit_gateway_waits_for_its_own_vpcs_attachment(network):
    before = network.waits_for("aws_route_table", "dev-private")
    attachments = {address for address in before if address.startswith(f"{GATEWAY}_vpc_attachment.")}
    assert attachments == {network.address(f"{GATEWAY}_vpc_attachment", "dev")}


def test_a_table_without_such_a_route_waits_for_nothing(network):
    assert "depends_on" not in network.resource("aws_route_table", "prod-replication").text


def test_a_templates_route_to_a_transit_gateway_waits_too(network):
    attachment = network.declared(f"{GATEWAY}_vpc_attachment", "dev")
    resources = load(network.stacks.paths[attachment.stack])["Resources"].values()
    routes = [own for own in resources if own["Type"] == "AWS::EC2::Route"]
    assert attachment.name in [route.get("DependsOn") for route in routes]


def test_a_peering_of_gateways_is_used_only_once_it_is_accepted(network):
    accepter = network.address(f"{GATEWAY}_peering_attachment_accepter", "recovery")
    for kind, name in (
        ("route", "shared-recovery"),
        ("route", "recovery-home"),
        ("route_table_association", "recovery"),
    ):
        assert accepter in network.waits_for(f"{GATEWAY}_{kind}", name)


def test_each_side_of_a_peering_routes_through_its_own_resource(network):
    for table, kind in (("prod", "aws_vpc_peering_connection"), ("recovery", "aws_vpc_peering_connection_accepter")):
        side = network.address(kind, "replication")
        assert f"{side}.id" in network.resource("aws_route_table", f"{table}-replication").text


def test_a_default_transit_table_is_skipped_and_its_routes_are_not(network):
    (note,) = network.run.notes("skipped", network.estate.left_out["default transit table"])
    assert "default route table" in note["reason"]
    gateway = network.address(GATEWAY, "recovery")
    assert f"{gateway}.association_default_route_table_id" in network.resource(f"{GATEWAY}_route", "recovery-home").text


def test_the_attachment_owns_its_place_in_a_default_table(network):
    attachment = network.estate.id(f"{GATEWAY}_vpc_attachment", "recovery")
    for kind in ("association", "propagation"):
        assert not [own for own in network.run.proven(f"{GATEWAY}_route_table_{kind}") if attachment in own]


def test_a_vpns_attachment_is_reached_through_the_vpn(network):
    vpn = network.address("aws_vpn_connection", "office")
    assert (
        f"{vpn}.transit_gateway_attachment_id" in network.resource(f"{GATEWAY}_route_table_association", "office").text
    )


def test_a_transit_route_has_either_a_target_or_a_black_hole(network):
    apart, onward = (
        network.declared(f"{GATEWAY}_route", name).properties for name in ("spokes-apart", "spokes-default")
    )
    assert (apart["Blackhole"], "TransitGatewayAttachmentId" in apart) == (True, False)
    assert ("Blackhole" in onward, "TransitGatewayAttachmentId" in onward) == (False, True)


def test_only_chosen_dhcp_options_are_imported(network):
    (note,) = network.run.notes("skipped", network.estate.left_out["default DHCP options"])
    assert note["reason"] == "the region's default DHCP option set"
    assert network.run.proven("aws_vpc_dhcp_options_association") == [network.estate.id("aws_vpc", "hub")]


def test_a_flow_log_writes_only_a_format_of_its_own(network):
    assert "log_format" not in network.resource("aws_flow_log", "hub").expressions
    assert network.resource("aws_flow_log", "prod").written("log_format") == "${srcaddr} ${dstaddr} ${bytes}"
    assert network.declared("aws_flow_log", "prod").properties["ResourceType"] == "Subnet"


def test_an_endpoint_refers_to_the_service_behind_it(network):
    service = network.address("aws_vpc_endpoint_service", "ledger")
    assert f"{service}.service_name" in network.resource("aws_vpc_endpoint", "ledger").text


def test_a_web_acl_for_cloudfront_is_in_us_east_1(network):
    acl = network.resource("aws_wafv2_web_acl", "edge")
    assert (acl.written("scope"), acl.written("region")) == ("CLOUDFRONT", "us-east-1")
    assert f"{network.address('aws_wafv2_ip_set', 'banned')}.arn" in acl.text


def test_a_header_that_proves_the_origin_is_a_secret_and_a_path_is_not(network):
    assert "= var." in network.resource("aws_wafv2_web_acl", "portal").text
    assert '"/admin"' in network.resource("aws_wafv2_rule_group", "house").text
    assert "Ref" in dict(walk(network.declared("aws_wafv2_web_acl", "portal").properties))["SearchString"]


def test_a_nested_statement_keeps_its_text_and_its_empty_choices(network):
    admin = network.declared("aws_wafv2_rule_group", "house").properties["Rules"][0]
    match = admin["Statement"]["AndStatement"]["Statements"][0]["ByteMatchStatement"]
    assert (match["SearchString"], match["FieldToMatch"], admin["Action"]) == ("/admin", {"UriPath": {}}, {"Block": {}})
