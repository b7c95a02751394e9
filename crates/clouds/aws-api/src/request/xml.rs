//! XML request bodies, which a few CloudFront and Route 53 reads have.

use quick_xml::escape::partial_escape;
use serde_json::Value;

use super::{entries, given, items, scalar_text};
use crate::table::{Member, Service, Shape, TimestampFormat};

pub(super) fn body(service: &Service, member: &Member, value: &Value) -> String {
    element(service, member.wire_name(), member, value)
}

fn element(service: &Service, name: &str, member: &Member, value: &Value) -> String {
    let content: String = match service.shape(member) {
        Shape::Structure { members } => {
            let in_body = given(members, value).filter(|(member, _)| member.location.is_none());
            in_body.map(|(member, value)| element(service, member.wire_name(), member, value)).collect()
        }
        Shape::List { element: item } if member.flattened => {
            return items(value).map(|value| element(service, name, item, value)).collect();
        }
        Shape::List { element: item } => {
            items(value).map(|value| element(service, item.wire_name_or("member"), item, value)).collect()
        }
        Shape::Map { key, value: item } => {
            let entry = |(key_text, value): (&String, _)| {
                let key = tag(key.wire_name_or("key"), None, &partial_escape(key_text));
                tag("entry", None, &(key + &element(service, item.wire_name_or("value"), item, value)))
            };
            entries(value).map(entry).collect()
        }
        Shape::Scalar(_) => partial_escape(scalar_text(service, member, value, TimestampFormat::Iso8601)).into_owned(),
    };
    tag(name, member.xml_namespace.as_deref(), &content)
}

fn tag(name: &str, namespace: Option<&str>, content: &str) -> String {
    let namespace = namespace.map(|uri| format!(" xmlns=\"{uri}\"")).unwrap_or_default();
    format!("<{name}{namespace}>{content}</{name}>")
}
