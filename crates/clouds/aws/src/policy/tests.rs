//! Packing, at sizes that the catalogue does not reach.

use std::collections::BTreeSet;

use serde_json::Value as Json;
use unclick_model::glob_matches;

use super::pack::pack;
use super::statement::{Effect, Statement};

const LIMIT: usize = 6144;

fn characters(document: &str) -> usize {
    document.chars().filter(|c| !c.is_whitespace()).count()
}

fn actions_in(documents: &[String]) -> Vec<String> {
    let statements =
        |text: &String| serde_json::from_str::<Json>(text).unwrap()["Statement"].as_array().unwrap().clone();
    let actions = |statement: Json| serde_json::from_value::<Vec<String>>(statement["Action"].clone()).unwrap();
    documents.iter().flat_map(statements).flat_map(actions).collect()
}

fn numbered(start: &str, count: usize) -> impl Iterator<Item = String> {
    (0..count).map(move |number| format!("{start}{number:03}"))
}

#[test]
fn a_document_is_filled_to_the_last_character_and_no_further() {
    let restricted = [Statement::new(Effect::Deny, "kms:Decrypt", "*".into()).when_like("key", vec!["value".into()])];
    let packed = |padding: usize| {
        let actions = numbered("sqs:GetSomething", 250).chain([format!("sqs:Get{}", "x".repeat(padding))]).collect();
        pack(&actions, &restricted, false).unwrap().0
    };
    let spare = LIMIT - characters(&packed(0)[0]);
    assert_eq!(packed(spare).iter().map(|document| characters(document)).collect::<Vec<_>>(), [LIMIT]);
    assert_eq!(packed(spare + 1).len(), 2);
}

#[test]
fn only_the_wildcards_that_it_takes_are_used() {
    let actions: BTreeSet<String> = numbered("rds:DescribeThing", 300).chain(numbered("sqs:ListThings", 9)).collect();
    let (documents, wildcards) = pack(&actions, &[], false).unwrap();
    assert_eq!(wildcards, ["rds:Describe*"]);
    assert_eq!(actions_in(&documents), [wildcards, numbered("sqs:ListThings", 9).collect()].concat());

    let (documents, wildcards) = pack(&actions, &[], true).unwrap();
    assert_eq!((documents.len(), wildcards.len()), (2, 0));
    assert_eq!(BTreeSet::from_iter(actions_in(&documents)), actions);
}

#[test]
fn no_wildcard_grants_a_secret_data_or_a_write_by_the_way() {
    for start in
        ["storagegateway:DescribeThing", "s3:ListManyMoreThings", "glue:ListManyMoreThings", "sqs:GetManyMoreThings"]
    {
        let (documents, wildcards) = pack(&numbered(start, 300).collect(), &[], false).unwrap();
        assert_eq!((documents.len(), wildcards), (2, Vec::new()), "{start}");
    }
    let needed_anyway = numbered("appsync:ListManyThings", 300).chain(["appsync:ListApiKeys".into()]).collect();
    assert_eq!(pack(&needed_anyway, &[], false).unwrap().1, ["appsync:List*"]);
}

#[test]
fn six_hundred_types_take_a_few_documents() {
    let of_type = |number: usize| {
        let calls = ["List{}s", "Describe{}", "Get{}Policy", "ListTagsForResource"];
        calls.map(|call| format!("service-{}:{}", number / 6, call.replace("{}", &format!("WidgetGroup{number}"))))
    };
    let actions: BTreeSet<String> = (0..600).flat_map(of_type).collect();
    for (exact, most) in [(false, 5), (true, 12)] {
        let (documents, _) = pack(&actions, &[], exact).unwrap();
        assert!(documents.len() <= most, "{} documents", documents.len());
        assert!(documents.iter().all(|document| characters(document) <= LIMIT));
        let granted = actions_in(&documents);
        let (wildcards, names): (BTreeSet<_>, BTreeSet<_>) = granted.iter().partition(|action| action.ends_with('*'));
        for action in actions.iter().filter(|action| !names.contains(action)) {
            assert!(!exact && wildcards.iter().any(|wildcard| glob_matches(wildcard, action)), "{action}");
        }
    }
}
