//! Names the drift in what a transform makes, which cannot be worked backwards.

use unclick_changes::{Change, Kind, Resolution};
use unclick_template::{Document, Item, UNKNOWN};

use crate::changes::change;
use crate::compare::{Difference, Verdict};
use crate::run::{Progress, Syncer};
use crate::values::{as_evaluated, below, get};
use crate::{Seen, Site};

impl Syncer<'_> {
    /// The drift of what the code has only in another form, or not by name at all.
    pub fn made_by_transforms(&self, Progress { code, scope, .. }: &Progress) -> Vec<(Change, Site)> {
        let (mut changes, Self { stack, .. }) = (Vec::new(), self);
        let declared = |template: &Document, name| template.declared("Resources", name).map(Item::json);
        for (name, seen) in stack.resources.iter().filter(|(name, _)| (self.is_wanted)(name)) {
            let is_own = self.is_own(&code.template, name);
            let is_as_sent = declared(stack.original, name) == declared(stack.processed, name);
            if is_as_sent || !is_own && self.is_own(stack.original, name) {
                continue;
            }
            let sources = code.template.section("Resources").iter().filter(|entry| name.starts_with(&entry.key));
            let source = sources.max_by_key(|entry| entry.key.len()).map(|entry| entry.key.as_str());
            let at = source.map_or_else(|| vec!["Transform".to_owned()], |key| below(&[], &["Resources", key]));
            let reason = Some("A transform makes this, so edit what it is made from.".to_owned());
            let Seen::Live(live) = seen else {
                let change = Change { reason, ..Change::new(name, Kind::Deleted, Resolution::NotEditable) };
                changes.extend((!is_own).then_some((change, Site::Template(at))));
                continue;
            };
            let own = source.map(|key| code.template.properties(key, scope)).unwrap_or_default();
            let is_hidden = |Difference { path, names, action, .. }: &Difference| {
                if !is_own {
                    // Its source often has the same property, which someone may have edited since.
                    return action.value().is_none_or(|new| get(&own, path) != Some(&as_evaluated(new)));
                }
                let property = [below(&at, &["Properties"]), names.iter().take(1).cloned().collect()].concat();
                let [written, sent] = [&code.template, stack.original].map(|one| one.at(&property).map(Item::json));
                written == sent
                    && (0..=path.len()).any(|length| get(&own, &path[..length]).is_some_and(|value| *value == UNKNOWN))
            };
            let deployed = stack.processed.properties(name, &self.deployed_scope);
            for difference in self.differences(name, live, &deployed, code) {
                if matches!(difference.verdict, Verdict::Drift | Verdict::Replacing) && is_hidden(&difference) {
                    let site = Site::Template([below(&at, &["Properties"]), difference.names.clone()].concat());
                    changes.push((
                        Change { reason: reason.clone(), ..change(&difference, Resolution::NotEditable) },
                        site,
                    ));
                }
            }
        }
        changes
    }
}
