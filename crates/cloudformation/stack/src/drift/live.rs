//! Adds what unclick's own look at the live resources shows to CloudFormation's results.

use serde_json::Value as Json;
use unclick_aws::{Catalog, Inspection, Live, Part, StackResourceId};
use unclick_template::{UNKNOWN, compare};

use super::detection::concealer_of;
use super::{Compared, Difference, Drift, INERT, NESTED_STACK, Undeclared, unmentioned};
use crate::remote::Deployed;

impl Drift {
    pub(super) fn add_live_findings(&mut self, stack: &Deployed, inspection: &Inspection, catalog: &Catalog) {
        let Some(template) = inspection.templates.get(stack.id()) else {
            self.failures.push("its resources were not searched for what the template lacks".into());
            return;
        };
        let mut unsearched = Vec::new();
        for resource in self.resources.iter_mut().filter(|resource| resource.status != "DELETED") {
            let holder = StackResourceId { stack_id: stack.id().to_owned(), logical_id: resource.logical_id.clone() };
            let (live, parts) = (inspection.resources.get(&holder), inspection.parts.get(&holder));
            let attached = inspection.attached.get(&holder).map_or(&[][..], Vec::as_slice);
            let declared = template.document.properties(&resource.logical_id, &template.scope);
            if !resource.is_checked() && (live.is_some() || parts.is_some()) {
                resource.compare(&declared, live, parts.map_or(&[], Vec::as_slice));
            } else if live.is_some() && attached.is_empty() && inspection.problems.is_empty() {
                resource.ignore_additions(&catalog.declaring_lists(&resource.ty));
            }
            for attachment in attached {
                let id = inspection.secrets.scrub(&attachment.id);
                if attachment.is_doubtful {
                    self.failures.push(format!(
                        "whether {} declares {id}, since one of its values is not known",
                        resource.logical_id
                    ));
                } else {
                    resource.undeclared.push(Undeclared { ty: attachment.ty.clone(), id });
                }
            }
            for Difference { expected, actual, .. } in &mut resource.differences {
                let scrubbed = inspection.secrets.scrub(actual);
                // Where the live value is a secret, so is the one that it replaced.
                *expected = if scrubbed == *actual { inspection.secrets.scrub(expected) } else { Live::SECRET.into() };
                *actual = scrubbed;
            }
            let has_settings = parts.is_none() && resource.ty != NESTED_STACK && !INERT.contains(&resource.ty.as_str());
            match live {
                Some(live) => {
                    resource.unmentioned = unmentioned::settings(&resource.logical_id, live, &declared, stack)
                }
                None if has_settings && resource.is_checked() && inspection.unfound.contains(&holder) => {
                    self.failures.push(format!("what was added to {}, since no listing shows it", resource.logical_id));
                }
                None => unsearched.extend((has_settings && resource.is_checked()).then(|| resource.logical_id.clone())),
            }
        }
        if !unsearched.is_empty() {
            self.notes.push(format!("not searched for unmentioned settings: {}", unsearched.join(", ")));
        }
    }
}

impl Compared {
    /// For a type that CloudFormation does not check.
    fn compare(&mut self, declared: &Json, live: Option<&Live>, parts: &[Part]) {
        let concealer = concealer_of([declared.clone()]);
        let shown = |value: &Json| {
            concealer.scrub(&value.as_str().map_or_else(|| value.to_string(), str::to_owned)).replace(UNKNOWN, "?")
        };
        let differences = |within: &str, declared: &Json, live: &Json| {
            let difference = |(name, _): (&str, bool)| Difference {
                path: format!("{within}{name}"),
                kind: "NOT_EQUAL".into(),
                expected: shown(&declared[name]),
                actual: shown(&live[name]),
            };
            compare(declared, live).filter(|(_, agrees)| !agrees).map(difference).collect::<Vec<_>>()
        };
        self.differences = live.map(|live| differences("", declared, &live.properties)).unwrap_or_default();
        // A DNS record is listed as a part of itself, so do not compare it twice.
        for part in parts.iter().filter(|part| live.is_none() || part.declared != *declared) {
            let name = shown(&part.name.as_str().into());
            if part.exists {
                self.differences.extend(differences(&format!("{name}: "), &part.declared, &part.properties));
            } else {
                self.differences.push(Difference {
                    path: name,
                    kind: "REMOVE".into(),
                    expected: "missing".into(),
                    actual: String::new(),
                });
            }
        }
        // A whole document or list that is not known was not compared.
        let hides = |declared: &Json, live: &Json| {
            let mut unknown = declared.as_object().into_iter().flatten().filter(|(_, value)| **value == UNKNOWN);
            *declared == UNKNOWN || unknown.any(|(name, _)| live[name].is_object() || live[name].is_array())
        };
        let is_partial = live.is_some_and(|live| hides(declared, &live.properties))
            || parts.iter().any(|part| hides(&part.declared, &part.properties));
        if !self.differences.is_empty() {
            "MODIFIED".clone_into(&mut self.status);
        } else if !is_partial {
            "IN_SYNC".clone_into(&mut self.status);
        }
    }

    /// CloudFormation takes a rule or a policy for drift even if another stack added it.
    fn ignore_additions(&mut self, lists: &[&str]) {
        let count = self.differences.len();
        let is_element = |path: &str| lists.contains(&path.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'));
        self.differences.retain(|difference| difference.kind != "ADD" || !is_element(&difference.path));
        if count > 0 && self.differences.is_empty() {
            "IN_SYNC".clone_into(&mut self.status);
        }
    }
}
