//! Calls against the API models.

use std::collections::BTreeSet;
use std::rc::Rc;

use unclick_aws_api::{Shape, describe, is_service, is_withheld};
use unclick_catalog::lint::{StaticType, Structure};

use super::{Lint, NO_READS};
use crate::catalog::Call;
use crate::query::Template;

struct Modelled(Shape);

impl Structure for Modelled {
    fn member(&self, name: &str) -> Option<StaticType> {
        self.0.member(name).map(of_shape)
    }
}

fn of_shape(shape: Shape) -> StaticType {
    match shape.element().map(of_shape) {
        Some(value) if shape.is_map() => StaticType::Map(value.into()),
        Some(element) => element.listed(),
        None if shape.is_structure() => StaticType::Api(Rc::new(Modelled(shape))),
        None => StaticType::Scalar,
    }
}

pub(super) fn reads(lint: &mut Lint) {
    let (entry, is_imported, mut seen) = (lint.entry, lint.is_imported(), BTreeSet::new());
    lint.require(!is_imported || !entry.reads.is_empty(), "reads", NO_READS);
    lint.require(is_imported || entry.reads.is_empty(), "reads", "the provider never reads it");
    for Call { service, operation } in &entry.reads {
        let name = format!("{service}:{operation}");
        if is_withheld(service, operation) {
            lint.require(entry.holds_secrets(), "reads", format!("{name} is withheld, and no skip is `secret`"));
        } else if describe(service, operation).is_none() {
            lint.fault("reads", why_not_callable(service, operation));
        }
        lint.require(seen.insert((service, operation)), "reads", format!("{name} is there twice"));
    }
}

pub(super) fn call(lint: &mut Lint, field: &str, call: &Call, with: &Template, subject: &StaticType) -> StaticType {
    let name = format!("{}:{}", call.service, call.operation);
    let Some(operation) = describe(&call.service, &call.operation) else {
        lint.fault(field, why_not_callable(&call.service, &call.operation));
        return StaticType::Any;
    };
    parameter(lint, field, &name, with, operation.input(), subject);
    of_shape(operation.output())
}

fn parameter(lint: &mut Lint, field: &str, name: &str, given: &Template, shape: Shape, subject: &StaticType) {
    let element = shape.element().filter(|_| !shape.is_map());
    match (given, element) {
        (Template::Map(members), None) => {
            for missing in shape.required().into_iter().filter(|required| !members.contains_key(*required)) {
                lint.fault(field, format!("{name} requires {missing}"));
            }
            for (key, member) in members {
                match shape.member(key).or_else(|| shape.element()) {
                    Some(inner) => parameter(lint, field, key, member, inner, subject),
                    None => lint.fault(field, format!("{name} takes no {key}")),
                }
            }
        }
        (Template::List(items), Some(element)) => {
            for item in items {
                parameter(lint, field, name, item, element, subject);
            }
        }
        (Template::Query(query), Some(_)) => {
            let is_list = lint.query(field, query, subject).element().is_some();
            lint.require(is_list, field, format!("{name} is a list"));
        }
        (Template::List(_), None) => lint.fault(field, format!("{name} is no list")),
        (_, Some(_)) => lint.fault(field, format!("{name} is a list")),
        (_, None) => lint.template(field, given, subject),
    }
}

/// The tables hold no other operations, so a write is told by its verb.
fn why_not_callable(service: &str, operation: &str) -> String {
    const READING: [&str; 6] = ["Describe", "Get", "Head", "List", "Lookup", "Search"];
    let bare = operation.trim_start_matches("Batch").trim_start_matches("Admin");
    let why = if !is_service(service) {
        format!("botocore has no service named {service}")
    } else if is_withheld(service, operation) {
        "it hands out a secret or changes something".to_owned()
    } else if READING.iter().any(|verb| bare.starts_with(verb)) {
        "the service has none of that name".to_owned()
    } else {
        format!("a scan never writes, and a read starts with one of {}", READING.join(", "))
    };
    format!("there is no read operation {service}:{operation}: {why}")
}
