//! Changes, and a stand-in for `LookupEvents` that filters and pages as its model says.

use std::cell::RefCell;

use serde_json::{Value as Json, json};
use unclick_changes::{Change, Kind, Resolution};
use unclick_cloudtrail::{ResourceType, Search};
use unclick_model::Key;

pub const QUEUE_URL: &str = "https://sqs.eu-west-1.amazonaws.com/123456789012/jobs";
pub const GROUP_ID: &str = "sg-0123456789abcdef0";
const TERRAFORM: &str =
    "APN/1.0 HashiCorp/1.0 Terraform/1.9.5 (+https://www.terraform.io) terraform-provider-aws/6.0.0";

#[derive(Clone)]
pub struct Subject(pub Change, pub ResourceType);

/// `listing` is as in the catalogue, such as `sqs:ListQueues`. The first name is the import id.
pub fn resource(ty: &str, listing: &str, names: &[&str]) -> Subject {
    let (service, operation) = listing.split_once(':').unwrap();
    let resource = Some(Key { ty: ty.into(), region: None, id: names[0].into() });
    let names = names.iter().map(ToString::to_string).collect();
    let change = Change { resource, names, ..Change::new("a.b", Kind::Added, Resolution::Written) };
    let listing = Some(operation.to_owned()).filter(|operation| !operation.is_empty());
    Subject(change, ResourceType { name: ty.into(), service: Some(service.into()), listing })
}

pub fn queue() -> Subject {
    resource("aws_sqs_queue", "sqs:ListQueues", &[QUEUE_URL, "arn:aws:sqs:eu-west-1:123456789012:jobs", "jobs"])
}

pub fn group() -> Subject {
    resource("aws_security_group", "ec2:DescribeSecurityGroups", &[GROUP_ID, "web"])
}

impl Subject {
    pub fn changed(mut self, setting: &str, code: Json, cloud: Json) -> Self {
        (self.0.kind, self.0.setting) = (Kind::Changed, Some(setting.into()));
        (self.0.code, self.0.cloud) = (Some(code), Some(cloud));
        self
    }

    pub fn deleted(mut self) -> Self {
        self.0.kind = Kind::Deleted;
        self
    }

    /// The author's name, or "nobody". The events are in the order in which they happened.
    pub fn author(&self, events: &[Record]) -> String {
        let mut subjects = [self.clone()];
        search(&mut subjects, events);
        subjects[0].0.author.take().map_or("nobody".into(), |author| author.name)
    }
}

#[derive(Clone)]
pub struct Record(Json, Vec<String>);

/// `call` is such as `sqs:SetQueueAttributes`.
pub fn event(user: &str, call: &str, request: Json) -> Record {
    let (service, name) = call.split_once(':').unwrap();
    let mut record = json!({
        "userIdentity": {"type": "IAMUser", "userName": user, "arn": format!("arn:aws:iam::123456789012:user/{user}")},
        "eventSource": format!("{service}.amazonaws.com"), "eventName": name, "readOnly": false,
        "userAgent": if user == "terraform" { TERRAFORM } else { "Mozilla/5.0" }, "responseElements": null,
    });
    record["requestParameters"] = request;
    Record(record, Vec::new())
}

pub fn set_queue(user: &str, attributes: Json) -> Record {
    let mut request = json!({"queueUrl": QUEUE_URL});
    request["attributes"] = attributes;
    event(user, "sqs:SetQueueAttributes", request)
}

impl Record {
    pub fn with(mut self, member: &str, value: Json) -> Self {
        self.0[member] = value;
        self
    }

    pub fn listing(mut self, name: &str) -> Self {
        self.1.push(name.into());
        self
    }

    fn summary(&self, at: usize) -> Json {
        let resources: Vec<Json> = self.1.iter().map(|name| json!({"ResourceName": name})).collect();
        json!({
            "EventId": at.to_string(), "EventName": self.0["eventName"], "EventSource": self.0["eventSource"],
            "EventTime": format!("2026-03-04T{:02}:{:02}:{:02}Z", at / 3600, at / 60 % 60, at % 60),
            "Username": self.0["userIdentity"]["userName"], "ReadOnly": self.0["readOnly"].to_string(),
            "Resources": resources, "CloudTrailEvent": self.0.to_string(),
        })
    }
}

/// Returns the attribute that each call asked by.
pub fn search(subjects: &mut [Subject], events: &[Record]) -> Vec<String> {
    let asked = RefCell::new(Vec::new());
    let lookup = async |request: Json| {
        let [attribute] = &request["LookupAttributes"].as_array().unwrap()[..] else { return Err("one attribute") };
        let (key, value) = (attribute["AttributeKey"].as_str().unwrap(), attribute["AttributeValue"].as_str().unwrap());
        asked.borrow_mut().push(key.to_owned());
        let matches = |(_, event): &(usize, &Record)| match key {
            "ReadOnly" => event.0["readOnly"] == (value == "true"),
            _ => event.1.iter().any(|name| name == value),
        };
        let start: usize = request["NextToken"].as_str().map_or(0, |token| token.parse().unwrap());
        let mut found = events.iter().enumerate().rev().filter(matches).skip(start);
        let page: Vec<Json> = found.by_ref().take(50).map(|(at, event)| event.summary(at)).collect();
        Ok(json!({"Events": page, "NextToken": found.next().map(|_| (start + 50).to_string())}))
    };
    let search = Search::new(subjects.iter_mut().map(|Subject(change, ty)| (change, ty.clone())));
    futures::FutureExt::now_or_never(search.run(lookup)).unwrap().unwrap();
    asked.into_inner()
}
