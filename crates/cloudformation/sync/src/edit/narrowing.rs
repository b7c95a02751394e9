//! Edits a value where it stands: for every stack, or else for this one alone through a new parameter.

use heck::ToPascalCase;
use serde_json::Value as Json;
use unclick_cloudformation::Node;
use unclick_template::{Document, Item, Kind};

use super::{Candidate, Editor, Operation};
use crate::values::{below, copied, literal, scalar};

/// A new flag with its condition, which is turned over for this stack alone.
pub(crate) struct Switch {
    pub condition: String,
    pub operations: Vec<Operation>,
}

impl Switch {
    pub fn new(template: &Document, parameter: &str, condition: &str, default: bool) -> Self {
        let (parameter, condition) = (free_name(template, parameter), free_name(template, condition));
        let declaration = Node::map([
            ("Type", Node::text("String")),
            ("AllowedValues", Node::List(vec![Node::text("true"), Node::text("false")])),
            ("Default", Node::text(default.to_string())),
        ]);
        let operations = vec![
            declare("Parameters", &parameter, declaration),
            declare("Conditions", &condition, Node::equals(Node::reference(&parameter), Node::text("true"))),
            Operation::Give(parameter, (!default).to_string()),
        ];
        Self { condition, operations }
    }
}

pub(super) fn declare(section: &str, name: &str, value: Node) -> Operation {
    Operation::Set(below(&[], &[section, name]), value)
}

/// `wanted`, with a number after it if the template has that name.
pub(crate) fn free_name(template: &Document, wanted: &str) -> String {
    let is_free = |name: &String| {
        ["Parameters", "Conditions", "Resources"].iter().all(|section| template.declared(section, name).is_none())
    };
    let numbered = (2..usize::MAX).map(|number| format!("{wanted}{number}"));
    [wanted.to_owned()].into_iter().chain(numbered).find(is_free).unwrap_or_default()
}

fn no_value() -> Node {
    Node::reference("AWS::NoValue")
}

impl Editor<'_> {
    /// The resource's name and the setting's, as in `JobsVisibilityTimeout`.
    pub(super) fn name_for(&self, setting: Option<&String>) -> String {
        let plain = setting.map(|name| name.replace(|c: char| !c.is_ascii_alphanumeric(), " ")).unwrap_or_default();
        let is_one_word =
            plain.starts_with(char::is_uppercase) && plain.contains(char::is_lowercase) && !plain.contains(' ');
        let mut name =
            [self.difference.resource.clone(), if is_one_word { plain } else { plain.to_pascal_case() }].concat();
        name.truncate(name.floor_char_boundary(200));
        name
    }

    /// Whether a function can stand there, and there is a stack to keep the old value for.
    fn may_narrow(&self, at: &[String]) -> bool {
        !self.stack.others.is_empty() && at.first().is_some_and(|section| section == "Resources")
    }

    /// What gives `new` in this stack and `old` in the others, and the operations that it needs.
    fn either(&self, verb: &str, new: Node, old: Node) -> (Node, Vec<Operation>) {
        if let Some(condition) = self.keeps_old {
            return (Node::either(condition, old, new), Vec::new());
        }
        let name = self.name_for(self.difference.setting.last());
        let switch = Switch::new(&self.code.template, &format!("{verb}{name}"), &format!("{verb}s{name}"), false);
        (Node::either(&switch.condition, new, old), switch.operations)
    }

    /// `old` is None where there is nothing yet.
    pub(super) fn replacements(&self, at: &[String], old: Option<&Item>, wanted: &Json) -> Vec<Candidate> {
        let set = |node, mut operations: Vec<Operation>| {
            operations.insert(0, Operation::Set(at.to_vec(), node));
            Candidate::at(at, operations)
        };
        let Some((new, needs)) = self.node(at, old, wanted) else { return Vec::new() };
        let mut found = vec![set(new.clone(), needs.clone())];
        if !self.may_narrow(at) {
            return found;
        }
        let (template, before) = (&self.code.template, old.map_or_else(no_value, copied));
        let text = scalar(wanted).filter(|_| !matches!(new, Node::Call(..)) && self.keeps_old.is_none());
        let name = free_name(template, &self.name_for(self.difference.setting.last()));
        let parameter = |ty: &str, default, value: &str| {
            let declaration = Node::map([("Type", Node::text(ty)), ("Default", default)]);
            vec![declare("Parameters", &name, declaration), Operation::Give(name.clone(), value.to_owned())]
        };
        let unless_empty = |name: &str| {
            let condition = free_name(template, &format!("Has{name}"));
            let test = Node::equals(Node::reference(name), Node::text("")).negated();
            (Node::either(&condition, Node::reference(name), before.clone()), declare("Conditions", &condition, test))
        };
        let secret = new.argument_of("Ref").and_then(Node::as_text).filter(|_| !needs.is_empty());
        found.push(match (text, old.filter(|old| old.scalar().is_some()), secret) {
            (Some(text), Some(old), _) => {
                let is_number = matches!((&old.kind, &new), (Kind::Number(_), Node::Number(_)));
                let default = if is_number { before } else { literal(&self.evaluate(old)) };
                set(Node::reference(&name), parameter(if is_number { "Number" } else { "String" }, default, &text))
            }
            (Some(text), None, _) if !text.is_empty() => {
                let (node, condition) = unless_empty(&name);
                set(node, [parameter("String", Node::text(""), &text), vec![condition]].concat())
            }
            (_, _, Some(secret)) => {
                let (node, condition) = unless_empty(secret);
                set(node, [needs, vec![condition]].concat())
            }
            _ => {
                let (node, switch) = self.either(if old.is_some() { "Change" } else { "Add" }, new, before);
                set(node, [needs, switch].concat())
            }
        });
        found
    }

    pub(super) fn insertions(&self, at: &[String], list: &Item, index: usize, value: &Json) -> Vec<Candidate> {
        let place = below(at, &[&index.to_string()]);
        let Some((new, needs)) = self.node(&place, list.as_list().last(), value) else { return Vec::new() };
        let insert = |node, more: Vec<Operation>| {
            Candidate::at(&place, [vec![Operation::Insert(at.to_vec(), index, node)], needs.clone(), more].concat())
        };
        let narrowed = self.may_narrow(at).then(|| self.either("Add", new.clone(), no_value()));
        [(new, Vec::new())].into_iter().chain(narrowed).map(|(node, more)| insert(node, more)).collect()
    }

    pub(super) fn removals(&self, at: &[String], old: &Item) -> Vec<Candidate> {
        // A function's argument cannot be left out.
        let is_argument = at.iter().rev().nth(1).is_some_and(|key| key.starts_with("Fn::"));
        let removal =
            if is_argument { Operation::Set(at.to_vec(), no_value()) } else { Operation::Remove(at.to_vec()) };
        let narrowed = self.may_narrow(at).then(|| self.either("Omit", no_value(), copied(old)));
        let narrowed = narrowed.map(|(node, more)| [vec![Operation::Set(at.to_vec(), node)], more].concat());
        [vec![removal]].into_iter().chain(narrowed).map(|operations| Candidate::at(at, operations)).collect()
    }
}
