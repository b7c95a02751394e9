//! `unclick policy`. The end-to-end tests show that it allows enough, and these that it allows no more.

use std::collections::BTreeSet;

use serde_json::{Deserializer, Value as Json, json};

use crate::sandbox::{Sandbox, stderr, stdout};

const EVERY_SCAN: [&str; 3] =
    ["cloudformation:ListStackResources", "cloudformation:ListStacks", "sts:GetCallerIdentity"];

struct Printed {
    documents: Vec<Json>,
    said: String,
}

impl Printed {
    fn by(sandbox: &Sandbox, flags: &str) -> Self {
        let words: Vec<&str> = ["policy"].into_iter().chain(flags.split_whitespace()).collect();
        let result = sandbox.run(&words).success();
        let text = stdout(&result);
        assert!(text.is_ascii(), "{text}");
        for document in text.split_inclusive("\n}\n") {
            assert!(document.split_whitespace().map(str::len).sum::<usize>() <= 6144, "{document}");
        }
        let documents = Deserializer::from_str(&text).into_iter().map(Result::unwrap).collect();
        Self { documents, said: stderr(&result) }
    }

    fn statements(&self) -> impl Iterator<Item = &Json> {
        self.documents.iter().flat_map(|document| document["Statement"].as_array().unwrap())
    }

    /// What is allowed on every resource, with no condition.
    fn actions(&self) -> BTreeSet<&str> {
        let plain = self.statements().filter(|statement| is_plain(statement));
        plain
            .flat_map(|statement| statement["Action"].as_array().unwrap())
            .map(|action| action.as_str().unwrap())
            .collect()
    }

    fn restricted(&self) -> Vec<Json> {
        self.statements().filter(|statement| !is_plain(statement)).cloned().collect()
    }
}

fn is_plain(statement: &Json) -> bool {
    statement["Effect"] == "Allow" && statement["Resource"] == "*" && statement["Condition"].is_null()
}

fn policy(flags: &str) -> Printed {
    Printed::by(&Sandbox::new(), flags)
}

/// The actions that `more` adds to `flags`.
fn added(flags: &str, more: &str) -> Vec<String> {
    let (before, after) = (policy(flags), policy(&format!("{flags} {more}")));
    after.actions().difference(&before.actions()).map(|action| (*action).to_owned()).collect()
}

fn decryption(effect: &str, services: &[&str]) -> Json {
    let via: Vec<String> = services.iter().map(|service| format!("{service}.*.amazonaws.com")).collect();
    json!({"Effect": effect, "Action": ["kms:Decrypt"], "Resource": "*", "Condition": {"StringLike": {"kms:ViaService": via}}})
}

#[test]
fn each_document_can_have_a_file_and_none_is_left_from_before() {
    let sandbox = Sandbox::new();
    let whole = Printed::by(&sandbox, "--region eu-west-1");
    assert!(whole.said.contains("--out DIR"), "{}", whole.said);
    sandbox.write("unclick.toml", "out = \"infra\"");
    assert_eq!(Printed::by(&sandbox, "").documents, whole.documents);
    sandbox.run(&["policy", "--out", "policies"]).success();
    let saved: Vec<Json> =
        (1..=whole.documents.len()).map(|at| sandbox.json(&format!("policies/policy-{at}.json"))).collect();
    assert_eq!(saved, whole.documents);
    sandbox.run(&["policy", "--out", "policies", "--resources", "sqs"]).success();
    assert_eq!(std::fs::read_dir(sandbox.path("policies")).unwrap().count(), 1);
}

#[test]
fn a_narrow_selection_gets_exactly_its_calls() {
    let printed = policy("aws --resources sqs --format terraform");
    let [stack_resources, stacks, identity] = EVERY_SCAN;
    let (templates, queues) = (
        ["cloudformation:DescribeStacks", "cloudformation:GetTemplate"],
        ["sqs:GetQueueAttributes", "sqs:ListQueueTags", "sqs:ListQueues"],
    );
    let actions = [&templates[..], &[stack_resources, stacks], &queues, &[identity]].concat();
    let statement = json!({"Effect": "Allow", "Action": actions, "Resource": "*"});
    assert_eq!(printed.documents, [json!({"Version": "2012-10-17", "Statement": [statement]})]);
    assert_eq!(printed.said, "");
}

#[test]
fn each_flag_adds_its_own_calls() {
    let queues = "--resources sqs";
    assert_eq!(added(queues, "--regions eu-west-1,all"), ["ec2:DescribeRegions"]);
    assert_eq!(added(queues, "--tag team=web"), ["tag:GetResources"]);
    assert_eq!(added(queues, "--regions eu-west-1 --filter Name=tags.team --unmanaged absent.tfstate"), [""; 0]);
    // The way from a seed may lead through any type.
    assert!(added(queues, "--exact --from orders").contains(&"iam:GetRole".to_owned()));
    assert!(!added(queues, "--exact --from orders --excludes iam").contains(&"iam:GetRole".to_owned()));
}

#[test]
fn each_format_has_its_own_calls_and_the_default_is_both() {
    let [terraform, templates, both] =
        ["--format terraform", "--format cloudformation", ""].map(|format| policy(&format!("-r lambda {format}")));
    let (terraform, templates) = (terraform.actions(), templates.actions());
    assert!(
        terraform.contains("lambda:ListVersionsByFunction") && !templates.contains("lambda:ListVersionsByFunction")
    );
    assert!(templates.contains("cloudformation:ListExports") && !terraform.contains("cloudformation:ListExports"));
    assert_eq!(both.actions(), &terraform | &templates);
}

#[test]
fn a_type_that_is_only_consulted_is_listed_and_not_read() {
    let (plain, by_tag) = (policy("-r aws_sqs_queue_policy"), policy("-r aws_sqs_queue_policy --tag team"));
    assert!(plain.actions().contains("sqs:ListQueues") && !plain.actions().contains("sqs:ListQueueTags"));
    assert!(by_tag.actions().contains("sqs:ListQueueTags"), "a queue's tags count for its policy");
}

#[test]
fn an_operation_brings_the_actions_that_it_needs_besides_its_own() {
    let functions = policy("--resources aws_lambda_function");
    assert!(functions.actions().contains("lambda:ListTags"));
    assert_eq!(functions.restricted(), [decryption("Allow", &["lambda"])]);
    assert!(policy("--resources aws_efs_mount_target").actions().contains("ec2:DescribeNetworkInterfaceAttribute"));
}

#[test]
fn secrets_can_be_read_only_if_they_would_be_imported() {
    let stores = "--resources ssm,secretsmanager";
    for flags in ["", "--with-secrets --format cloudformation"] {
        let printed = policy(&format!("{stores} {flags}"));
        assert!(!printed.actions().contains("secretsmanager:GetSecretValue"));
        assert_eq!(printed.restricted(), [decryption("Deny", &["ssm"])]);
        assert!(printed.said.contains("denies kms:Decrypt through ssm"), "{}", printed.said);
    }
    assert_eq!(added(stores, "--with-secrets"), ["secretsmanager:GetSecretValue"]);
    let revealing = policy(&format!("{stores} --with-secrets"));
    assert_eq!(revealing.restricted(), [decryption("Allow", &["secretsmanager", "ssm"])]);
    assert_eq!(policy("-r sqs --with-secrets").documents, policy("-r sqs").documents);
}

#[test]
fn the_whole_catalogue_needs_no_write_and_no_data() {
    let printed = policy("--exact");
    assert!(printed.actions().len() > 1000);
    for action in printed.actions() {
        let name = action.split_once(':').unwrap().1;
        assert!(
            ["BatchGet", "Describe", "GET", "Get", "List", "Search", "ValidateStateMachine", "View"]
                .iter()
                .any(|verb| name.starts_with(verb)),
            "{action}"
        );
        assert!(!["GetObject", "GetSecretValue", "GetPasswordData", "GetItem"].contains(&name), "{action}");
    }
    let with_settings = ["codecommit", "glue", "lambda", "pipes", "scheduler", "states"];
    assert_eq!(printed.restricted(), [decryption("Deny", &["appconfig", "ssm"]), decryption("Allow", &with_settings)]);
}

#[test]
fn what_is_too_long_gets_wildcards_or_with_exact_more_documents() {
    let (short, exact) = (policy(""), policy("--exact"));
    assert!(short.documents.len() < exact.documents.len());
    let wildcards: Vec<&str> = short.actions().into_iter().filter(|action| action.contains('*')).collect();
    assert!(short.said.contains(&format!(": {}. --exact", wildcards.join(", "))), "{}", short.said);
    for action in exact.actions() {
        let is_collapsed = wildcards.iter().any(|wildcard| action.starts_with(wildcard.trim_end_matches('*')));
        assert!(!action.contains('*') && is_collapsed != short.actions().contains(action), "{action}");
    }
    assert!(exact.said.contains(&format!("{} documents", exact.documents.len())), "{}", exact.said);
}

#[test]
fn only_the_named_states_can_be_read() {
    let printed = policy("-r sqs --unmanaged s3://one/a*b/${x}/é😀.tfstate s3://two/env?/ s3://all s3://all/");
    assert!(!printed.actions().iter().any(|action| action.starts_with("s3:")));
    let allow = |action, at| json!({"Effect": "Allow", "Action": [action], "Resource": format!("arn:*:s3:::{at}")});
    let mut under_prefix = allow("s3:ListBucket", "two");
    under_prefix["Condition"] = json!({"StringLike": {"s3:prefix": ["env${?}/"]}});
    let expected = [
        decryption("Allow", &["s3"]),
        allow("s3:GetObject", "all/*.tfstate"),
        allow("s3:GetObject", "one/a${*}b/${$}{x}/é😀.tfstate"),
        allow("s3:GetObject", "two/env${?}/*.tfstate"),
        allow("s3:ListBucket", "all"),
        under_prefix,
    ];
    assert_eq!(printed.restricted(), expected);
}

#[test]
fn many_states_spread_over_documents() {
    let urls: Vec<String> = (0..700).map(|number| format!("s3://states/team-{number}/terraform.tfstate")).collect();
    let printed = policy(&format!("-r sqs --unmanaged {}", urls.join(" ")));
    assert_eq!(printed.restricted().len(), urls.len() + 1);
    assert!(printed.said.contains("warning: by default an identity takes only 10"), "{}", printed.said);
}

#[test]
fn the_config_file_counts() {
    let sandbox = Sandbox::new();
    let settings = "resources = ['sqs', 'ssm', 'sns']\nwith_secrets = true\nregions = ['all']\nexact = true\n";
    sandbox.write("unclick.toml", format!("{settings}out = 'infra'\nprofile = 'absent'\n[types.sns]\nexclude = true"));
    let expected = policy("--resources sqs,ssm,sns --with-secrets --regions all");
    assert_eq!(Printed::by(&sandbox, "").documents, expected.documents);
    assert!(
        !Printed::by(&sandbox, "--resources *")
            .actions()
            .iter()
            .any(|action| action.contains("Topic") && action.starts_with("sns:"))
    );
}

#[test]
fn a_mistake_prints_no_policy() {
    let sandbox = Sandbox::new();
    sandbox.assert_refused(&["policy", "--unmanaged", "s3://*/key"], &["is not an S3 URL"]);
    sandbox.assert_refused(&["policy", "--unmanaged", &format!("s3://b/{}", "k".repeat(7000))], &["too long"]);
    sandbox.assert_misused(&["policy", "--resources", "aws_sqs_qeue"], &["did you mean 'aws_sqs_queue'"]);
}

#[test]
fn a_file_gets_one_document_or_none() {
    let sandbox = Sandbox::new();
    let redirected = |flags: &[&str]| {
        let file = std::fs::File::create(sandbox.path("policy.json")).unwrap();
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_unclick"));
        let done = command.arg("policy").args(flags).env_clear().current_dir(sandbox.path("")).stdout(file).output();
        let done = done.unwrap();
        (done.status.code(), String::from_utf8(done.stderr).unwrap())
    };
    assert_eq!(redirected(&["--resources", "vpc"]).0, Some(0));
    assert_eq!(sandbox.json("policy.json")["Version"], "2012-10-17");
    let (status, said) = redirected(&[]);
    assert!(status == Some(2) && said.contains("--out DIR") && sandbox.read("policy.json").is_empty(), "{said}");
}

#[test]
fn only_sync_may_read_the_audit_log() {
    let sandbox = Sandbox::new();
    let [plain, sync] = ["--resources sqs", "--resources sqs --sync"].map(|flags| Printed::by(&sandbox, flags));
    let more = ["cloudformation:GetResource", "cloudformation:ListImports", "cloudtrail:LookupEvents"];
    assert_eq!(sync.actions().symmetric_difference(&plain.actions()).copied().collect::<Vec<_>>(), more);
    assert!(!plain.actions().contains("cloudtrail:LookupEvents"));
}
