//! Repairs a choice whose plan would change something.

use unclick_model::{Step, Value};

use super::{Attempt, Search};
use crate::Hints;
use crate::compare::{Change, ValueCounts};
use crate::draft::{Choice, Draft};
use crate::hints::lists;
use crate::layout::{names, value_at};
use crate::text::parse_json;

/// How one plan departs from the live state.
pub(super) struct Drift<'a> {
    draft: &'a Draft,
    hints: &'a Hints,
    /// The choice that was planned.
    before: Choice,
    causes: Vec<&'a Change<'a>>,
    /// The nodes at or within a cause.
    affected: Vec<usize>,
    /// Those of them that are not written, and could be.
    absent: Vec<usize>,
    live: ValueCounts<'a>,
    planned: ValueCounts<'a>,
}

impl<'a> Drift<'a> {
    pub fn new<J>(search: &Search<'a, J>, attempt: &Attempt, planned: &'a Value, changes: &'a [Change<'a>]) -> Self {
        let Search { block, object, draft, hints, .. } = *search;
        let (before, causes) = (attempt.choice.clone(), causes(changes));
        let changed = |at: &usize| causes.iter().any(|change| draft.nodes[*at].location.starts_with(&change.location));
        let affected: Vec<usize> = (0..draft.nodes.len()).filter(changed).collect();
        let is_free = |at: &usize| !draft.lineage(*at).any(|at| attempt.banned[at]);
        let absent = affected.iter().copied().filter(|at| !draft.is_written(&before, *at)).filter(is_free).collect();
        let (live, planned) = (ValueCounts::of(block, &object.state), ValueCounts::of(block, planned));
        Self { draft, hints, before, causes, affected, absent, live, planned }
    }

    /// Tries the remedies from the most faithful to the least, and stops at the first that changes anything.
    pub fn answer(&self, attempt: &mut Attempt) -> bool {
        let remedies = [
            Self::ignore_misread,
            Self::restore_lost_values,
            Self::ignore_unwritable,
            Self::restore_blocks,
            Self::restore_zeros,
            Self::restore_empties,
            Self::ignore_harmless,
            Self::ignore_moved_and_reformatted,
            Self::ignore_blank_blocks,
        ];
        remedies.iter().any(|remedy| {
            remedy(self, attempt);
            attempt.choice != self.before
        })
    }

    pub fn describe(&self) -> String {
        let mut names: Vec<String> = self.causes.iter().map(|change| change.name()).collect();
        names.dedup();
        format!("a plan would change {}", names.join(", "))
    }

    /// Where the import only left a part unset, a later remedy ignores just that part.
    fn ignore_misread(&self, attempt: &mut Attempt) {
        for path in self.hints.misread.iter().map(|name| vec![Step::Attribute(name.clone())]) {
            let is_wrong = |change: &&Change| change.location.starts_with(&path) && !change.before.is_zero();
            if self.causes.iter().any(is_wrong) && !attempt.choice.ignored.contains(&path) {
                attempt.choice.ignored.retain(|part| !part.starts_with(&path));
                attempt.choice.ignored.push(path);
            }
        }
    }

    /// One that is written already takes a more literal form.
    fn restore_lost_values(&self, attempt: &mut Attempt) {
        self.put_back(attempt, |at| self.is_lost(at));
        for &at in self.affected.iter().filter(|at| self.draft.is_written(&self.before, **at) && self.is_lost(**at)) {
            attempt.choice.form[at] = (self.before.form[at] + 1).min(self.draft.nodes[at].forms.len() - 1);
        }
    }

    fn ignore_unwritable(&self, attempt: &mut Attempt) {
        let is_unwritable =
            |change: &Change| attempt.unwritable.iter().any(|at| self.draft.nodes[*at].location == change.location);
        self.ignore(&mut attempt.choice, |change| self.import_left_unset(change) || is_unwritable(change));
    }

    /// A block can matter by being there, whatever it holds.
    fn restore_blocks(&self, attempt: &mut Attempt) {
        self.put_back(attempt, |at| {
            let node = &self.draft.nodes[at];
            node.is_block() && node.parent.is_none_or(|parent| self.draft.is_written(&self.before, parent))
        });
    }

    /// Some providers tell `false` from null.
    fn restore_zeros(&self, attempt: &mut Attempt) {
        self.put_back(attempt, |at| !self.draft.nodes[at].value.is_empty());
    }

    /// A few tell "" from null.
    fn restore_empties(&self, attempt: &mut Attempt) {
        self.put_back(attempt, |at| self.draft.nodes[at].value.is_empty());
    }

    /// What is left may be only SDKv2 turning null into "" or a default, where no configuration can reach.
    fn ignore_harmless(&self, attempt: &mut Attempt) {
        let nodes = &self.draft.nodes;
        self.ignore(&mut attempt.choice, |change| {
            let inside: Vec<usize> =
                self.affected.iter().copied().filter(|at| nodes[*at].location.starts_with(&change.location)).collect();
            let keeps_all = inside.iter().all(|at| nodes[*at].value.is_zero() || !self.is_lost(*at));
            change.before.is_zero() || (!inside.is_empty() && keeps_all)
        });
    }

    fn ignore_moved_and_reformatted(&self, attempt: &mut Attempt) {
        let moved = self.hints.moved.iter().flat_map(|moved| &moved.paths);
        // A map changes as a whole, and only some of its keys may be moved.
        let holds = |change: &Change, path: &[Step]| {
            let key = path.strip_prefix(&change.location[..]);
            matches!(change.before, Value::Map(_)) && key.is_some_and(|key| !value_at(change.before, key).is_null())
        };
        let changed = moved
            .filter(|path| self.causes.iter().any(|change| change.location.starts_with(path) || holds(change, path)));
        attempt.choice.ignored.extend(changed.filter(|path| !self.before.ignored.contains(path)).cloned());
        self.ignore(&mut attempt.choice, only_reformats);
    }

    /// Some importers leave a `timeouts` block with nothing in it. It comes last, since any replacement drops that too.
    fn ignore_blank_blocks(&self, attempt: &mut Attempt) {
        let is_blank = |value: &Value| matches!(value, Value::Map(members) if members.values().all(Value::is_null));
        self.ignore(&mut attempt.choice, |change| is_blank(change.before));
    }

    fn put_back(&self, attempt: &mut Attempt, fits: impl Fn(usize) -> bool) {
        self.absent.iter().filter(|at| fits(**at)).for_each(|at| attempt.put_back(self.draft, *at));
    }

    fn ignore(&self, choice: &mut Choice, fits: impl Fn(&Change) -> bool) {
        let changes =
            self.causes.iter().filter(|change| is_ignorable(change, &self.before, self.hints) && fits(change));
        choice.ignored.extend(changes.map(|change| change.location.clone()));
    }

    fn is_lost(&self, at: usize) -> bool {
        let node = &self.draft.nodes[at];
        !node.is_block() && self.live.loses(&self.planned, &node.path, &node.value)
    }

    /// Whether ignoring the change would hide no live setting.
    fn import_left_unset(&self, change: &Change) -> bool {
        let found = self.draft.nodes.iter().enumerate().find(|(_, node)| node.location == change.location);
        let writable = found.is_some_and(|(at, node)| {
            !node.supplied && !node.value.is_empty() && !self.draft.is_written(&self.before, at)
        });
        let unset =
            change.before.is_zero() && !change.after.is_empty() && (change.before.is_null() || !change.after.is_zero());
        matches!(change.before, Value::Bytes(_)) || (unset && !(writable && change.after.is_zero()))
    }
}

/// Some providers normalise the JSON that is written, and not the JSON that they read.
fn only_reformats(change: &Change) -> bool {
    let json = |value: &Value| parse_json(value.as_str()?);
    json(change.before).is_some_and(|before| json(change.after) == Some(before))
}

fn is_ignorable(change: &Change, choice: &Choice, hints: &Hints) -> bool {
    // Ignoring it would hide that the provider's default tags are about to be added.
    let is_all_tags = matches!(change.location.last(), Some(Step::Attribute(name)) if *name == hints.all_tags);
    // A destroy goes by the state, which would never get the default.
    let is_default_to_keep =
        change.before.is_zero() && !change.after.is_zero() && lists(&hints.decide_retirement, &names(&change.location));
    !is_all_tags
        && !is_default_to_keep
        && !choice.ignored.contains(&change.location)
        && !change.location.iter().any(|step| matches!(step, Step::Key(_)))
}

/// Once anything changes, what the provider computes turns unknown. That is a cause only if nothing else is.
fn causes<'c, 'v>(changes: &'c [Change<'v>]) -> Vec<&'c Change<'v>> {
    let any_known = changes.iter().any(|change| *change.after != Value::Unknown);
    changes.iter().filter(|change| !any_known || *change.after != Value::Unknown).collect()
}
