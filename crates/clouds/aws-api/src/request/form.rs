//! The bodies of the query and ec2 protocols.

use serde_json::Value;

use super::{encode, entries, given, items, scalar_text};
use crate::model::Target;
use crate::table::{Member, Protocol, Service, Shape, TimestampFormat};

pub(super) fn body(target: Target, params: &Value) -> String {
    let mut form = Form { service: target.service, fields: Vec::new() };
    form.field("Action", target.name);
    form.field("Version", &target.service.api_version);
    form.value("", &target.operation.input, params);
    form.fields.join("&")
}

struct Form<'a> {
    service: &'a Service,
    fields: Vec<String>,
}

impl Form<'_> {
    fn field(&mut self, name: &str, value: &str) {
        self.fields.push(format!("{}={}", encode(name), encode(value).replace("%20", "+")));
    }

    fn value(&mut self, name: &str, member: &Member, value: &Value) {
        match self.service.shape(member) {
            Shape::Structure { members } => {
                for (member, value) in given(members, value) {
                    let member_name = self.name(member);
                    self.value(
                        &if name.is_empty() { member_name } else { format!("{name}.{member_name}") },
                        member,
                        value,
                    );
                }
            }
            Shape::List { element } => self.list(name, member, element, value),
            Shape::Map { key, value: element } => {
                let prefix = if member.flattened { name.to_owned() } else { format!("{name}.entry") };
                for (number, (key_text, value)) in (1..).zip(entries(value)) {
                    self.field(&format!("{prefix}.{number}.{}", key.wire_name_or("key")), key_text);
                    self.value(&format!("{prefix}.{number}.{}", element.wire_name_or("value")), element, value);
                }
            }
            Shape::Scalar(_) => self.field(name, &scalar_text(self.service, member, value, TimestampFormat::Iso8601)),
        }
    }

    fn list(&mut self, name: &str, list: &Member, element: &Member, value: &Value) {
        let is_ec2 = self.service.protocol == Protocol::Ec2;
        if !is_ec2 && items(value).next().is_none() {
            self.field(name, "");
        }
        let prefix = if is_ec2 || list.flattened {
            name.to_owned()
        } else {
            format!("{name}.{}", element.wire_name_or("member"))
        };
        for (number, item) in (1..).zip(items(value)) {
            self.value(&format!("{prefix}.{number}"), element, item);
        }
    }

    fn name(&self, member: &Member) -> String {
        let mut name = member.query_name.as_deref().unwrap_or(member.wire_name()).to_owned();
        if self.service.protocol == Protocol::Ec2
            && let Some(initial) = name.get_mut(..1)
        {
            initial.make_ascii_uppercase();
        }
        name
    }
}
