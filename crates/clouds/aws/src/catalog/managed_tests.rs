//! The real catalogue's matching, on small states and snapshots.

use serde_json::{Value as Json, json};
use unclick_model::{
    Body, Expr, Finding, Format, Key, Kind, Managed, ProviderBuild, Resource, Snapshot, Stored, Value,
};
use unclick_scan::Claims as _;

use crate::{Catalog, Claims};

const ACCOUNT: &str = "111122223333";
const REGION: &str = "eu-west-1";
const POLICY: &str = "arn:aws:iam::aws:policy/ReadOnlyAccess";

static CATALOG: std::sync::LazyLock<Catalog> = std::sync::LazyLock::new(|| Catalog::embedded().unwrap());

fn object(address: &str, attributes: Json) -> Managed {
    let address = address.parse().unwrap();
    Managed { address, provider: String::new(), attributes, written: None, source: "old.tfstate".into() }
}

fn writing(arguments: &[&str], object: Managed) -> Managed {
    Managed { written: Some(arguments.iter().map(|name| (*name).to_owned()).collect()), ..object }
}

fn key(ty: &str, id: &str) -> Key {
    let region = (!CATALOG.is_global(&CATALOG.entries[ty])).then(|| REGION.to_owned());
    Key { ty: ty.into(), region, id: id.into() }
}

fn expr(json: Json) -> Expr {
    Expr::from(&Value::from(json))
}

fn body(json: Json) -> Stored<Body> {
    let Expr::Map(members) = expr(json) else { panic!("no object") };
    Stored::new(&members).unwrap()
}

fn live(ty: &str, id: &str, reply: Json) -> Resource {
    let bare = Resource::new(key(ty, id), &Body::new(), &Expr::Null).unwrap();
    Resource { reply: Some(Stored::new(&expr(reply)).unwrap()), ..bare }
}

fn bare(ty: &str, id: &str) -> Resource {
    live(ty, id, json!({}))
}

fn under(ty: &str, id: &str, child: Resource) -> Resource {
    Resource { parent: Some(key(ty, id)), ..child }
}

fn snapshot(resources: Vec<Resource>) -> Snapshot {
    Snapshot { resources, ..Snapshot::new(ACCOUNT, "aws", vec![REGION.into()], ProviderBuild::default()) }
}

/// Also checks that a second pass changes nothing, since `import` makes one after the scan's.
fn left_out(objects: &[Managed], mut snapshot: Snapshot, format: Format) -> Snapshot {
    let claims = Claims::new(&CATALOG, objects);
    claims.leave_out(&mut snapshot, format).unwrap();
    let once = serde_json::to_string(&snapshot).unwrap();
    claims.leave_out(&mut snapshot, format).unwrap();
    assert_eq!(serde_json::to_string(&snapshot).unwrap(), once);
    snapshot
}

fn rest(objects: &[Managed], resources: Vec<Resource>) -> Snapshot {
    left_out(objects, snapshot(resources), Format::Terraform)
}

fn ids(snapshot: &Snapshot) -> Vec<&str> {
    snapshot.resources.iter().map(|resource| resource.key.id.as_str()).collect()
}

fn noted(snapshot: &Snapshot, kind: Kind) -> Vec<&str> {
    snapshot
        .findings
        .iter()
        .filter(|finding| finding.kind == kind)
        .filter_map(|finding| finding.id.as_deref())
        .collect()
}

fn reason<'s>(snapshot: &'s Snapshot, id: &str) -> &'s str {
    &snapshot.findings.iter().find(|finding| finding.id.as_deref() == Some(id)).unwrap().reason
}

fn log_group(account: &str, region: &str) -> Managed {
    let arn = format!("arn:aws:logs:{region}:{account}:log-group:app");
    object("module.logs.aws_cloudwatch_log_group.app", json!({"id": "app", "arn": arn}))
}

#[test]
fn a_managed_resource_is_left_out_with_its_address_and_source() {
    let groups = ["app", "other"].map(|name| bare("aws_cloudwatch_log_group", name));
    let found = rest(&[log_group(ACCOUNT, REGION)], groups.into());
    assert_eq!((ids(&found), noted(&found, Kind::Managed)), (vec!["other"], vec!["app"]));
    assert_eq!(reason(&found, "app"), "old.tfstate holds it as module.logs.aws_cloudwatch_log_group.app");
    assert!(found.narrowed);
}

#[test]
fn a_namesake_in_another_account_or_region_is_no_match() {
    for elsewhere in [log_group("999988887777", REGION), log_group(ACCOUNT, "us-east-1")] {
        // This one has no ARN, and is where the others of its provider are.
        let permission =
            object("aws_lambda_permission.p", json!({"id": "s", "function_name": "f", "statement_id": "s"}));
        let resources = vec![bare("aws_cloudwatch_log_group", "app"), bare("aws_lambda_permission", "f/s")];
        assert_eq!(ids(&rest(&[elsewhere, permission], resources)), ["app", "f/s"]);
    }
}

#[test]
fn a_borrowed_arn_shows_no_account() {
    let arn = "arn:aws:sqs:us-east-1:999988887777:inbox";
    let target =
        object("aws_cloudwatch_event_target.t", json!({"id": "r-t", "rule": "r", "target_id": "t", "arn": arn}));
    let objects = [target, log_group(ACCOUNT, REGION), object("random_id.x", json!({"id": "x", "arn": arn}))];
    assert_eq!(Claims::new(&CATALOG, &objects).accounts(), [ACCOUNT.to_owned()].into());
    assert!(ids(&rest(&objects, vec![bare("aws_cloudwatch_event_target", "default/r/t")])).is_empty());
}

#[test]
fn import_ids_are_built_from_attributes_or_taken_from_import_blocks() {
    let arn = |service: &str, rest: &str| format!("arn:aws:{service}:{REGION}:{ACCOUNT}:{rest}");
    let attachment = format!("app/{POLICY}");
    let cases = [
        ("aws_iam_role_policy_attachment", attachment.as_str(), json!({"role": "app", "policy_arn": POLICY})),
        ("aws_ecs_service", "main/web", json!({"cluster": arn("ecs", "cluster/main"), "name": "web"})),
        ("aws_lambda_permission", "f/s", json!({"function_name": arn("lambda", "function:f"), "statement_id": "s"})),
        (
            "aws_route53_record",
            "Z1_*.a.test_A_blue",
            json!({"zone_id": "Z1", "fqdn": "\\052.a.test", "type": "A", "set_identifier": "blue"}),
        ),
        ("aws_route_table_association", "subnet-1/rtb-1", json!({"subnet_id": "subnet-1", "route_table_id": "rtb-1"})),
        (
            "aws_cloudwatch_event_rule",
            "shop/nightly",
            json!({"event_bus_name": arn("events", "event-bus/shop"), "name": "nightly"}),
        ),
        ("aws_db_instance", "orders", json!({"identifier": "orders"})),
        (
            "aws_route",
            "rtb-1_::/0",
            json!({"route_table_id": "rtb-1", "destination_cidr_block": "", "destination_ipv6_cidr_block": "::/0"}),
        ),
    ];
    for (ty, id, mut attributes) in cases {
        attributes["id"] = "opaque".into();
        attributes["region"] = REGION.into();
        for attributes in [attributes, json!({"id": format!("{id}@{REGION}")})] {
            let objects = [object(&format!("{ty}.x"), attributes)];
            assert_eq!(Claims::new(&CATALOG, &objects).key_of(0, ACCOUNT), Some(key(ty, id)));
            assert_eq!(ids(&rest(&objects, vec![bare(ty, id), bare(ty, "other")])), ["other"], "{ty}");
        }
    }
}

#[test]
fn only_an_object_of_the_same_type_holds_a_resource() {
    let arn = format!("arn:aws:elasticloadbalancing:{REGION}:{ACCOUNT}:loadbalancer/app/web/1");
    let objects = [
        object("aws_route_table.main", json!({"id": "rtb-1"})),
        object("aws_alb.web", json!({"id": arn, "arn": arn})),
        object("aws_iam_policy_attachment.all", json!({"id": "all", "policy_arn": POLICY, "roles": ["app"]})),
    ];
    let resources = vec![
        live("aws_default_route_table", "vpc-1", json!({"RouteTableId": "rtb-1"})),
        bare("aws_lb", &arn),
        bare("aws_iam_role_policy_attachment", &format!("app/{POLICY}")),
    ];
    let claims = Claims::new(&CATALOG, &objects);
    let held = claims.held(&snapshot(resources.clone())).unwrap();
    assert_eq!(held.into_iter().map(|held| (held.key, held.object)).collect::<Vec<_>>(), [(key("aws_lb", &arn), 1)]);
    assert!(ids(&rest(&objects, resources)).is_empty());
    assert_eq!([1, 2, 3].map(|at| claims.key_of(at, ACCOUNT)), [Some(key("aws_lb", &arn)), None, None]);
    assert_eq!(claims.key_of(1, "999988887777"), None);
}

fn rules() -> Vec<Resource> {
    let rule = |id, protocol: &str, port: i32, (member, peer): (&str, Json)| {
        let reply = json!({"GroupId": "sg-1", "IpProtocol": protocol, "FromPort": port, "ToPort": port, member: peer});
        under("aws_security_group", "sg-1", live("aws_vpc_security_group_ingress_rule", id, reply))
    };
    vec![
        rule("sgr-all", "-1", -1, ("ReferencedGroupInfo", json!({"GroupId": "sg-1"}))),
        rule("sgr-ssh", "tcp", 22, ("CidrIpv4", json!("10.0.0.0/8"))),
        rule("sgr-web", "tcp", 443, ("CidrIpv4", json!("10.0.0.0/8"))),
    ]
}

fn group() -> Managed {
    let web =
        json!({"protocol": "tcp", "from_port": 443, "to_port": 443, "cidr_blocks": ["10.0.0.0/8"], "self": false});
    // As in a version 3 state, where every value is text.
    let all = json!({"protocol": "-1", "from_port": "0", "to_port": "0", "self": "true"});
    object("aws_security_group.web", json!({"id": "sg-1", "ingress": [web, all]}))
}

#[test]
fn no_rule_is_added_to_a_group_that_lists_its_own() {
    let found = rest(&[writing(&["ingress"], group())], rules());
    assert_eq!(noted(&found, Kind::Managed), ["sgr-all", "sgr-web"]);
    assert_eq!(
        reason(&found, "sgr-ssh"),
        "aws_security_group.web in old.tfstate lists these itself: add tcp 22-22 10.0.0.0/8 in sg-1 there by hand, or \
         the next apply removes it"
    );
    assert_eq!(ids(&rest(&[writing(&["egress"], group())], rules())).len(), 3);
}

#[test]
fn a_state_alone_is_taken_to_list_its_rules_and_the_note_says_so() {
    let found = rest(&[group()], rules());
    assert_eq!((ids(&found), noted(&found, Kind::Inline)), (vec![], vec!["sgr-ssh"]));
    assert!(found.findings.iter().all(|finding| finding.reason.contains("does not show what the configuration sets")));
}

#[test]
fn a_rule_with_an_object_of_its_own_shows_that_the_group_lists_none() {
    let ports = json!({"id": "sgrule-1", "security_group_id": "sg-1", "from_port": 443, "to_port": 443});
    let forms = [
        ("aws_security_group_rule.web", json!({"type": "ingress", "protocol": "tcp", "cidr_blocks": ["10.0.0.0/8"]})),
        (
            "aws_vpc_security_group_ingress_rule.web",
            json!({"id": "sgr-web", "ip_protocol": "tcp", "cidr_ipv4": "10.0.0.0/8"}),
        ),
    ];
    for (address, specific) in forms {
        let attributes = [&ports, &specific].into_iter().flat_map(|part| part.as_object().unwrap().clone()).collect();
        assert_eq!(ids(&rest(&[group(), object(address, attributes)], rules())), ["sgr-all", "sgr-ssh"]);
    }
}

#[test]
fn a_template_s_rules_are_matched_by_their_properties() {
    let properties =
        json!({"GroupId": "sg-1", "IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "CidrIp": "10.0.0.0/8"});
    let rule = Resource { reply: None, config: body(properties), ..rules().remove(2) };
    let found = left_out(&[writing(&["ingress"], group())], snapshot(vec![rule]), Format::CloudFormation);
    assert_eq!(noted(&found, Kind::Managed), ["sgr-web"]);
}

fn table() -> Resource {
    let route = |to: &str, gateway: &str| json!({"DestinationCidrBlock": to, "GatewayId": gateway});
    let routes = [route("10.0.0.0/16", "local"), route("0.0.0.0/0", "igw-1"), route("10.9.0.0/16", "vgw-1")];
    let reply = json!({"RouteTableId": "rtb-1", "Routes": routes});
    Resource { config: body(json!({"vpc_id": "vpc-1", "route": []})), ..live("aws_route_table", "rtb-1", reply) }
}

#[test]
fn a_route_that_a_managed_table_lacks_is_named() {
    let managed = || object("aws_route_table.public", json!({"id": "rtb-1", "route": [{"cidr_block": "0.0.0.0/0"}]}));
    let inline = rest(&[writing(&["route"], managed())], vec![table()]);
    assert_eq!(noted(&inline, Kind::Inline), ["rtb-1_10.9.0.0/16"]);
    assert!(noted(&inline, Kind::Inexpressible).is_empty());

    let apart = rest(&[writing(&[], managed())], vec![table(), bare("aws_route", "rtb-1_0.0.0.0/0")]);
    assert_eq!(ids(&apart), ["rtb-1_0.0.0.0/0"]);
    assert_eq!(noted(&apart, Kind::Inexpressible), ["rtb-1_10.9.0.0/16"]);
}

#[test]
fn an_import_block_alone_is_taken_to_list_its_routes() {
    let found = rest(&[object("aws_route_table.public", json!({"id": "rtb-1"}))], vec![table()]);
    assert_eq!(noted(&found, Kind::Managed), ["rtb-1_0.0.0.0/0", "rtb-1_10.9.0.0/16", "rtb-1"]);
}

#[test]
fn an_unmanaged_table_does_not_list_routes_if_one_is_managed() {
    let route =
        object("aws_route.out", json!({"id": "r-1", "route_table_id": "rtb-1", "destination_cidr_block": "0.0.0.0/0"}));
    let found = rest(&[route], vec![table()]);
    assert_eq!(found.resources[0].config.read().unwrap().keys().collect::<Vec<_>>(), ["vpc_id"]);
    assert_eq!(noted(&found, Kind::Inexpressible), ["rtb-1_10.9.0.0/16", "rtb-1"]);
}

#[test]
fn each_direction_of_an_acl_is_judged_by_itself() {
    let entry = |number, egress| json!({"RuleNumber": number, "Egress": egress, "Protocol": "6"});
    let entries = [entry(100, false), entry(110, false), entry(100, true), entry(110, true), entry(32767, true)];
    let acl = live("aws_network_acl", "acl-1", json!({"NetworkAclId": "acl-1", "Entries": entries}));
    let objects = [
        writing(&["ingress"], object("aws_network_acl.main", json!({"id": "acl-1", "ingress": [{"rule_no": 100}]}))),
        object("aws_network_acl_rule.out", json!({"id": "acl-1:100:tcp:true"})),
    ];
    let found = rest(&objects, vec![acl]);
    assert_eq!(noted(&found, Kind::Managed), ["acl-1", "acl-1:100:6:false", "acl-1:100:6:true"]);
    assert_eq!(noted(&found, Kind::Inline), ["acl-1:110:6:false"]);
    assert_eq!(noted(&found, Kind::Inexpressible), ["acl-1:110:6:true"]);
}

#[test]
fn exclusive_forms_admit_no_other_attachment() {
    let attached = |role: &str, policy: &str| {
        under("aws_iam_role", role, bare("aws_iam_role_policy_attachment", &format!("{role}/{policy}")))
    };
    let other = "arn:aws:iam::aws:policy/Other";
    let objects = [
        object("aws_iam_policy_attachment.all", json!({"id": "all", "policy_arn": POLICY, "roles": ["a"]})),
        object("aws_iam_role_policy_attachments_exclusive.c", json!({"role_name": "c", "policy_arns": []})),
    ];
    let found =
        rest(&objects, vec![attached("a", POLICY), attached("b", POLICY), attached("b", other), attached("c", other)]);
    assert_eq!(ids(&found), [format!("b/{other}")]);
    assert_eq!(noted(&found, Kind::Inline), [format!("b/{POLICY}"), format!("c/{other}")]);
}

#[test]
fn a_membership_keeps_only_the_groups_that_nothing_manages() {
    let config = body(json!({"user": "ops", "groups": ["audit", "dev", "ops"]}));
    let membership = Resource { config, ..bare("aws_iam_user_group_membership", "ops/audit/dev/ops") };
    let objects = [
        object("aws_iam_group_membership.ops", json!({"id": "team", "group": "ops", "users": ["ann"]})),
        object("aws_iam_user_group_membership.dev", json!({"id": "terraform-1", "user": "ops", "groups": ["dev"]})),
    ];
    let found = rest(&objects, vec![under("aws_iam_user", "ops", membership)]);
    assert_eq!(ids(&found), ["ops/audit"]);
    assert_eq!(found.resources[0].config.read().unwrap()["groups"], expr(json!(["audit"])));
    assert_eq!((noted(&found, Kind::Managed), noted(&found, Kind::Inline)), (vec!["ops/dev"], vec!["ops/ops"]));
}

#[test]
fn a_bucket_s_settings_are_imported_only_if_it_does_not_write_them() {
    let bucket =
        || object("aws_s3_bucket.logs", json!({"id": "logs", "policy": "", "versioning": [{"enabled": false}]}));
    let kept = |objects: &[Managed]| {
        let settings = ["aws_s3_bucket_policy", "aws_s3_bucket_versioning"];
        let found = rest(objects, settings.map(|ty| under("aws_s3_bucket", "logs", bare(ty, "logs"))).into());
        found.resources.into_iter().map(|resource| resource.key.ty).collect::<Vec<_>>()
    };
    assert_eq!(kept(&[bucket()]), ["aws_s3_bucket_policy"]);
    assert_eq!(kept(&[writing(&["policy"], bucket())]), ["aws_s3_bucket_versioning"]);
    assert_eq!(kept(&[bucket(), object("aws_s3_bucket_acl.logs", json!({"id": "logs,private"}))]).len(), 2);
}

#[test]
fn a_topic_s_default_policy_is_no_sign_of_an_inline_one() {
    let arn = format!("arn:aws:sns:{REGION}:{ACCOUNT}:alerts");
    for (sid, kept) in [("__default_statement_ID", 1), ("Own", 0)] {
        let policy = json!({"Statement": [{"Sid": sid, "Condition": {"StringEquals": {"AWS:SourceOwner": ACCOUNT}}}]});
        let topic = object("aws_sns_topic.alerts", json!({"id": arn, "owner": ACCOUNT, "policy": policy.to_string()}));
        let live = under("aws_sns_topic", &arn, bare("aws_sns_topic_policy", &arn));
        assert_eq!(ids(&rest(&[topic], vec![live])).len(), kept);
    }
}

#[test]
fn an_argument_that_another_object_manages_is_left_out() {
    let objects = [object("aws_kms_key_policy.main", json!({"id": "k-1", "policy": "{}"}))];
    let key = Resource { config: body(json!({"description": "main", "policy": "{}"})), ..bare("aws_kms_key", "k-1") };
    let found = rest(&objects, vec![key.clone()]);
    assert_eq!(found.resources[0].config.read().unwrap().keys().collect::<Vec<_>>(), ["description"]);
    assert_eq!(noted(&left_out(&objects, snapshot(vec![key]), Format::CloudFormation), Kind::Skipped), ["k-1"]);
}

#[test]
fn findings_about_what_is_managed_give_way() {
    let gateway = format!("arn:aws:ec2:{REGION}:{ACCOUNT}:transit-gateway/tgw-0123456789abcdef0");
    let uncovered = |arn: &str| Finding { id: Some(arn.into()), ..Finding::new(Kind::Uncovered, "no type") };
    let denied = |name| Finding::new(Kind::Denied, "denied").about(&key("aws_cloudwatch_log_group", name));
    let findings = vec![denied("app"), denied("other"), uncovered(&gateway), uncovered("arn:aws:mq:::broker")];
    let objects =
        [log_group(ACCOUNT, REGION), object("aws_ec2_transit_gateway.hub", json!({"id": "tgw-1", "arn": gateway}))];
    let found = left_out(&objects, Snapshot { findings, ..snapshot(Vec::new()) }, Format::Terraform);
    let notes = [Kind::Managed, Kind::Denied, Kind::Uncovered].map(|kind| noted(&found, kind));
    assert_eq!(notes, [["app"], ["other"], ["arn:aws:mq:::broker"]]);
    let key = Key { ty: "aws_ec2_transit_gateway".into(), region: Some(REGION.into()), id: "tgw-1".into() };
    assert_eq!(Claims::new(&CATALOG, &objects).key_of(1, ACCOUNT), Some(key));
}
