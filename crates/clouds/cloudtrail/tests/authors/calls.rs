//! How many calls a search makes.

use serde_json::json;
use unclick_cloudtrail::{MAX_LOOKUPS_BY_NAME, MAX_PAGES};

use crate::trail::{QUEUE_URL, Record, Subject, event, queue, resource, search, set_queue};

fn noise(count: usize) -> Vec<Record> {
    vec![event("agent", "logs:CreateLogStream", json!({"logGroupName": "jobs"})); count]
}

fn timeout() -> Subject {
    queue().changed("visibility_timeout_seconds", json!(30), json!(60))
}

#[test]
fn paging_stops_at_the_answer() {
    let events = [noise(500), vec![set_queue("alice", json!({"VisibilityTimeout": "60"}))], noise(120)].concat();
    let mut subjects = [timeout()];
    assert_eq!(search(&mut subjects, &events), ["ReadOnly"; 3]);
    let author = subjects[0].0.author.clone().unwrap();
    assert_eq!([author.name, author.time, author.call], ["alice", "2026-03-04T00:08:20Z", "SetQueueAttributes"]);
    assert_eq!(author.identity.unwrap(), "arn:aws:iam::123456789012:user/alice");
    assert!(search(&mut [], &events).is_empty());
}

#[test]
fn a_busy_account_is_asked_by_name_and_only_so_often() {
    let events = [vec![set_queue("alice", json!({"VisibilityTimeout": "60"})).listing("jobs")], noise(1100)].concat();
    assert_eq!(timeout().author(&events), "alice");
    let many = (0..100).map(|at| resource("aws_sns_topic", "sns:ListTopics", &[&format!("topic{at}")]));
    assert_eq!(search(&mut many.collect::<Vec<_>>(), &events).len(), MAX_PAGES + MAX_LOOKUPS_BY_NAME);
}

#[test]
fn a_form_is_not_blamed_while_earlier_calls_are_out_of_reach() {
    let form =
        |user| set_queue(user, json!({"VisibilityTimeout": "60", "DelaySeconds": "1", "MaximumMessageSize": "9"}));
    assert_eq!(timeout().author(&[vec![form("alice")], noise(1100), vec![form("bob")]].concat()), "nobody");
    let listed = |user| vec![form(user).listing(QUEUE_URL)];
    assert_eq!(timeout().author(&[listed("alice"), noise(1100), listed("bob")].concat()), "alice");
}
