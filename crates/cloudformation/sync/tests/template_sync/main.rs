//! Templates as people write them, synced with live resources that the tests make up.

#![expect(clippy::unwrap_used, reason = "helpers of tests may panic too")]

mod deletions;
mod layout;
mod parameter_files;
mod random;
mod secrets;
mod settings;
mod sharing;
mod three_ways;

use std::collections::BTreeMap;

use serde_json::Value as Json;
use unclick_changes::Change;
use unclick_cloudformation::Node;
use unclick_template::{Document, Scope};
use unclick_template_sync::{Account, Code, Environment, Live, Seen, Site, Stack, Synced, Values, is_no_echo, sync};

fn parse(source: &str) -> Document {
    Document::parse(source.to_owned()).unwrap()
}

fn values(pairs: &[(&str, &str)]) -> Values {
    pairs.iter().map(|(name, value)| ((*name).to_owned(), (*value).to_owned())).collect()
}

/// A template with one queue, `Jobs`, that has these lines as its properties, after any other sections.
fn queue(sections: &str, properties: &str) -> String {
    let lines: Vec<String> = properties.lines().map(|line| format!("      {line}\n")).collect();
    format!("{sections}Resources:\n  Jobs:\n    Type: AWS::SQS::Queue\n    Properties:\n{}", lines.concat())
}

/// A stack, whose resource `Name` has the id `id-Name` and the ARN `arn:Name`.
#[derive(Clone)]
struct Case {
    deployed: Document,
    /// What was sent, if a transform made `deployed` of it.
    original: Option<Document>,
    parameters: Values,
    code: Code,
    resources: BTreeMap<String, Seen>,
    others: Vec<(&'static str, Values)>,
    /// More names that have a value.
    known: Values,
    importers: Values,
    has_these_secrets: bool,
    only: Option<&'static str>,
}

impl Account for Case {
    fn reads(&self, _: &str, path: &[String]) -> bool {
        path[0] != "Unread"
    }

    fn reference(&self, _: &str, _: &[String], text: &str) -> Option<Node> {
        let arn = text.strip_prefix("arn:").filter(|name| self.resources.contains_key(*name));
        let arn = arn.map(|name| Node::call("GetAtt", Node::text(format!("{name}.Arn"))));
        arn.or_else(|| text.strip_prefix("id-").map(Node::reference))
    }

    fn holds_secret(&self, text: &str) -> bool {
        text.contains("Secret")
    }

    fn are_one_resource(&self, _: &str, _: &str) -> bool {
        false
    }
}

impl Case {
    fn new(source: &str) -> Self {
        Self::deployed_with(source, &[], &[])
    }

    /// The live resources are as the template makes them.
    fn deployed_with(source: &str, given: &[(&str, &str)], known: &[(&str, &str)]) -> Self {
        let deployed = parse(source);
        let defaults = deployed.section("Parameters").iter();
        let defaults = defaults.filter_map(|entry| Some((entry.key.clone(), entry.value.get("Default")?.scalar()?)));
        let parameters = defaults.chain(values(given)).collect();
        let code = Code { template: deployed.clone(), values: None, secrets: Values::new() };
        let (original, resources, others, importers, has_these_secrets, only) = Default::default();
        let known = values(known);
        let mut case =
            Self { deployed, original, parameters, code, resources, others, known, importers, has_these_secrets, only };
        let scope = case.scope(&case.parameters);
        for entry in case.deployed.section("Resources") {
            if case.deployed.exists(&entry.value, &scope) == Some(true) {
                let properties = case.deployed.properties(&entry.key, &scope);
                let properties = if properties.is_null() { serde_json::json!({}) } else { properties };
                let live = Live { chosen: properties.clone(), properties, ..Live::default() };
                case.resources.insert(entry.key.clone(), Seen::Live(live));
            }
        }
        let hidden = |name: &String| case.deployed.declared("Parameters", name).is_some_and(is_no_echo);
        case.parameters = case.parameters.clone().into_iter().filter(|(name, _)| !hidden(name)).collect();
        case
    }

    fn scope(&self, parameters: &Values) -> Scope {
        let mut scope = Scope::of_stack("web", parameters.clone().into_iter().chain(self.known.clone()));
        scope.values.extend(values(&[("AWS::Region", "eu-west-1"), ("AWS::AccountId", "111122223333")]));
        scope.exports.extend(self.known.clone());
        for name in self.deployed.section("Resources").iter().map(|entry| &entry.key) {
            scope.values.insert(name.clone(), format!("id-{name}"));
            if !matches!(self.resources.get(name), Some(Seen::Deleted)) {
                scope.values.insert(format!("{name}.Arn"), format!("arn:{name}"));
            }
        }
        scope
    }

    fn live(&mut self, resource: &str) -> &mut Live {
        let Some(Seen::Live(live)) = self.resources.get_mut(resource) else { panic!("{resource} is not live") };
        live
    }

    /// Changes a live resource by hand. A null removes the value, and the index after a list's last adds one.
    fn set(mut self, path: &str, value: impl Into<Json>) -> Self {
        let (value, mut steps) = (value.into(), path.split('/').collect::<Vec<_>>());
        let (live, last) = (self.live(steps.remove(0)), steps.pop().unwrap());
        let parent = steps.into_iter().fold(&mut live.properties, |within, step| match step.parse::<usize>() {
            Ok(index) => &mut within[index],
            Err(_) => &mut within[step],
        });
        match (parent, last.parse::<usize>()) {
            (Json::Array(items), Ok(index)) if value.is_null() => drop(items.remove(index)),
            (Json::Array(items), Ok(index)) if index == items.len() => items.push(value),
            (Json::Array(items), Ok(index)) => items[index] = value,
            (Json::Object(members), _) if value.is_null() => drop(members.remove(last)),
            (parent, _) => parent[last] = value,
        }
        live.chosen = live.properties.clone();
        self
    }

    fn delete(mut self, resource: &str) -> Self {
        self.resources.insert(resource.to_owned(), Seen::Deleted);
        self
    }

    /// Edits the template, and does not deploy it.
    fn edit(mut self, old: &str, new: &str) -> Self {
        assert!(self.code.template.source().contains(old), "{old}");
        self.code.template = parse(&self.code.template.source().replacen(old, new, 1));
        self
    }

    fn with_file(mut self, given: &[(&str, &str)]) -> Self {
        self.code.values = Some(values(given));
        self
    }

    fn shared_with(mut self, name: &'static str, given: &[(&str, &str)]) -> Self {
        self.others.push((name, values(given)));
        self.code.values.get_or_insert_default();
        self
    }

    fn with_stack<T>(&self, work: impl FnOnce(&Stack) -> T) -> T {
        let other = |(name, values): &(&str, Values)| Environment { name: (*name).to_owned(), values: values.clone() };
        work(&Stack {
            original: self.original.as_ref().unwrap_or(&self.deployed),
            processed: &self.deployed,
            scope: self.scope(&self.parameters),
            parameters: self.parameters.clone(),
            has_these_secrets: self.has_these_secrets,
            resources: self.resources.clone(),
            others: self.others.iter().map(other).collect(),
            importers: self.importers.clone(),
            leading_keys: &["Key".to_owned(), "Effect".to_owned()],
            account: self,
        })
    }

    /// Also makes sure that a second run, before any deployment, edits nothing.
    fn sync(&self) -> Synced {
        let is_wanted = |name: &str| self.only.is_none_or(|only| only == name);
        let first = self.with_stack(|stack| sync(&self.code, stack, &is_wanted));
        let second = self.with_stack(|stack| sync(&first.code, stack, &is_wanted));
        assert_eq!(second.code.template.source(), first.code.template.source(), "the second run");
        assert_eq!((&second.code.values, &second.code.secrets), (&first.code.values, &first.code.secrets));
        let findings =
            |synced: &Synced| results(synced).into_iter().filter(|line| !line.ends_with("Written")).collect::<Vec<_>>();
        assert_eq!(results(&second), findings(&first), "{}", first.code.template.source());
        first
    }

    /// Every difference is written, by exactly these replacements in the template.
    #[track_caller]
    fn gives(&self, replacements: &[(&str, &str)]) -> Synced {
        let synced = self.sync();
        assert!(synced.changes.iter().all(|(change, _)| !change.result.needs_attention()), "{:#?}", synced.changes);
        let replace = |text: String, (old, new): &(&str, &str)| {
            assert!(text.contains(old), "{old}");
            text.replacen(old, new, 1)
        };
        let expected = replacements.iter().fold(self.code.template.source().to_owned(), replace);
        assert!(
            synced.code.template.source() == expected,
            "it gives\n{}\nand not\n{expected}",
            synced.code.template.source()
        );
        synced
    }

    /// Nothing is edited, and there is one change. Returns it with the line of the template that it points at.
    #[track_caller]
    fn leaves(&self, result: &str) -> (Change, String) {
        let synced = self.sync();
        assert_eq!(
            (synced.code.template.source(), &synced.code.values),
            (self.code.template.source(), &self.code.values)
        );
        assert_eq!(results(&synced), [result]);
        let (change, Site::Template(path)) = &synced.changes[0] else { panic!("it is not in the template") };
        let line = self.code.template.source().lines().nth(self.code.template.line_of(path) - 1).unwrap();
        (change.clone(), line.trim().to_owned())
    }
}

fn results(synced: &Synced) -> Vec<String> {
    let line = |(change, _): &(Change, Site)| {
        format!("{} {} {:?}", change.address, change.setting.as_deref().unwrap_or("deleted"), change.result)
    };
    synced.changes.iter().map(line).collect()
}
