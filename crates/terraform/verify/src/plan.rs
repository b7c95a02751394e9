//! Reads the output of `show -json`, and finds what is more than an import.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value as Json;
use serde_json::value::RawValue;

use crate::difference::{Difference, Kind};
use crate::secrets::{Secrets, Side};
use crate::{Recorded, Verdict};

const NOTHING_VISIBLE: &str = "No value that can be compared differs. One is known only after the apply.";

#[derive(Deserialize)]
pub(crate) struct Plan<'a> {
    /// Required, so that no other JSON passes for an empty plan.
    #[serde(rename = "format_version")]
    _version: String,
    #[serde(default, borrow)]
    resource_changes: Vec<Resource<'a>>,
    #[serde(default)]
    variables: BTreeMap<String, Json>,
    #[serde(default)]
    configuration: Configuration,
}

#[derive(Default, Deserialize)]
struct Configuration {
    #[serde(default)]
    root_module: Module,
}

#[derive(Default, Deserialize)]
struct Module {
    #[serde(default)]
    variables: BTreeMap<String, Json>,
}

#[derive(Deserialize)]
struct Resource<'a> {
    address: String,
    mode: String,
    #[serde(rename = "type", default)]
    ty: String,
    #[serde(borrow)]
    change: Change<'a>,
}

/// The values stay text until they are needed, which for most resources is never.
#[derive(Deserialize)]
pub(crate) struct Change<'a> {
    pub actions: Vec<String>,
    pub importing: Option<Json>,
    #[serde(default)]
    replace_paths: Vec<Json>,
    #[serde(borrow)]
    pub before: Option<&'a RawValue>,
    pub after: Option<&'a RawValue>,
    pub after_unknown: Option<&'a RawValue>,
    pub before_sensitive: Option<&'a RawValue>,
    pub after_sensitive: Option<&'a RawValue>,
}

impl<'a> Plan<'a> {
    /// Reads what `show -json` printed for a plan.
    pub fn parse(json: &'a [u8]) -> serde_json::Result<Self> {
        serde_json::from_slice(json)
    }

    /// The texts that variables hold, other than the defaults in the code.
    pub fn undeclared_values(&self) -> impl Iterator<Item = &str> {
        let declared =
            |name: &String| self.configuration.root_module.variables.get(name).map(|variable| &variable["default"]);
        let given = self.variables.iter().filter(move |(name, variable)| declared(name) != Some(&variable["value"]));
        given.filter_map(|(_, variable)| variable["value"].as_str())
    }

    /// Counts the plain imports, and describes every other change.
    pub fn judge(&self, secrets: &Secrets, recorded: &Recorded) -> serde_json::Result<Verdict> {
        let mut verdict = Verdict::default();
        for Resource { address, ty, change, .. } in
            self.resource_changes.iter().filter(|resource| resource.mode == "managed")
        {
            let kind = match change.actions.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                ["no-op"] => {
                    *if change.importing.is_some() { &mut verdict.imports } else { &mut verdict.unchanged } += 1;
                    continue;
                }
                ["create"] => Kind::Create,
                ["delete"] => Kind::Delete,
                ["forget"] => Kind::Forget,
                [_, _] => Kind::Replace,
                _ => Kind::Update,
            };
            if kind == Kind::Update && change.only_records(recorded.get(ty).map_or(&[], Vec::as_slice))? {
                *if change.importing.is_some() { &mut verdict.imports } else { &mut verdict.unchanged } += 1;
                verdict.recorded += 1;
                continue;
            }
            let import_id = change.importing.as_ref().and_then(|import| Some(secrets.scrub(import["id"].as_str()?)));
            let mut difference = Difference { import_id, ..Difference::new(kind, address.clone()) };
            if matches!(kind, Kind::Update | Kind::Replace) {
                difference.settings = secrets.compare(change.sides()?);
                difference.detail = difference.settings.is_empty().then(|| NOTHING_VISIBLE.to_owned());
            }
            verdict.differences.push(difference);
        }
        Ok(verdict)
    }
}

pub(crate) fn read(raw: Option<&RawValue>) -> serde_json::Result<Json> {
    raw.map_or(Ok(Json::Null), |raw| serde_json::from_str(raw.get()))
}

/// A plan leaves out of `new` what is not known yet.
fn agrees(old: &Json, new: &Json, unknown: &Json) -> bool {
    match (old, new) {
        _ if *unknown == true => true,
        (Json::Object(one), Json::Object(other)) => {
            let mut names = one.keys().chain(other.keys().filter(|name| !one.contains_key(*name)));
            names.all(|name| agrees(&old[name], &new[name], &unknown[name]))
        }
        (Json::Array(one), Json::Array(other)) => {
            one.len() == other.len() && (0..one.len()).all(|at| agrees(&old[at], &new[at], &unknown[at]))
        }
        _ => old == new,
    }
}

fn is_zero(value: &Json) -> bool {
    [Json::Null, false.into(), 0.into(), "".into()].contains(value)
}

fn is_unset(value: &Json) -> bool {
    [Json::Null, "".into(), Json::Array(Vec::new())].contains(value)
}

fn has_unknown(unknown: &Json) -> bool {
    match unknown {
        Json::Object(members) => members.values().any(has_unknown),
        Json::Array(items) => items.iter().any(has_unknown),
        flag => *flag == true,
    }
}

impl Change<'_> {
    /// Whether it only marks values as sensitive, or sets some of the arguments as a first apply does.
    pub fn only_records(&self, arguments: &[String]) -> serde_json::Result<bool> {
        let (old, mut new, unknown) = (read(self.before)?, read(self.after)?, read(self.after_unknown)?);
        if old == new {
            return Ok(!has_unknown(&unknown));
        }
        let mut records = false;
        for (name, value) in new.as_object_mut().into_iter().flatten().filter(|(name, value)| old[*name] != **value) {
            // An import leaves such an argument unset, or turns on one that skips a safeguard.
            let is_recorded = arguments.contains(name) && (is_unset(&old[name]) || *value == false);
            records |= is_recorded;
            // Once anything changes, SDKv2 spells out each unset zero too.
            if is_recorded || (old[name].is_null() && is_zero(value)) {
                value.clone_from(&old[name]);
            }
        }
        Ok(records && agrees(&old, &new, &unknown))
    }

    /// With only the arguments that tell the story.
    fn sides(&self) -> serde_json::Result<[Side; 2]> {
        let mut sides = [
            Side { values: read(self.before)?, sensitive: read(self.before_sensitive)?, unknown: Json::Null },
            Side {
                values: read(self.after)?,
                sensitive: read(self.after_sensitive)?,
                unknown: read(self.after_unknown)?,
            },
        ];
        let [old, new] = sides.each_ref().map(|side| side.values.clone());
        // As `tags_all` repeats `tags`.
        let is_echo = |name: &str| name.strip_suffix("_all").is_some_and(|base| old[base] != new[base]);
        let is_cause =
            |name: &str| self.replace_paths.is_empty() || self.replace_paths.iter().any(|path| path[0] == name);
        for members in sides.iter_mut().filter_map(|side| side.values.as_object_mut()) {
            members.retain(|name, value| is_cause(name) && !is_echo(name) && *value != "");
        }
        Ok(sides)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn said(change: &Json, variables: &Json) -> String {
        let plan = json!({
            "format_version": "1.2",
            "variables": variables,
            "resource_changes": [
                {"address": "t.a", "type": "t", "mode": "managed", "change": change},
                {"address": "data.t.b", "mode": "data", "change": {"actions": ["read"]}},
            ],
        });
        let text = plan.to_string();
        let plan = Plan::parse(text.as_bytes()).unwrap();
        let verdict = plan
            .judge(
                &Secrets::of_variables(plan.undeclared_values(), "no such folder".as_ref()),
                &[("t".to_owned(), vec!["document".to_owned(), "skip".to_owned()])].into(),
            )
            .unwrap();
        verdict.differences.iter().flat_map(Difference::lines).collect::<Vec<_>>().join("\n")
    }

    #[test]
    fn an_update_that_only_records_an_argument_is_no_difference() {
        let change = |was: Json, size| {
            json!({
                "actions": ["update"],
                "before": {"document": was, "live": {"size": 1, "labels": {"a": "b"}}},
                "after": {"document": {"size": size}, "live": {"size": size}},
                "after_unknown": {"live": {"labels": true}},
            })
        };
        assert_eq!(said(&change(Json::Null, 1), &json!({})), "");
        assert!(said(&change(Json::Null, 2), &json!({})).contains("live.size: 1 -> 2"));
        assert!(said(&change(json!({"size": 3}), 1), &json!({})).contains("document.size: 3 -> 1"));
    }

    #[test]
    fn a_switch_is_only_recorded_when_it_is_turned_off() {
        let change = |was: bool| json!({"actions": ["update"], "before": {"skip": was}, "after": {"skip": !was}});
        assert_eq!(said(&change(true), &json!({})), "");
        assert!(said(&change(false), &json!({})).contains("skip: false -> true"));
    }

    #[test]
    fn an_update_that_only_marks_a_value_is_no_difference() {
        let change = |new: &str| json!({"actions": ["update"], "before": {"a": "x"}, "after": {"a": new}, "after_sensitive": {"a": true}});
        assert_eq!(said(&change("x"), &json!({})), "");
        assert!(said(&change("y"), &json!({})).contains("would be changed"));
    }

    /// A definition's schema nests deeply, so visiting a field twice would take for ever.
    #[test]
    fn objects_are_compared_at_any_depth() {
        let nested = |leaf| (0..64).fold(leaf, |inner, _| json!({"a": inner}));
        let old = nested(json!({"old": 1}));
        let news = [json!({"old": 1}), json!({"old": 1, "new": 2}), json!({})];
        assert_eq!(news.map(|leaf| agrees(&old, &nested(leaf), &Json::Null)), [true, false, false]);
    }

    #[test]
    fn an_update_names_each_setting_once() {
        let side = |size, team| json!({"size": size, "tags": {"team": team}, "tags_all": {"team": team}, "arn": "x"});
        let change =
            json!({"actions": ["update"], "importing": {"id": "i"}, "before": side(1, "a"), "after": side(2, "b")});
        assert_eq!(
            said(&change, &json!({})),
            "~ t.a (i) would be changed (live -> code)\n    ~ size: 1 -> 2\n    ~ tags.team: \"a\" -> \"b\""
        );
    }

    #[test]
    fn a_replacement_names_only_its_cause() {
        let change = json!({
            "actions": ["delete", "create"],
            "replace_paths": [["name"]],
            "before": {"name": "a", "size": 1, "id": "a"},
            "after": {"name": "b", "size": null},
            "after_unknown": {"id": true},
        });
        assert!(said(&change, &json!({})).ends_with("again (live -> code)\n    ~ name: \"a\" -> \"b\""));
    }

    #[test]
    fn no_secret_shows_however_it_is_known_to_be_one() {
        let side = |text: &str| {
            let [marked, named, given] = ["one", "two", "three"].map(|word| format!("{text} {word}"));
            json!({"marked": [marked], "env": {"DB_PASSWORD": named.replace(' ', "-"), "INNOCENT": given}})
        };
        let change = json!({
            "actions": ["update"],
            "before": side("live hidden"),
            "after": side("code hidden"),
            "before_sensitive": {"marked": true},
            "after_sensitive": {"marked": [true]},
        });
        let text = said(&change, &json!({"innocent": {"value": "code hidden three"}}));
        assert_eq!((text.matches("(secret)").count(), text.contains("hidden")), (3, false), "{text}");
    }

    #[test]
    fn an_update_with_nothing_to_show_says_why() {
        let change = json!({"actions": ["update"], "before": {"a": "x"}, "after": {}, "after_unknown": {"a": true}});
        assert!(said(&change, &json!({})).ends_with(NOTHING_VISIBLE));
    }
}
