//! The search for a configuration that validates, changes nothing, and restates no default.

use unclick_model::{Block, Diagnostic, Step, Value};
use unclick_plugin::{Error, Object, Plan, Provider};

use crate::Hints;
use crate::blame::{Complaint, blamed, complaint};
use crate::compare::{Change, Tally, changes};
use crate::draft::{ALL_TAGS, Choice, Draft};
use crate::hints::lists;
use crate::layout::{set_at, value_at};
use crate::proposed::proposed;
use crate::text::parse_json;

/// Whoever knows a type's rules: in the product, its provider.
pub trait Judge {
    fn validate(&self, ty: &str, config: &Value) -> impl Future<Output = Result<Vec<Diagnostic>, Error>>;

    /// Plans a create when there is no `prior`.
    fn plan(
        &self,
        ty: &str,
        prior: Option<&Object>,
        proposed: &Value,
        config: &Value,
    ) -> impl Future<Output = Result<Plan, Error>>;
}

impl Judge for Provider {
    async fn validate(&self, ty: &str, config: &Value) -> Result<Vec<Diagnostic>, Error> {
        Provider::validate(self, ty, config).await
    }

    async fn plan(&self, ty: &str, prior: Option<&Object>, proposed: &Value, config: &Value) -> Result<Plan, Error> {
        Provider::plan(self, ty, prior, proposed, config).await
    }
}

/// Every round settles at least one argument, and real types need fewer than ten.
const MAX_ROUNDS: usize = 64;

/// The provider's word on one choice.
enum Verdict {
    Clean,
    Refused(Vec<Diagnostic>),
    WouldChange(Value),
}

pub(crate) struct Outcome {
    pub choice: Choice,
    pub unproven: Option<String>,
    /// Live settings that the provider refuses as configuration, with its reason.
    pub refused: Vec<(String, String)>,
}

pub(crate) struct Search<'a, J> {
    pub judge: &'a J,
    pub ty: &'a str,
    pub block: &'a Block,
    pub object: &'a Object,
    pub draft: &'a Draft,
    pub hints: &'a Hints,
}

/// A choice under repair. No node is both put back and taken out, so the repairs end.
struct Attempt {
    choice: Choice,
    needed: Vec<bool>,
    banned: Vec<bool>,
    /// The banned nodes that `ignore_changes` may protect, since nothing can be written for them.
    unwritable: Vec<usize>,
    refused: Vec<(String, String)>,
}

impl<J: Judge> Search<'_, J> {
    pub async fn run(&self) -> Result<Outcome, Error> {
        let unmarked = vec![false; self.draft.nodes.len()];
        let choice = self.draft.first_choice();
        let (unwritable, refused) = Default::default();
        let mut attempt = Attempt { choice, needed: unmarked.clone(), banned: unmarked, unwritable, refused };
        let unproven = self.settle(&mut attempt).await?;
        let may_plan_afresh = !self.draft.nodes.iter().any(|node| lists(&self.hints.verbatim, &node.path));
        if unproven.is_none() && may_plan_afresh {
            self.trim(&mut attempt).await?;
        }
        Ok(Outcome { choice: attempt.choice, unproven, refused: attempt.refused })
    }

    /// One validate and one plan.
    pub async fn proves(&self, choice: &Choice) -> Result<bool, Error> {
        Ok(matches!(self.verdict(choice).await?, Verdict::Clean))
    }

    async fn verdict(&self, choice: &Choice) -> Result<Verdict, Error> {
        Ok(match self.plan(choice, Some(self.object)).await? {
            Err(errors) => Verdict::Refused(errors),
            Ok(planned) if planned == self.object.state => Verdict::Clean,
            Ok(planned) => Verdict::WouldChange(planned),
        })
    }

    /// Validates and plans as Terraform does, `ignore_changes` included.
    async fn plan(&self, choice: &Choice, prior: Option<&Object>) -> Result<Result<Value, Vec<Diagnostic>>, Error> {
        let mut config = self.draft.config(choice);
        let mut errors = self.judge.validate(self.ty, &config).await?;
        errors.retain(Diagnostic::is_error);
        if !errors.is_empty() {
            return Ok(Err(errors));
        }
        let state = prior.map_or(&Value::Null, |prior| &prior.state);
        let ignore = |value: &mut Value| {
            for location in choice.ignored.iter().filter(|_| prior.is_some()) {
                set_at(value, location, value_at(state, location).clone());
            }
        };
        ignore(&mut config);
        match self.judge.plan(self.ty, prior, &proposed(self.block, state, &config), &config).await {
            Ok(mut plan) => {
                if plan.legacy_type_system {
                    ignore(&mut plan.planned);
                }
                Ok(Ok(plan.planned))
            }
            Err(Error::Diagnostics(errors)) => Ok(Err(errors)),
            Err(other) => Err(other),
        }
    }

    /// Repairs the attempt until it plans clean. Returns why it cannot, if it cannot.
    async fn settle(&self, attempt: &mut Attempt) -> Result<Option<String>, Error> {
        for _ in 0..MAX_ROUNDS {
            match self.verdict(&attempt.choice).await? {
                Verdict::Clean => return Ok(None),
                Verdict::Refused(errors) => {
                    if !self.answer_errors(attempt, &errors) {
                        let said: Vec<String> = errors.iter().map(ToString::to_string).collect();
                        return Ok(Some(format!("the provider refuses it: {}", said.join("; "))));
                    }
                }
                Verdict::WouldChange(planned) => {
                    let changes = changes(self.block, &self.object.state, &planned);
                    if !self.answer_changes(attempt, &planned, &changes) {
                        return Ok(Some(describe(&changes)));
                    }
                }
            }
        }
        Ok(Some(format!("no clean plan within {MAX_ROUNDS} attempts")))
    }

    fn answer_errors(&self, attempt: &mut Attempt, errors: &[Diagnostic]) -> bool {
        let before = attempt.choice.clone();
        for error in errors {
            let blamed = blamed(self.draft, error);
            // Both sides of a conflict complain, and one answer is enough.
            let state = |choice: &Choice, at: usize| (choice.written[at], choice.form[at]);
            if blamed.iter().all(|at| state(&before, *at) == state(&attempt.choice, *at)) {
                self.answer_error(attempt, error, &blamed);
            }
        }
        attempt.choice != before
    }

    fn answer_error(&self, attempt: &mut Attempt, error: &Diagnostic, blamed: &[usize]) {
        let nodes = &self.draft.nodes;
        let complaint = complaint(error);
        let (written, unwritten): (Vec<usize>, Vec<usize>) =
            blamed.iter().partition(|at| self.draft.is_written(&attempt.choice, **at));
        // A required value that cannot be read may not be empty either. Nothing may then overwrite the live one.
        let has_stand_in =
            |at: &&usize| nodes[**at].supplied && attempt.choice.form[**at] + 1 < nodes[**at].forms.len();
        let empty: Vec<usize> = written.iter().filter(has_stand_in).copied().collect();
        if complaint != Complaint::Conflict && !empty.is_empty() {
            for at in empty {
                attempt.choice.form[at] += 1;
                let location = self.draft.ignorable_around(at);
                attempt.choice.ignored.retain(|known| *known != location);
                attempt.choice.ignored.push(location);
            }
            return;
        }
        if complaint == Complaint::Missing {
            let in_written_block =
                |at: &usize| nodes[*at].parent.is_none_or(|at| self.draft.is_written(&attempt.choice, at));
            let best = unwritten
                .into_iter()
                .filter(|at| !attempt.banned[*at])
                .filter(in_written_block)
                .min_by_key(|at| (nodes[*at].value.is_zero(), nodes[*at].value.is_empty()));
            // A zero does not excuse another zero: both go instead.
            let both_zero =
                |at: usize| nodes[at].value.is_zero() && written.iter().any(|other| nodes[*other].value.is_zero());
            if let Some(at) = best.filter(|at| nodes[*at].is_block() || !both_zero(*at)) {
                return self.put_back(attempt, at);
            }
        }
        // What was put back against a supplied value is the import's stand-in for that, such as a hash.
        let meets_supplied = complaint == Complaint::Conflict && written.iter().any(|at| nodes[*at].supplied);
        let is_stand_in = |at: usize| meets_supplied && attempt.needed[at] && !nodes[at].supplied;
        // Of a conflicting pair the shorter name is the readable one: `name` before `name_prefix`.
        let text = error.to_string();
        let first_to_go = written.into_iter().max_by_key(|at| {
            let node = &nodes[*at];
            let quoted =
                complaint == Complaint::Invalid && node.value.as_str().is_some_and(|value| text.contains(value));
            let is_zero = !node.is_block() && node.value.is_zero();
            (is_stand_in(*at), !attempt.needed[*at], quoted, is_zero, !node.required, node.name().len())
        });
        let Some(blamed) = first_to_go else { return };
        let Some(at) = self.draft.lineage(blamed).find(|at| !nodes[*at].required) else { return };
        // The cloud may have raised a limit since this version of the provider.
        let is_out_of_range = complaint == Complaint::Invalid
            && matches!(&nodes[at].value, Value::Number(number) if text.ends_with(&format!("got {number}")));
        attempt.unwritable.extend((is_stand_in(at) || is_out_of_range).then_some(at));
        attempt.choice.written[at] = false;
        attempt.banned[at] = true;
        if complaint != Complaint::Conflict && !nodes[blamed].value.is_zero() {
            attempt.refused.push((nodes[at].path.join("."), text));
        }
    }

    fn put_back(&self, attempt: &mut Attempt, at: usize) {
        for at in self.draft.lineage(at) {
            attempt.choice.written[at] = true;
            attempt.needed[at] = true;
        }
    }

    /// Tries the remedies from the most faithful to the least, and stops at the first that changes anything.
    fn answer_changes(&self, attempt: &mut Attempt, planned: &Value, changes: &[Change]) -> bool {
        let nodes = &self.draft.nodes;
        let before = attempt.choice.clone();
        let known = causes(changes);
        let changed = |at: &usize| known.iter().any(|change| nodes[*at].location.starts_with(&change.location));
        let affected: Vec<usize> = (0..nodes.len()).filter(changed).collect();
        let is_free = |at: &usize| !self.draft.lineage(*at).any(|at| attempt.banned[at]);
        let absent: Vec<usize> =
            affected.iter().copied().filter(|at| !self.draft.is_written(&before, *at)).filter(is_free).collect();

        let (live, planned) = (Tally::of(self.block, &self.object.state), Tally::of(self.block, planned));
        let lost = |at: &usize| !nodes[*at].is_block() && live.loses(&planned, &nodes[*at].path, &nodes[*at].value);
        absent.iter().copied().filter(lost).for_each(|at| self.put_back(attempt, at));
        for at in affected.iter().copied().filter(|at| self.draft.is_written(&before, *at)).filter(lost) {
            attempt.choice.form[at] = (before.form[at] + 1).min(nodes[at].forms.len() - 1);
        }
        if attempt.choice == before {
            let is_unwritable = |change: &Change| {
                is_ignorable(change, &before)
                    && attempt.unwritable.iter().any(|at| nodes[*at].location == change.location)
            };
            let unset = known.iter().filter(|change| self.import_left_unset(change, &before) || is_unwritable(change));
            attempt.choice.ignored.extend(unset.map(|change| change.location.clone()));
        }
        if attempt.choice == before {
            // A block can matter by being there, whatever it holds.
            let outermost = |at: &usize| nodes[*at].parent.is_none_or(|parent| self.draft.is_written(&before, parent));
            absent
                .iter()
                .copied()
                .filter(|at| nodes[*at].is_block())
                .filter(outermost)
                .for_each(|at| self.put_back(attempt, at));
        }
        // Some providers tell `false` from null, and a few tell "" from it.
        for emptiness in [false, true] {
            if attempt.choice == before {
                let zeros = absent.iter().copied().filter(|at| nodes[*at].value.is_empty() == emptiness);
                zeros.for_each(|at| self.put_back(attempt, at));
            }
        }
        if attempt.choice == before {
            // What is left may be only SDKv2 turning null into "" or a default, where no configuration can reach.
            let loses_nothing = |change: &&&Change| {
                let inside: Vec<usize> =
                    affected.iter().copied().filter(|at| nodes[*at].location.starts_with(&change.location)).collect();
                let keeps_all = inside.iter().all(|at| nodes[*at].value.is_zero() || !lost(at));
                (change.before.is_zero() || (!inside.is_empty() && keeps_all)) && is_ignorable(change, &before)
            };
            attempt.choice.ignored.extend(known.iter().filter(loses_nothing).map(|change| change.location.clone()));
        }
        if attempt.choice == before {
            let moved = self.hints.moved.iter().flat_map(|moved| &moved.paths);
            let is_changed = |path: &&Vec<Step>| known.iter().any(|change| change.location.starts_with(path));
            attempt
                .choice
                .ignored
                .extend(moved.filter(is_changed).filter(|path| !before.ignored.contains(path)).cloned());
            let respelt = known.iter().filter(|change| only_respells(change) && is_ignorable(change, &before));
            attempt.choice.ignored.extend(respelt.map(|change| change.location.clone()));
        }
        attempt.choice != before
    }

    /// Whether ignoring the change would hide no live setting.
    fn import_left_unset(&self, change: &Change, choice: &Choice) -> bool {
        let is_here = |at: &usize| self.draft.nodes[*at].location == change.location;
        let node = (0..self.draft.nodes.len()).find(is_here).map(|at| (&self.draft.nodes[at], at));
        let writable = node
            .is_some_and(|(node, at)| !node.supplied && !node.value.is_empty() && !self.draft.is_written(choice, at));
        let unset =
            change.before.is_zero() && !change.after.is_empty() && (change.before.is_null() || !change.after.is_zero());
        is_ignorable(change, choice)
            && (matches!(change.before, Value::Bytes(_)) || (unset && !(writable && change.after.is_zero())))
    }

    /// Removes what only restates a default. A plan against the live state cannot tell which those are, because
    /// providers excuse some omissions there; a plan to create the resource shows what it would really get.
    async fn trim(&self, attempt: &mut Attempt) -> Result<(), Error> {
        let nodes = &self.draft.nodes;
        let may_be_default = |at: &usize| {
            let node = &nodes[*at];
            let fixed = node.required || node.computed || node.kept || node.supplied || attempt.needed[*at];
            !node.is_block() && !fixed && !node.is_particular() && self.draft.is_written(&attempt.choice, *at)
        };
        let live = Tally::of(self.block, &self.object.state);
        let mut trimmed = attempt.choice.clone();
        let mut groups = vec![(0..nodes.len()).filter(may_be_default).collect::<Vec<usize>>()];
        while let Some(group) = groups.pop() {
            if group.is_empty() {
                continue;
            }
            let mut probe = trimmed.clone();
            group.iter().for_each(|at| probe.written[*at] = false);
            match self.plan(&probe, None).await? {
                Ok(planned) => {
                    let planned = Tally::of(self.block, &planned);
                    let is_default = |at: &usize| !live.loses(&planned, &nodes[*at].path, &nodes[*at].value);
                    let defaults: Vec<usize> = group.iter().copied().filter(is_default).collect();
                    // A default can depend on the arguments that just went back in, so ask again.
                    if defaults.len() == group.len() { trimmed = probe } else { groups.push(defaults) }
                }
                Err(_) if group.len() == 1 => {}
                Err(_) => groups.extend(group.chunks(group.len().div_ceil(2)).map(<[usize]>::to_vec)),
            }
        }
        self.refill_emptied_blocks(&attempt.choice, &mut trimmed);
        if trimmed != attempt.choice {
            let untrimmed = std::mem::replace(&mut attempt.choice, trimmed);
            let refusals = attempt.refused.len();
            if self.settle(attempt).await?.is_some() || attempt.refused.len() > refusals {
                attempt.choice = untrimmed;
                attempt.refused.truncate(refusals);
            }
        }
        Ok(())
    }

    /// A block whose defaults apply only while it is there has to stay, and an empty one would say nothing.
    fn refill_emptied_blocks(&self, untrimmed: &Choice, trimmed: &mut Choice) {
        for block in (0..self.draft.nodes.len()).rev() {
            let inside = self.draft.inside(block);
            if !inside.clone().any(|at| self.draft.is_written(trimmed, at)) {
                trimmed.written[inside.clone()].copy_from_slice(&untrimmed.written[inside]);
            }
        }
    }
}

/// Some providers normalise the JSON that is written, and not the JSON that they read.
fn only_respells(change: &Change) -> bool {
    let json = |value: &Value| parse_json(value.as_str()?);
    json(change.before).is_some_and(|before| json(change.after) == Some(before))
}

fn is_ignorable(change: &Change, choice: &Choice) -> bool {
    // Ignoring it would hide that the provider's default tags are about to be added.
    let is_all_tags = matches!(change.location.last(), Some(Step::Attribute(name)) if name == ALL_TAGS);
    !is_all_tags
        && !choice.ignored.contains(&change.location)
        && !change.location.iter().any(|step| matches!(step, Step::Key(_)))
}

/// Once anything changes, what the provider computes turns unknown. That is a cause only if nothing else is.
fn causes<'c, 'v>(changes: &'c [Change<'v>]) -> Vec<&'c Change<'v>> {
    let any_known = changes.iter().any(|change| *change.after != Value::Unknown);
    changes.iter().filter(|change| !any_known || *change.after != Value::Unknown).collect()
}

fn describe(changes: &[Change]) -> String {
    let mut names: Vec<String> = causes(changes).into_iter().map(Change::name).collect();
    names.dedup();
    format!("a plan would change {}", names.join(", "))
}
