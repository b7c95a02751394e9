//! Compares one resource three ways: the code, the deployed template and the live resource.

mod documents;
mod lists;
mod spelling;

use std::collections::BTreeSet;

use serde_json::Value as Json;
use unclick_cloudformation::{Schema, Shape};
use unclick_template::{UNKNOWN, agrees_in_policy};

use crate::values::{Action, Step, as_evaluated, scalar, texts};
use crate::{Account, Live};
use spelling::{is_off, may_be_deployed, reads_as_deployed};

/// Starts the text that stands for an attribute of a deleted resource.
pub(crate) const GONE: &str = "\u{2400}";

/// Which sides have moved since the deployment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Drift,
    CodeAhead,
    Conflict,
    /// With the catalogue's sentence on the controller.
    Controlled(String),
    /// The live resource has moved, in a property whose edit would replace it.
    Replacing,
}

/// One place where the code and the live resource differ.
#[derive(Clone, Debug)]
pub(crate) struct Difference {
    pub resource: String,
    /// Within the code's evaluated properties.
    pub path: Vec<Step>,
    /// The same without the indexes.
    pub names: Vec<String>,
    /// As people call it, such as `Tags.Team`.
    pub setting: Vec<String>,
    pub code: Option<Json>,
    pub action: Action,
    pub verdict: Verdict,
    pub is_secret: bool,
}

impl Difference {
    /// Whether they are one difference, although other edits have shifted its indexes.
    pub fn is(&self, other: &Self) -> bool {
        self.resource == other.resource
            && self.setting == other.setting
            && self.action == other.action
            && (self.code == other.code || matches!(self.action, Action::Set(_)))
    }

    /// Whether the code has an attribute of a deleted resource there.
    pub fn is_about_deleted(&self) -> bool {
        self.code.iter().flat_map(texts).any(|text| text.contains(GONE))
    }
}

/// What each side has at one place.
#[derive(Clone, Copy)]
pub(crate) struct Sides<'j> {
    pub code: Option<&'j Json>,
    pub deployed: Option<&'j Json>,
    pub live: Option<&'j Json>,
    pub chosen: Option<&'j Json>,
}

#[derive(Clone, Default)]
struct Place {
    path: Vec<Step>,
    names: Vec<String>,
    setting: Vec<String>,
    shape: Option<Shape>,
    /// Within a map whose keys are the user's own, where a service changes nothing.
    is_free: bool,
    in_policy: bool,
}

impl Place {
    fn member(&self, name: &str) -> Self {
        let mut inner = self.clone();
        inner.path.push(Step::Key(name.to_owned()));
        inner.names.push(name.to_owned());
        inner.setting.push(name.to_owned());
        inner.shape = self.shape.and_then(|shape| shape.property(name)).map(|(_, shape)| shape);
        inner.is_free |= self.shape.is_some_and(|shape| shape.members().is_empty());
        inner
    }
}

pub(crate) struct Comparer<'a> {
    pub resource: &'a str,
    pub schema: Option<Schema>,
    pub live: &'a Live,
    pub account: &'a dyn Account,
}

impl Comparer<'_> {
    /// Both are evaluated properties.
    pub fn differences(&self, code: &Json, deployed: &Json) -> Vec<Difference> {
        let none = Json::Object(serde_json::Map::new());
        let [code, deployed] = [code, deployed].map(|side| Some(if side.is_null() { &none } else { side }));
        let sides = Sides { code, deployed, live: Some(&self.live.properties), chosen: Some(&self.live.chosen) };
        let mut found = self.compare(&Place { shape: self.schema.map(Schema::properties), ..Place::default() }, sides);
        found.retain_mut(|difference| self.judge(difference));
        found
    }

    /// False if it can only be a matter of spelling.
    fn judge(&self, difference: &mut Difference) -> bool {
        let flat = |name: &str| name.replace('_', "").to_ascii_lowercase();
        let is_moved = |(argument, _): &&(String, String)| {
            let last = flat(argument.rsplit('.').next().unwrap_or_default());
            difference.names.iter().any(|name| flat(name).starts_with(last.trim_end_matches('y')))
        };
        if difference.verdict == Verdict::CodeAhead || difference.is_about_deleted() {
            return true;
        }
        if let Some((_, because)) = self.live.moved.iter().find(is_moved) {
            difference.verdict = Verdict::Controlled(because.clone());
        } else if self.schema.is_some_and(|schema| schema.is_within_create_only(&difference.names)) {
            // Few of these can be changed by hand, such as a rule's ports.
            let is_figure = |value: Option<&Json>| {
                value.and_then(scalar).is_some_and(|text| text.starts_with(|c: char| c.is_ascii_digit()))
            };
            if difference.verdict == Verdict::Drift {
                difference.verdict = Verdict::Replacing;
            }
            return difference.path.len() == 1
                && is_figure(difference.code.as_ref())
                && is_figure(difference.action.value());
        }
        true
    }

    fn compare(&self, at: &Place, sides: Sides) -> Vec<Difference> {
        let Sides { code, deployed, live, chosen } = sides;
        let (code, live) = match (code, live) {
            (Some(code), _) if *code == UNKNOWN => return Vec::new(),
            // A null stands for what AWS never returns.
            (_, Some(Json::Array(live))) if live.contains(&Json::Null) => return Vec::new(),
            (_, Some(Json::String(live))) if live.contains(UNKNOWN) => return Vec::new(),
            (Some(code), Some(live)) if !live.is_null() => (code, live),
            // One by one, since the list may have elements that only other stacks get.
            (Some(code @ Json::Array(items)), None) if !items.is_empty() && self.is_unset(at, code) => {
                return self.elements(at, sides);
            }
            (Some(code), None) if self.is_unset(at, code) => return vec![self.difference(at, sides, Action::Remove)],
            (None, Some(live)) => {
                let chosen = if at.is_free { Some(live) } else { chosen }.filter(|chosen| !chosen.is_null());
                let action = chosen.map(|chosen| Action::Set(chosen.clone()));
                return action.map(|action| self.difference(at, sides, action)).into_iter().collect();
            }
            _ => return Vec::new(),
        };
        if at.in_policy && agrees_in_policy(code, live) {
            return Vec::new();
        }
        let is_known = deployed.is_none_or(|deployed| *deployed != UNKNOWN);
        match (code, live) {
            (Json::Object(_), Json::Object(_)) if is_known => return self.members(at, sides),
            (Json::Array(_), _) if is_known => return self.elements(at, sides),
            (Json::Object(_), Json::String(text)) if let Some(parsed) = documents::parsed(text) => {
                return self.within_text(at, sides, &parsed);
            }
            (Json::String(text), _) if let Some(found) = self.as_document(at, sides, text) => return found,
            (_, Json::Array(items)) if items.len() == 1 && !code.is_array() => {
                let chosen = chosen.and_then(|chosen| chosen.get(0));
                return self.compare(at, Sides { live: items.first(), chosen, ..sides });
            }
            _ => {}
        }
        let is_same = match (code, scalar(live)) {
            (Json::String(code), Some(live)) => self.is_same_text(at, code, &live),
            _ => !is_known && self.agrees(at, Some(code), sides),
        };
        let wanted = chosen.filter(|_| live.is_object()).unwrap_or(live);
        Vec::from_iter((!is_same).then(|| self.difference(at, sides, Action::Set(wanted.clone()))))
    }

    fn members(&self, at: &Place, sides: Sides) -> Vec<Difference> {
        let in_policy = at.in_policy || sides.code.is_some_and(|code| code.get("Statement").is_some());
        let all = [sides.code, sides.live].into_iter().flatten().filter_map(Json::as_object).flatten();
        let names: BTreeSet<&String> = all.map(|(name, _)| name).filter(|name| !name.starts_with("Fn::")).collect();
        let compare = |name: &String| {
            let [code, deployed, live, chosen] =
                [sides.code, sides.deployed, sides.live, sides.chosen].map(|side| side?.get(name));
            // A service gives a policy these, and they grant nothing.
            let is_label = in_policy && ["Id", "Sid", "Version"].contains(&name.as_str());
            let mut inner = Place { in_policy, ..at.member(name) };
            if name == "Value"
                && matches!(at.path.last(), Some(Step::Index(_)))
                && sides.live.and_then(crate::values::pair_name).is_some()
            {
                inner.setting.pop();
            }
            match code.zip(live) {
                None if is_label || code.is_none() && self.is_restated(at, sides, name) => Vec::new(),
                _ => self.compare(&inner, Sides { code, deployed, live, chosen }),
            }
        };
        names.into_iter().flat_map(compare).collect()
    }

    /// Whether a live member that the code lacks says what the code has in another one, such as a name for an id.
    fn is_restated(&self, at: &Place, Sides { code, live, .. }: Sides, name: &str) -> bool {
        let (Some(code), Some(live), Some(shape)) = (code, live, at.shape.filter(|_| !at.is_free)) else {
            return false;
        };
        let stays = |(rival, value): (&String, &Json)| {
            shape.excludes(name, rival) && (live.get(rival).is_some() || !self.is_unset(&at.member(rival), value))
        };
        let (ids, written) = (texts(&live[name]), texts(code));
        let are_written =
            shape.property(name).is_some() && name.ends_with("Ids") && ids.iter().all(|id| written.contains(id));
        are_written || code.as_object().into_iter().flatten().any(stays)
    }

    /// Whether the live resource's lack of what the code has there means that it is not set.
    fn is_unset(&self, at: &Place, code: &Json) -> bool {
        at.is_free
            || !is_off(code)
                && self.schema.is_some_and(|schema| !schema.is_within_write_only(&at.names))
                && self.account.reads(self.resource, &at.names)
    }

    /// Whether a template with this value there would not differ from the live side.
    fn agrees(&self, at: &Place, value: Option<&Json>, sides: Sides) -> bool {
        self.compare(at, Sides { code: value, deployed: value, ..sides }).is_empty()
    }

    fn difference(&self, at: &Place, sides: Sides, action: Action) -> Difference {
        let verdict = self.verdict(at, sides);
        self.with_verdict(at, sides, action, verdict)
    }

    fn with_verdict(&self, at: &Place, sides: Sides, action: Action, verdict: Verdict) -> Difference {
        let Place { path, names, setting, .. } = at.clone();
        let is_secret = sides.live.into_iter().flat_map(texts).any(|text| self.live.secrets.contains(text));
        let (resource, code) = (self.resource.to_owned(), sides.code.cloned());
        Difference { resource, path, names, setting, code, action, verdict, is_secret }
    }

    fn verdict(&self, at: &Place, sides @ Sides { code, deployed, live, .. }: Sides) -> Verdict {
        if code == deployed {
            return Verdict::Drift;
        }
        let is_code = code.zip(deployed).is_some_and(|(code, deployed)| may_be_deployed(code, deployed));
        // Where the deployed value is not wholly known, it may fit both.
        let reads_as = |side: Option<&Json>| {
            side.zip(deployed).is_some_and(|(side, deployed)| reads_as_deployed(&as_evaluated(side), deployed))
        };
        match (is_code, self.agrees(at, deployed, sides)) {
            (true, false) => Verdict::Drift,
            (true, true) if reads_as(code) && !reads_as(live) => Verdict::Drift,
            (true, true) if reads_as(live) && !reads_as(code) => Verdict::CodeAhead,
            (false, true) => Verdict::CodeAhead,
            _ => Verdict::Conflict,
        }
    }
}
