//! The lint on the real catalogue, and on a sound sample into which one fault at a time is put.

use std::collections::BTreeSet;
use std::net::TcpListener;

use tempfile::TempDir;
use unclick_catalog::unsupported;
use unclick_plugin::{Provider, Search};

use crate::catalog::load::entries_in;
use crate::{Catalog, ServiceFile};

const SAMPLE: &str = r#"
aws_vpc:
  list: {call: ec2:DescribeVpcs, items: Vpcs}
  id: "{VpcId}"
  reads: [ec2:DescribeNetworkAcls]
  marks: {default_vpc: IsDefault && VpcId}
  skip:
    - when: IsDefault
      because: "the default of {_account}"
      lookup: {data: aws_vpc, name: default, arguments: {filter: {name: vpc-id, values: ["{VpcId}"]}}, gives: {id: "{VpcId}"}}
  cloudformation: {settings: [{lacks: it lacks it}]}
  code: {provides: [default_route_table_id], label: ["{tags.Name}"]}

aws_subnet:
  parent: aws_vpc
  part: true
  list:
    call: ec2:DescribeSubnets
    each: [available]
    with: {Filters: [{Name: vpc-id, Values: ["{_parent.VpcId}"]}, {Name: state, Values: ["{_each}"]}]}
    items: "Subnets[?!DefaultForAz]"
  details:
    - {as: Dns, call: ec2:DescribeVpcAttribute, with: {VpcId: "{VpcId}", Attribute: enableDnsSupport}, items: EnableDnsSupport}
  only: "Dns.Value && !(Tags[?Key == 'skip'])"
  id: "{SubnetId}"
  reads: [ec2:DescribeRouteTables]
  skip:
    - {when: "has(_marks.default_vpc, VpcId)", because: "{pick(Tags, 'Key', 'Name').Value} is in {join(' ', map(&Key, Tags))}"}
  cloudformation:
    type: AWS::EC2::Route
    identifier: {CidrBlock: "{CidrBlock}"}
    facts: {enable_dns64: EnableDns64}
    code: {label: ["{GatewayId}"]}
  settings:
    - when: _state.map_public_ip_on_launch
      restated: [availability_zone_id]
      moved: {arguments: [tags], because: They move.}
  code:
    label: ["{_parent}_{cidr_block#-2|availability_zone}"]
    first: [vpc_id]
    links: {vpc_id: _parent.id, tags.Queue: "{*}/{aws_sqs_queue.name}"}
    waits: [{for: aws_sqs_queue, via: [aws_vpc], if: {enable_dns64: true}, because: It waits.}]

aws_sqs_queue:
  list: {call: sqs:ListQueues, items: QueueUrls}
  id: "{_value}"
  reads: [sqs:GetQueueAttributes, sqs:ListQueueTags]
  managed:
    id: "{url}"
    aliases: [aws_sqs_queue_redrive_allow_policy]
    known_as: ["{QueueName || _id}"]
    within: ["{_region}"]
    forms:
      - {type: aws_sqs_queue_redrive_policy, takes: [redrive_policy]}
      - {type: aws_route_table, argument: route, id: "{_each.gateway_id}", all_of: "{owner_id}", unless: [aws_vpc]}
  cloudformation:
    type: AWS::SQS::Queue
    attributes: {QueueName: "{_account}"}
  settings:
    - elsewhere: {policy: aws_iam_role}
  code:
    identifiers: [url]
    lookup: {by: {name: name, tags.Team: tags.Team}, gives: [arn]}
    outputs: [url]

aws_iam_role:
  global: true
  list: {call: iam:ListRoles, items: Roles}
  id: "{RoleName}"
  reads: [iam:ListRolePolicies]
  follows: {aws_sqs_queue: Description}
  cloudformation:
    type: AWS::IAM::Role
    name: RoleName
    details: [{as: Role, call: iam:GetRole, with: {RoleName: "{Arn}"}, items: Role}]
    lift: [Role]
    settings:
      - rename: {PermissionsBoundary.PermissionsBoundaryArn: Policies.PolicyName}
        set: {ManagedPolicyArns: "pairs(entries(Role.Tags, 'Key', 'Value'))[].Value"}
        ignore: [RoleLastUsed.Region]
        keep: [MaxSessionDuration]
    code: {links: {Path: aws_sqs_queue.QueueName}}
  settings:
    - defaults: {inline_policy: {name: none}}
"#;

/// Text of the sample, what replaces it, and a part of the fault that this must cause.
type Mistake = (&'static str, &'static str, &'static str);

const IN_CALLS: &[Mistake] = &[
    ("ec2:DescribeVpcs", "ec2:DescribeVpc", "aws_vpc: list: there is no read operation ec2:DescribeVpc"),
    ("ec2:DescribeVpcs", "ec2:DeleteVpc", "there is no read operation ec2:DeleteVpc"),
    ("{Filters:", "{Filter:", "ec2:DescribeSubnets takes no Filter"),
    ("{Name: state,", "{Key: state,", "Filters takes no Key"),
    (", Attribute: enableDnsSupport", "", "ec2:DescribeVpcAttribute requires Attribute"),
    (r#"["{_each}"]"#, r#""{_each}""#, "Values is a list"),
    ("Attribute: enableDnsSupport", "Attribute: [enableDnsSupport]", "Attribute is no list"),
    ("call: sqs:ListQueues, items: QueueUrls", "items: _account, absent: [Gone]", "need a call"),
    ("{as: Dns, ", "{", "a detail needs `as`"),
    ("  reads: [iam:ListRolePolicies]\n", "", "aws_iam_role: reads: there are none"),
    ("sqs:ListQueueTags", "sqs:TagQueue", "reads: there is no read operation sqs:TagQueue"),
    ("sqs:ListQueueTags", "sqs:GetQueueAttributes", "sqs:GetQueueAttributes is there twice"),
    ("sqs:ListQueueTags", "ec2:GetPasswordData", "ec2:GetPasswordData is withheld"),
    ("    type: AWS::EC2::Route\n", "    type: AWS::EC2::Route\n    only: true\n", "the provider never reads it"),
];

const IN_QUERIES: &[Mistake] = &[
    ("items: Vpcs", "items: Vpc", "list: there is no member Vpc,"),
    ("{SubnetId}", "{SubnetID}", "id: there is no member SubnetID"),
    (r#""{SubnetId}""#, "{SubnetId}", "id: it is no text"),
    ("{SubnetId}", "{Tags}", "`Tags` gives no text"),
    ("{SubnetId}", "{SubnetId[0]}", "what is no list"),
    ("{SubnetId}", "{Tags.Key}", "there is no member Key"),
    ("{SubnetId}", "{_value}", "id: there is no member _value"),
    ("{SubnetId}", "{Dns}", "`Dns` gives no text"),
    ("{_value}", "{_each}", "id: there is no member _each"),
    ("each: [available]", "each_of: {call: ec2:DescribeVpcs, items: Vpz}", "list.each: there is no member Vpz"),
    ("{SubnetId}", "{_state.id}", "id: there is no member _state"),
    ("{SubnetId}", "{has(_marks.default_vpc, VpcId)}", "id: there is no member _marks"),
    ("    each: [available]\n", "", "list: there is no member _each"),
    ("{RoleName}", "{_parent.RoleName}", "there is no member _parent"),
    ("_parent.VpcId", "_parent.SubnetId", "there is no member SubnetId"),
    ("  part: true\n", "  belongs_to: \"{VpcId}\"\n", "list: there is no member _parent"),
    ("Dns.Value", "Dns.Enabled", "only: there is no member Enabled"),
    (r#"{VpcId: "{VpcId}""#, r#"{VpcId: "{Dns}""#, "details: there is no member Dns"),
    ("?Key == 'skip'", "?Name == 'skip'", "there is no member Name"),
    ("&Key", "&Name", "there is no member Name"),
    ("pick(Tags, 'Key'", "pick(Tags, 'Name'", "there is no member Name"),
    ("_marks.default_vpc", "_marks.main_vpc", "there is no member main_vpc"),
    ("- defaults: {inline", "- when: _marks.default_vpc\n      defaults: {inline", "no member default_vpc"),
    ("of {_account}", "of {_acount}", "skip.because: there is no member _acount"),
    (r#"{id: "{VpcId}"}"#, r#"{id: "{Id}"}"#, "skip.lookup: there is no member Id"),
    ("{name: none}", r#"{name: "{Name}"}"#, "defaults: there is no member Name"),
    ("has(_marks", "holds(_marks", "there is no function holds"),
    ("default_vpc, VpcId)", "default_vpc)", "has takes 2 arguments, not 1"),
    ("Dns.Value", "!Dns.Value", "negate only `a`"),
    ("!(Tags[?Key == 'skip'])", "!Tags[?Key == 'skip']", "negate only `a`"),
    ("!(Tags[?Key == 'skip'])", "!Tags[]", "negate only `a`"),
];

const IN_REFERENCES: &[Mistake] = &[
    ("parent: aws_vpc", "parent: aws_vcp", "parent: there is no entry aws_vcp"),
    ("parent: aws_vpc", "parent: aws_subnet", "go round in a circle"),
    ("  parent: aws_vpc\n", "", "part: it has no parent"),
    ("  parent: aws_vpc\n", "", "code.links: it has no parent"),
    ("  parent: aws_vpc\n", "", "code.label: it has no parent"),
    ("  id: \"{VpcId}\"\n", "  id: \"{VpcId}\"\n  nests: true\n", "nests: it has no parent"),
    ("    first: [vpc_id]", "    names_within: {cidr_block: '\\w+'}", "no regular expression with one group"),
    ("{aws_sqs_queue: D", "{aws_queue: D", "follows: there is no entry aws_queue"),
    ("{aws_sqs_queue: D", "{aws_subnet: D", "aws_subnet is listed under a parent"),
    ("policy: aws_iam_role", "policy: aws_role", "omit: there is no entry aws_role"),
    ("{aws_sqs_queue.name}", "{aws_queue.name}", "code.links: there is no entry aws_queue"),
    ("{aws_sqs_queue.name}", "{aws_sqs_queue}", "is not type.attribute"),
    ("for: aws_sqs_queue", "for: aws_queue", "code.waits: there is no entry aws_queue"),
    ("via: [aws_vpc]", "via: [[aws_vpc, aws_vcp]]", "code.waits: there is no entry aws_vcp"),
    ("aws_iam_role:", "aws_iam_policy_attachment:", "it revokes what others attached"),
];

const IN_ARGUMENTS: &[Mistake] = &[
    ("aws_iam_role:", "aws_iam_rule:", "no resource type named aws_iam_rule"),
    ("  global: true\n", "", "aws_iam_role: global: the provider gives it no region"),
    ("aws_sqs_queue:\n", "aws_sqs_queue:\n  global: true\n", "global: the provider gives it a region"),
    ("[availability_zone_id]", "[zone_id]", "omit: there is no argument zone_id"),
    ("[availability_zone_id]", "[tags.Name]", "there is no argument tags.Name"),
    ("{name: none}", "{title: none}", "there is no argument inline_policy.title"),
    ("arguments: [tags]", "arguments: [arn]", "moved: there is no argument arn"),
    ("{policy: aws", "{delay_seconds: aws", "delay_seconds is not computed"),
    ("_state.map_public_ip_on_launch", "_state.public", "cases.when: there is no member public"),
    ("tags.Queue", "tag.Queue", "code.links: there is no argument tag.Queue"),
    ("tags.Queue", "enable_dns64.Queue", "there is no argument enable_dns64.Queue"),
    ("_parent.id", "_parent.name", "aws_vpc has no single value name"),
    ("aws_sqs_queue.name", "aws_sqs_queue.tags", "aws_sqs_queue has no single value tags"),
    ("|availability_zone}", "|zone}", "code.label: there is no argument zone"),
    ("|availability_zone}", "|owner_id}", "code.label: there is no argument owner_id"),
    ("first: [vpc_id]", "first: [vpc]", "code.first: there is no argument vpc"),
    ("enable_dns64: true", "dns64: true", "code.waits: there is no argument dns64"),
    ("identifiers: [url]", "identifiers: [uri]", "aws_sqs_queue has no single value uri"),
    ("[default_route_table_id]", "[route_table_id]", "aws_vpc has no single value route_table_id"),
    ("data: aws_vpc", "data: aws_vcp", "no data source named aws_vcp"),
    ("data: aws_vpc", "data: aws_kms_alias", "aws_kms_alias requires name"),
    ("{name: vpc-id, values", "{name: vpc-id, value", "there is no argument filter.value"),
    ("gives: {id:", "gives: {vpc_id:", "skip.lookup: aws_vpc has no single value vpc_id"),
    ("aws_sqs_queue:\n", "aws_sqs_queue_policy:\n", "code.lookup: the provider has no data source named"),
    ("by: {name: name,", "by: {url: name,", "code.lookup: data.aws_sqs_queue takes no url"),
    ("by: {name: name,", "by: {", "code.lookup: data.aws_sqs_queue requires name"),
    ("by: {name: name,", "by: {name: title,", "code.lookup: aws_sqs_queue has no single value title"),
    ("tags.Team:", "tags:", "code.lookup: data.aws_sqs_queue takes no tags"),
    ("gives: [arn]", "gives: [policy]", "code.lookup: data.aws_sqs_queue has no single value policy"),
    ("outputs: [url]", "outputs: [tags]", "code.outputs: aws_sqs_queue has no single value tags"),
];

const IN_MANAGED: &[Mistake] = &[
    ("{url}", "{uri}", "managed.id: there is no member uri"),
    ("[aws_sqs_queue_redrive_allow_policy]", "[aws_queue]", "managed.forms: the provider has no resource type"),
    ("[aws_sqs_queue_redrive_allow_policy]", "[aws_subnet]", "managed.forms: aws_subnet has an entry of its own"),
    ("{QueueName ||", "{Title ||", "managed.known_as: there is no member Title"),
    ("{_region}", "{_zone}", "managed.within: there is no member _zone"),
    ("    within:", "    apart: x\n    within:", "managed: `only` and `apart` are for"),
    ("    within:", "    members: {argument: urls, property: Tags}\n    within:", "there is no argument urls"),
    ("    within:", "    members: {argument: tags, property: Urls}\n    within:", "there is no property Urls"),
    ("type: aws_route_table", "type: aws_table", "managed.forms: the provider has no resource type"),
    ("argument: route", "argument: routes", "aws_route_table has no argument routes"),
    ("argument: route", "argument: vpc_id", "aws_route_table compares vpc_id even if it is not set"),
    ("argument: route", "each: route", "`unless` needs `argument`"),
    ("argument: route", "argument: route, whole: true", "`whole` goes only with `id`"),
    ("_each.gateway_id", "_each.gateway", "managed.forms: there is no member gateway"),
    ("{owner_id}", "{owner}", "managed.forms: there is no member owner"),
    ("unless: [aws_vpc]", "unless: [aws_vcp]", "managed.forms: there is no entry aws_vcp"),
    ("takes: [redrive_policy]", "takes: [delay_seconds]", "aws_sqs_queue compares delay_seconds even if"),
];

const IN_PROPERTIES: &[Mistake] = &[
    ("AWS::SQS::Queue", "AWS::SQS::Queu", "cloudformation.type: there is no type"),
    ("{settings: [{lacks: it lacks it}]}", "{}", "aws_vpc: cloudformation: it names no type"),
    ("iam:GetRole,", "iam:GetRoles,", "cloudformation.details: there is no read operation"),
    ("lift: [Role]", "lift: [Roles]", "cloudformation.lift: there is no member Roles"),
    ("lift: [Role]", "inline: true", "cloudformation.in_parent: it is no part"),
    (".PermissionsBoundaryArn:", ".Arn:", "there is no member PermissionsBoundary.Arn"),
    ("Policies.PolicyName", "Policies.Name", "there is no property Policies.Name"),
    ("{ManagedPolicyArns:", "{PolicyArns:", "there is no property PolicyArns"),
    ("'Value'))[].Value", "'Value'))[].Name", "cloudformation: there is no member Name"),
    ("RoleLastUsed.Region", "RoleLastUsed.Zone", "RoleLastUsed.Zone is neither a property nor a member"),
    ("keep: [MaxSessionDuration]", "keep: [RoleLastUsed]", "there is no property RoleLastUsed"),
    ("name: RoleName", "name: Title", "there is no property Title"),
    ("{Path: aws_sqs", "{Paths: aws_sqs", "there is no property Paths"),
    ("aws_sqs_queue.QueueName", "aws_sqs_queue.Arn", "aws_sqs_queue has no attribute Arn"),
    ("{QueueName: \"", "{Name: \"", "aws_sqs_queue: cloudformation.code: there is no property Name"),
    ("{GatewayId}", "{Gateway}", "there is no property Gateway"),
    ("{CidrBlock: \"", "{Block: \"", "an import needs CidrBlock"),
    ("{CidrBlock: \"", "{Block: \"", "an import takes no Block"),
    ("{enable_dns64: EnableDns64}", "{}", "a wait tests enable_dns64"),
];

/// The real general rules, with these entries only.
fn catalog_of(yaml: &str) -> Catalog {
    Catalog::of(entries_in(&[ServiceFile { name: "sample", text: yaml }]).unwrap()).unwrap()
}

fn assert_sound(catalog: &Catalog, provider: Option<&Provider>) {
    let found = catalog.faults(provider).into_iter().collect::<Vec<_>>();
    assert!(found.is_empty(), "{} faults:\n{}", found.len(), found.join("\n"));
}

fn assert_found(found: &BTreeSet<String>, expected: &str) {
    assert!(found.iter().any(|fault| fault.contains(expected)), "expected {expected:?} among {found:#?}");
}

fn assert_caught(mistakes: &[Mistake], provider: Option<&Provider>) {
    assert_sound(&catalog_of(SAMPLE), provider);
    for (sound, wrong, expected) in mistakes {
        assert_eq!(SAMPLE.matches(sound).count(), 1, "{sound:?} must be in the sample once");
        assert_found(&catalog_of(&SAMPLE.replace(sound, wrong)).faults(provider), expected);
    }
}

/// The tested provider. It is asked only for schemas, and any call to AWS would end at the listener.
async fn real_provider() -> (Provider, TcpListener, TempDir) {
    let mirror = std::env::var_os("UNCLICK_TEST_PLUGINS").expect("UNCLICK_TEST_PLUGINS names the provider mirror");
    let (listener, cache) = (TcpListener::bind("127.0.0.1:0").unwrap(), TempDir::new().unwrap());
    let url = format!("http://{}", listener.local_addr().unwrap());
    let env = [
        ("AWS_ACCESS_KEY_ID", "testing"),
        ("AWS_SECRET_ACCESS_KEY", "testing"),
        ("AWS_ENDPOINT_URL", &url),
        ("HTTP_PROXY", &url),
        ("HTTPS_PROXY", &url),
        ("AWS_EC2_METADATA_DISABLED", "true"),
        ("CHECKPOINT_DISABLE", "1"),
    ];
    let env = env.map(|(name, value)| (name.to_owned(), Some(value.to_owned())));
    let search = Search {
        plugin_dir: Some(mirror.into()),
        terraform_dirs: Vec::new(),
        cache_dir: cache.path().into(),
        registry: url,
    };
    let requirement = Catalog::embedded().unwrap().provider();
    let binary = unclick_plugin::find(&requirement, &search).unwrap().unwrap();
    assert_eq!(binary.version, requirement.tested, "the catalogue names another version as tested");
    (Provider::start(&binary, cache.path(), &env).await.unwrap(), listener, cache)
}

#[test]
fn the_catalogue_fits_the_api_models() {
    assert_sound(&Catalog::embedded().unwrap(), None);
}

#[tokio::test]
#[ignore = "needs the test tools"]
async fn the_catalogue_fits_the_provider() {
    let (provider, _listener, _cache) = real_provider().await;
    assert_sound(&Catalog::embedded().unwrap(), Some(&provider));
}

#[test]
fn wrong_calls_are_caught() {
    assert_caught(IN_CALLS, None);
}

#[test]
fn wrong_queries_are_caught() {
    assert_caught(IN_QUERIES, None);
}

#[test]
fn wrong_references_are_caught() {
    assert_caught(IN_REFERENCES, None);
}

#[test]
fn wrong_properties_are_caught() {
    assert_caught(IN_PROPERTIES, None);
}

#[test]
fn wrong_patterns_are_caught() {
    let mut catalog = catalog_of(SAMPLE);
    catalog.common.general.code.assigned_ids = "(".into();
    catalog.common.general.code.ambient[0].within = vec!["arn".into()];
    let found = catalog.faults(None);
    assert_found(&found, "`(` is no regular expression");
    assert_found(&found, "`arn` does not mark the value");
}

#[tokio::test]
#[ignore = "needs the test tools"]
async fn wrong_arguments_are_caught() {
    let (provider, _listener, _cache) = real_provider().await;
    assert_caught(IN_ARGUMENTS, Some(&provider));
    assert_caught(IN_MANAGED, Some(&provider));

    let mut catalog = catalog_of(SAMPLE);
    catalog.common.general.code.ambient[0].attribute = "nothing".into();
    assert_found(&catalog.faults(Some(&provider)), "general.yaml: ambient: there is no");
}

#[tokio::test]
#[ignore = "needs the test tools"]
async fn the_provider_refuses_to_import_what_is_not_written_for_that_reason() {
    let (catalog, (provider, ..)) = (Catalog::embedded().unwrap(), &real_provider().await);
    let claims = catalog
        .not_written
        .iter()
        .filter(|(_, unwritten)| unwritten.reason.contains("cannot") && unwritten.reason.contains("import"));
    let (version, mut checked, mut wrong) = (catalog.provider().tested, 0, Vec::new());
    for (ty, _) in claims {
        let error = provider.import(ty, "any").await.err();
        let is_refused = error.as_ref().is_some_and(|error| unsupported(error, &version, &version).is_some());
        wrong.extend((!is_refused).then(|| format!("{ty}: {error:?}")));
        checked += 1;
    }
    assert!(checked > 20 && wrong.is_empty(), "{wrong:#?}");
}
