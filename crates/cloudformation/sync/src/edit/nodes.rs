//! Writes a live value as a template has it: with references in place of ids, and parameters in place of secrets.

use serde_json::Value as Json;
use unclick_cloudformation::{Node, joined, pieces};
use unclick_template::{Item, Template};

use super::narrowing::{declare, free_name};
use super::{Editor, Operation};
use crate::Seen;
use crate::parameters::is_no_echo;
use crate::values::{copied, holds, literal, pair_name, scalar, typed_like};

struct Writer<'a> {
    editor: &'a Editor<'a>,
    /// What was there before, or the element beside a new one.
    old: Option<&'a Item>,
    /// What the secrets need.
    operations: Vec<Operation>,
    /// Whether all of it is one secret, or a part of one.
    is_secret: bool,
}

impl Editor<'_> {
    /// None if the value needs a function, and none may stand `at` that path.
    pub(super) fn node(&self, at: &[String], old: Option<&Item>, value: &Json) -> Option<(Node, Vec<Operation>)> {
        let is_listed = crate::values::texts(value).iter().any(|text| self.is_live_secret(text));
        let is_secret = self.difference.is_secret && !is_listed;
        let mut writer = Writer { editor: self, old, operations: Vec::new(), is_secret };
        let node = writer.write(value, old, &self.difference.names, self.difference.setting.last());
        if at.first().is_some_and(|section| section == "Resources") {
            return Some((node, writer.operations));
        }
        let plain = match (scalar(value), old) {
            (Some(text), Some(old)) if old.scalar().is_some() => typed_like(&text, old),
            _ => literal(value),
        };
        let is_linked = scalar(value).is_some_and(|text| self.reference(&self.difference.names, &text).is_some());
        (!self.difference.is_secret && !is_linked).then_some((plain, Vec::new()))
    }

    fn is_live_secret(&self, text: &str) -> bool {
        let seen = self.stack.resources.get(&self.difference.resource);
        matches!(seen, Some(Seen::Live(live)) if live.secrets.contains(text))
            || self.code.secrets.values().any(|secret| holds(text, secret)) && self.difference.is_secret
    }

    /// Only to a resource that the code has, and that does not wait for this one.
    fn reference(&self, names: &[String], text: &str) -> Option<Node> {
        let (resource, document) = (self.difference.resource.as_str(), &self.code.template);
        let ty = document.declared("Resources", resource)?.get("Type")?.text()?;
        let node = self.stack.account.reference(ty, names, text)?;
        let (_, values) = pieces(&node);
        let path =
            values.iter().find_map(|value| value.argument_of("Ref").or(value.argument_of("GetAtt"))?.as_text())?;
        let (target, template) = (path.split('.').next()?, Template::of(document).ok()?);
        let is_lasting = !template.resource(target)?.is_conditional() && !self.unusable.contains(target);
        let closes_cycle = template.with_dependants(&[resource]).iter().any(|dependant| dependant.name == target);
        (is_lasting && !closes_cycle).then_some(node)
    }

    /// An ARN with the pseudo parameters for the stack's own region and account.
    fn portable(&self, text: &str) -> Node {
        let mut fields: Vec<Node> = text.splitn(6, ':').map(Node::text).collect();
        for (field, name) in fields.iter_mut().skip(3).zip(["AWS::Region", "AWS::AccountId"]) {
            if text.starts_with("arn:") && self.scope.values.get(name).map(String::as_str) == field.as_text() {
                *field = Node::reference(name);
            }
        }
        joined(fields.into_iter().flat_map(|field| [Node::text(":"), field]).skip(1))
    }
}

impl Writer<'_> {
    /// `setting` is what a parameter for it would be named after.
    fn write(&mut self, value: &Json, old: Option<&Item>, names: &[String], setting: Option<&String>) -> Node {
        let old = old.filter(|old| old.call().is_none());
        match value {
            Json::Array(items) => {
                let beside = old.and_then(|old| old.as_list().first());
                let items = items.iter().filter(|item| !item.is_null());
                Node::List(items.map(|item| self.write(item, beside, names, setting)).collect())
            }
            Json::Object(members) => {
                let rank = |key: &str| {
                    let beside = old.and_then(|old| old.entries().iter().position(|entry| entry.key == key));
                    let leading = self.editor.stack.leading_keys.iter().position(|leading| leading == key);
                    [beside, leading].map(|place| place.unwrap_or(usize::MAX))
                };
                let mut members: Vec<_> = members.iter().filter(|(_, member)| !member.is_null()).collect();
                members.sort_by_key(|(key, _)| rank(key));
                let pair = pair_name(value).map(str::to_owned);
                Node::map(members.into_iter().map(|(key, member)| {
                    let (old, names) = (old.and_then(|old| old.get(key)), [names, std::slice::from_ref(key)].concat());
                    (key.clone(), self.write(member, old, &names, pair.as_ref().or(Some(key))))
                }))
            }
            Json::String(text) if self.is_secret || self.editor.is_live_secret(text) => self.secret(text, setting),
            Json::String(text) if let Some(node) = self.reused(text).or_else(|| self.editor.reference(names, text)) => {
                node
            }
            Json::String(text) if text.starts_with("arn:") => self.editor.portable(text),
            _ => match (scalar(value), old.filter(|old| old.scalar().is_some())) {
                (Some(text), Some(old)) => typed_like(&text, old),
                _ => literal(value),
            },
        }
    }

    /// The function that gave this text in the value that is replaced, as where one value becomes a list.
    fn reused(&self, text: &str) -> Option<Node> {
        let old = self.old.filter(|old| old.call().is_some() && self.editor.evaluate(old) == text)?;
        Some(copied(old))
    }

    fn secret(&mut self, text: &str, setting: Option<&String>) -> Node {
        let Editor { code, stack, .. } = self.editor;
        let is_usable = |name: &str| code.template.declared("Parameters", name).is_some_and(is_no_echo);
        let mut new = self.operations.iter().filter_map(|operation| match operation {
            Operation::GiveSecret(name, value) => Some((name, value)),
            _ => None,
        });
        // In a shared template, another stack has another value under that name.
        let known = code.secrets.iter().filter(|(name, _)| is_usable(name) && stack.others.is_empty());
        if let Some((name, _)) = known.chain(new.clone()).find(|(_, value)| *value == text) {
            return Node::reference(name);
        }
        let mut name = free_name(&code.template, &self.editor.name_for(setting));
        if new.any(|(other, _)| *other == name) {
            name = free_name(&code.template, &format!("{name}{}", self.operations.len()));
        }
        // With no default, a deployment that lacks the secret fails, and cannot blank the live value.
        let default = (!stack.others.is_empty()).then(|| ("Default", Node::text("")));
        let declaration = [("Type", Node::text("String")), ("NoEcho", Node::Bool(true))].into_iter().chain(default);
        self.operations.push(declare("Parameters", &name, Node::map(declaration)));
        self.operations.push(Operation::GiveSecret(name.clone(), text.to_owned()));
        Node::reference(&name)
    }
}
