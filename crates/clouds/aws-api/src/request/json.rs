//! JSON request bodies.

use serde_json::Value;

use super::{entries, given, items, scalar};
use crate::table::{Member, Service, Shape, TimestampFormat};

pub(super) fn body(service: &Service, member: &Member, value: &Value) -> String {
    let mut body = on_wire(service, member, value);
    body.sort_all_objects();
    body.to_string()
}

fn on_wire(service: &Service, member: &Member, value: &Value) -> Value {
    match service.shape(member) {
        Shape::Structure { members } => {
            let in_body = given(members, value).filter(|(member, _)| member.location.is_none());
            in_body.map(|(member, value)| (member.wire_name(), on_wire(service, member, value))).collect()
        }
        Shape::List { element } => items(value).map(|item| on_wire(service, element, item)).collect(),
        Shape::Map { value: element, .. } => {
            entries(value).map(|(key, value)| (key, on_wire(service, element, value))).collect()
        }
        Shape::Scalar(_) => scalar(service, member, value, TimestampFormat::UnixTimestamp),
    }
}
