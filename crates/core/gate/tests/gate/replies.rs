//! Which calls reach the cloud, and what a replay gives.

use std::cell::Cell;
use std::time::Duration;

use futures::future::join_all;
use serde_json::json;
use tokio::time::sleep;
use unclick_gate::{Call, Exchange, Outcome, Recording, Replies, Reply};

/// Answers each call with its number.
#[derive(Default)]
struct Cloud(Cell<u32>);

fn call(name: &str) -> Call {
    Call::new(name, &json!({}))
}

impl Cloud {
    async fn ask(&self, replies: &Replies, name: &str) -> Result<String, String> {
        let fetch = async {
            sleep(Duration::from_millis(50)).await;
            self.0.update(|count| count + 1);
            let reply = Reply::new(200, "text/plain", self.0.get().to_string());
            match name {
                "unreachable" => Err(format!("failure {}", self.0.get())),
                "busy" => Ok(Reply { is_transient: true, ..reply }),
                "large" => Ok(reply.with_header("filler", &"x".repeat(65 << 20))),
                _ => Ok(reply),
            }
        };
        Ok(String::from_utf8(replies.get(&call(name), fetch).await?.body.into()).unwrap())
    }

    async fn ask_in_turn(&self, replies: &Replies, names: &[&str]) -> Vec<String> {
        let mut answers = Vec::new();
        for name in names {
            answers.push(self.ask(replies, name).await.unwrap_or_else(|failure| failure));
        }
        answers
    }
}

#[tokio::test(start_paused = true)]
async fn a_read_is_made_once_also_for_those_who_ask_at_the_same_time() {
    let (cloud, replies) = (Cloud::default(), Replies::default());
    assert_eq!(join_all((0..3).map(|_| cloud.ask(&replies, "zone"))).await, vec![Ok("1".into()); 3]);
    assert_eq!(cloud.ask_in_turn(&replies, &["queue", "zone"]).await, ["2", "1"]);
}

#[tokio::test(start_paused = true)]
async fn a_failure_that_may_pass_is_not_given_twice() {
    let answers =
        Cloud::default().ask_in_turn(&Replies::default(), &["busy", "busy", "unreachable", "unreachable"]).await;
    assert_eq!(answers, ["1", "2", "failure 3", "failure 4"]);
}

#[tokio::test(start_paused = true)]
async fn whoever_polls_sees_a_change_but_a_late_second_reader_costs_no_call() {
    let (cloud, replies) = (Cloud::default(), Replies::default());
    let mut answers = Vec::new();
    for seconds in [0, 3600, 20, 20] {
        sleep(Duration::from_secs(seconds)).await;
        answers.push(cloud.ask(&replies, "status").await.unwrap());
    }
    assert_eq!(answers, ["1", "1", "1", "2"]);
}

#[tokio::test(start_paused = true)]
async fn a_listing_answers_until_the_account_is_known_to_have_changed() {
    let (cloud, replies) = (Cloud::default(), Replies::default());
    ["a", "b"].into_iter().for_each(|name| replies.offer(call(name), Reply::new(200, "text/plain", "listed")));
    assert_eq!(cloud.ask_in_turn(&replies, &["a", "a"]).await, ["listed"; 2]);
    replies.forget();
    assert_eq!(cloud.ask_in_turn(&replies, &["a", "b"]).await, ["1", "2"]);
}

#[tokio::test(start_paused = true)]
async fn old_replies_make_room_for_new_ones() {
    let answers = Cloud::default().ask_in_turn(&Replies::default(), &["zone", "large", "zone", "zone"]).await;
    assert_eq!(answers, ["1", "2", "3", "3"]);
}

#[tokio::test(start_paused = true)]
async fn a_replay_gives_every_outcome_in_its_order_and_calls_nothing() {
    let names = ["zone", "busy", "unreachable", "listed", "busy", "zone"];
    let recorded = Replies::new(Some(Recording::default()), true);
    recorded.offer(call("listed"), Reply::new(200, "text/plain", "listed"));
    let answers = Cloud::default().ask_in_turn(&recorded, &names).await;
    assert_eq!(answers, ["1", "2", "failure 3", "listed", "4", "1"]);

    let (cloud, replay) =
        (Cloud::default(), Replies::new(Some(Recording::to_replay(recorded.recording().unwrap().take())), true));
    assert_eq!(cloud.ask_in_turn(&replay, &names).await, answers);
    assert!(cloud.ask(&replay, "other").await.unwrap_err().starts_with("the recording has no answer to other;"));
    assert_eq!(cloud.0.get(), 0);
}

#[tokio::test]
async fn a_replay_answers_a_call_whose_lists_come_in_another_order() {
    let form = |ids: [&str; 2], filters: [(&str, &str); 2]| {
        let [(first, its), (second, other)] = filters;
        json!({"Id.1": ids[0], "Id.2": ids[1],
            "Filter.1.Name": first, "Filter.1.Value.1": its, "Filter.2.Name": second, "Filter.2.Value.1": other})
    };
    let recorded = [form(["a", "b"], [("x", "1"), ("y", "2")]), json!({"ids": [1, 2, 3]}), json!({"ids": [3, 2, 1]})];
    let exchange = |(at, with): (usize, &serde_json::Value)| Exchange {
        call: json!({"call": "list", "with": with}),
        outcome: Outcome::Reply(Reply::new(200, "text/plain", at.to_string())),
    };
    let replay = Replies::new(Some(Recording::to_replay(recorded.iter().enumerate().map(exchange))), true);
    for (with, expected) in [
        (form(["b", "a"], [("y", "2"), ("x", "1")]), Some("0")),
        (form(["a", "b"], [("x", "2"), ("y", "1")]), None),
        (form(["a", "c"], [("x", "1"), ("y", "2")]), None),
        (json!({"ids": [2, 1, 3]}), Some("1")),
        (json!({"ids": [3, 2, 1]}), Some("2")),
        (json!({"ids": [1, 2]}), None),
    ] {
        let reply = replay.get(&Call::new("list", &with), async { Err(String::new()) }).await;
        assert_eq!(reply.ok().map(|reply| reply.body), expected.map(Into::into), "{with}");
    }
}
