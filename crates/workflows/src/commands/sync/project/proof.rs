//! Makes the edits, has Terraform plan them, and drops those that do not give a clean plan.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;
use unclick_changes::{Change, Resolution};
use unclick_edit::{Cause, Difference, Editor, Verdict, Wish, identity};
use unclick_model::{Address, Expr, InstanceKey, Step};
use unclick_verify::{Action, PlanData, PlanError, PlannedResource};

use super::drift::{Comparer, argument, is_in_a_cloud, overlaps};
use super::planning::{Goal, listed};
use crate::console;

/// What is kept or dropped as one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Edit {
    Addition(Address),
    Setting(Address, Vec<Step>),
    Deletion(Address),
}

/// Writes the new resources that are wanted.
pub type Add<'a> = &'a dyn Fn(&mut Editor, &dyn Fn(&Address) -> bool) -> Vec<Change>;

pub struct Proof<'a> {
    pub comparer: &'a Comparer<'a>,
    pub original: &'a Editor,
    /// The plan of the code as it was.
    pub before: &'a PlanData,
    pub add: Add<'a>,
    /// Each with whether the cloud's value is all that it stands for, so that no difference may be left there.
    pub wishes: Vec<(Wish, bool)>,
    pub deleted: Vec<Address>,
}

/// The code with some of the edits.
pub struct Attempt {
    pub editor: Editor,
    pub additions: Vec<Change>,
    pub verdicts: BTreeMap<Edit, Verdict>,
}

pub struct Proven {
    pub attempt: Attempt,
    /// Each with the reason.
    pub dropped: BTreeMap<Edit, String>,
    /// The new resources as they were before any was dropped.
    pub all_additions: Vec<Change>,
    /// The plan of the edited code, if there is any.
    pub plan: Option<PlanData>,
}

/// Something in the plan of the edited code that must not be there.
struct Fault {
    address: Option<Address>,
    path: Vec<Step>,
    /// The file and the line of an error.
    place: Option<(PathBuf, usize)>,
    reason: String,
}

/// A resource in a plan, whether or not it has got a `count` since.
pub fn planned<'p>(plan: &'p PlanData, address: &Address) -> Option<&'p PlannedResource> {
    let mut counted = identity(address);
    counted.instance.key.get_or_insert(InstanceKey::Index(0));
    plan.resources.get(&identity(address)).or_else(|| plan.resources.get(&counted))
}

impl Attempt {
    fn made(&self) -> Vec<Edit> {
        self.verdicts.iter().filter(|(_, verdict)| verdict.refusal.is_none()).map(|(edit, _)| edit.clone()).collect()
    }
}

impl Proof<'_> {
    /// `dropped` has the edits that an earlier round could not prove.
    pub async fn run(&self, mut dropped: BTreeMap<Edit, String>) -> Result<Proven> {
        let (mut corrections, mut all_additions) = (BTreeMap::new(), None);
        loop {
            let attempt = self.attempt(&|edit| !dropped.contains_key(edit), &corrections);
            let all_additions = all_additions.get_or_insert_with(|| attempt.additions.clone());
            let (plan, faults) = self.judge(&attempt).await?;
            if faults.is_empty() {
                return Ok(Proven { attempt, dropped, all_additions: all_additions.clone(), plan });
            }
            if plan.is_some_and(|plan| self.correct(&attempt, &plan, &mut corrections)) {
                continue;
            }
            let mut blamed = blame(&attempt, &faults);
            if blamed.is_empty() {
                blamed.extend(self.first_culprit(&attempt.made(), &corrections, faults).await?);
            }
            anyhow::ensure!(!blamed.is_empty(), "the plan of the edited copy is not clean, and no edit is the cause");
            console::say(&format!("Planning again without {}", console::counted(blamed.len(), "edit")));
            dropped.extend(blamed);
        }
    }

    fn attempt(&self, is_wanted: &dyn Fn(&Edit) -> bool, corrections: &BTreeMap<Edit, Vec<Wish>>) -> Attempt {
        let mut editor = self.original.clone();
        let additions = (self.add)(&mut editor, &|address| is_wanted(&Edit::Addition(address.clone())));
        let setting = |wish: &Wish| Edit::Setting(wish.address.clone(), wish.path.clone());
        let wishes: Vec<Wish> =
            self.wishes.iter().map(|(wish, _)| wish.clone()).filter(|wish| is_wanted(&setting(wish))).collect();
        let deleted: Vec<Address> =
            self.deleted.iter().filter(|address| is_wanted(&Edit::Deletion((*address).clone()))).cloned().collect();
        // A correction of all that a wish is about takes its place, or the first try would stay in the code unused.
        let covering = |wish: &Wish| {
            corrections.get(&setting(wish))?.iter().find(|whole| whole.path.len() < wish.path.len()).cloned()
        };
        let first: Vec<Wish> = wishes.iter().map(|wish| covering(wish).unwrap_or_else(|| wish.clone())).collect();
        let [of_wishes, of_deleted] = editor.apply(&first, &deleted);

        let granted =
            || wishes.iter().zip(&of_wishes).filter(|(_, verdict)| verdict.refusal.is_none()).map(|(wish, _)| wish);
        let checksum = |wish: &Wish| {
            editor.checksum_for(
                &wish.address,
                &wish.path.first()?.bare(),
                &self.before.resources.get(&wish.address)?.cloud,
            )
        };
        let mut further: Vec<Wish> = granted().filter_map(checksum).collect();
        further.dedup();
        further.extend(granted().filter_map(|wish| corrections.get(&setting(wish))).flatten().cloned());
        editor.apply(&further, &[]);

        let added = additions.iter().filter(|change| change.result == Resolution::Written);
        let added = added.filter_map(|change| Some((Edit::Addition(change.address.parse().ok()?), Verdict::default())));
        let edits =
            wishes.iter().map(setting).zip(of_wishes).chain(deleted.into_iter().map(Edit::Deletion).zip(of_deleted));
        Attempt { verdicts: edits.chain(added).collect(), editor, additions }
    }

    async fn judge(&self, attempt: &Attempt) -> Result<(Option<PlanData>, Vec<Fault>)> {
        if attempt.editor.edits_of(self.original).is_empty() {
            return Ok((None, Vec::new()));
        }
        console::say("Planning an edited copy");
        let root = &self.comparer.planning.setup().root;
        let place = |(file, line): (&str, &str)| Some((root.join(file), line.parse().ok()?));
        let fault = |error: PlanError| Fault {
            place: error.place.as_deref().and_then(|spelt| place(spelt.rsplit_once(':')?)),
            reason: format!("The plan of the edit fails: {}", listed(std::slice::from_ref(&error))),
            address: error.address,
            path: Vec::new(),
        };
        Ok(match self.comparer.planning.plan(&attempt.editor, Goal::Everything, async { true }).await? {
            Ok(plan) => {
                let resources = plan.resources.iter().filter(|(_, resource)| resource.action != Action::Nothing);
                let faults =
                    resources.flat_map(|(address, resource)| self.faults_of(attempt, address, resource)).collect();
                (Some(plan), faults)
            }
            Err(errors) => (None, errors.into_iter().map(fault).collect()),
        })
    }

    fn faults_of(&self, attempt: &Attempt, address: &Address, now: &PlannedResource) -> Vec<Fault> {
        let fault = |path: Vec<Step>, what: &str| Fault {
            address: Some(address.clone()),
            path,
            place: None,
            reason: format!("With the edit, the plan would {what}."),
        };
        let is_gone =
            attempt.verdicts.get(&Edit::Deletion(address.clone())).is_some_and(|verdict| verdict.refusal.is_none());
        let verb = match now.action {
            Action::Create => "create",
            Action::Delete => "destroy",
            Action::Replace => "replace",
            _ => "change",
        };
        let is_milder = |before: &&PlannedResource| now.action == before.action || now.action == Action::Update;
        let Some(before) = planned(self.before, address).filter(is_milder).filter(|_| !is_gone) else {
            return vec![fault(Vec::new(), &format!("{verb} {address}"))];
        };
        if !matches!(now.action, Action::Update | Action::Replace) {
            return Vec::new();
        }
        let is_granted = |wish: &Wish| {
            attempt
                .verdicts
                .get(&Edit::Setting(wish.address.clone(), wish.path.clone()))
                .is_some_and(|verdict| verdict.refusal.is_none())
        };
        let own: Vec<_> = self
            .wishes
            .iter()
            .filter(|(wish, _)| identity(&wish.address) == identity(address) && is_granted(wish))
            .collect();
        let mut faults = Vec::new();
        for left in self.comparer.differences(&attempt.editor, address, now, false) {
            let unmet = own
                .iter()
                .find(|(wish, is_whole)| overlaps(&wish.path, &left.path) && (*is_whole || left.cause != Cause::Code));
            faults.extend(
                unmet.map(|(wish, _)| fault(wish.path.clone(), &format!("still {verb} {}", Step::dotted(&left.path)))),
            );
        }
        // Only what the edits moved counts, since people may go on changing the cloud meanwhile.
        let [old, new] = [before, now].map(|resource| self.comparer.arguments(&address.ty, &resource.code));
        for name in self.comparer.changed_arguments(address, now) {
            let was_known = old.get(&name).is_none_or(|old| !old.any(&|part| matches!(part, Expr::Unreadable(_))));
            let is_edited = own.iter().any(|(wish, _)| wish.path.first().is_some_and(|first| first.bare() == name));
            let is_derived = is_in_a_cloud(now) && self.comparer.is_derived(&attempt.editor, address, &name);
            if old.get(&name) != new.get(&name) && was_known && !is_edited && !is_derived {
                faults.push(fault(vec![Step::Attribute(name.clone())], &format!("change {name} of {address}")));
            }
        }
        faults
    }

    /// A new block can lack a value that differs from the provider's default, which only its plan shows. Each setting
    /// is corrected once. Returns whether there is anything new to try.
    fn correct(&self, attempt: &Attempt, plan: &PlanData, corrections: &mut BTreeMap<Edit, Vec<Wish>>) -> bool {
        let count = corrections.len();
        for (Wish { address, path, .. }, _) in self.wishes.iter().filter(|(_, is_whole)| *is_whole) {
            let (edit, Some(now)) = (Edit::Setting(address.clone(), path.clone()), planned(plan, address)) else {
                continue;
            };
            let left = self.comparer.differences(&attempt.editor, address, now, true).into_iter();
            let left = left.filter(|left| {
                overlaps(path, &left.path) && !self.comparer.is_derived(&attempt.editor, address, &argument(left))
            });
            let wish = |left: Difference| {
                if let Cause::Cloud(value) = left.cause {
                    Some(Wish { address: address.clone(), path: left.path, value })
                } else {
                    None
                }
            };
            let wishes: Vec<Wish> = left.filter_map(wish).collect();
            if !wishes.is_empty() && attempt.verdicts.get(&edit).is_some_and(|verdict| verdict.refusal.is_none()) {
                corrections.entry(edit).or_insert(wishes);
            }
        }
        corrections.len() > count
    }

    /// The first edit with which the plan stops being clean, found by halving.
    async fn first_culprit(
        &self,
        edits: &[Edit],
        corrections: &BTreeMap<Edit, Vec<Wish>>,
        mut faults: Vec<Fault>,
    ) -> Result<Option<(Edit, String)>> {
        let (mut clean, mut faulty) = (0, edits.len());
        while clean + 1 < faulty {
            let middle = usize::midpoint(clean, faulty);
            let (_, found) = self.judge(&self.attempt(&|edit| edits[..middle].contains(edit), corrections)).await?;
            if found.is_empty() { clean = middle } else { (faulty, faults) = (middle, found) }
        }
        Ok(edits.get(clean).cloned().zip(faults.into_iter().next().map(|fault| fault.reason)))
    }
}

/// The edits that the faults are plainly about.
fn blame(attempt: &Attempt, faults: &[Fault]) -> BTreeMap<Edit, String> {
    let (made, mut blamed) = (attempt.made(), BTreeMap::new());
    for fault in faults {
        let is_about = |edit: &&Edit| match (edit, &fault.address) {
            (Edit::Addition(own) | Edit::Deletion(own), Some(address)) => identity(own) == identity(address),
            (Edit::Setting(own, path), Some(address)) => {
                identity(own) == identity(address) && overlaps(path, &fault.path)
            }
            // A variable's validation names only the line of the value.
            (Edit::Setting(..), None) => fault.place.is_some() && attempt.verdicts[*edit].place == fault.place,
            (_, None) => false,
        };
        let about: BTreeSet<&Edit> = made.iter().filter(is_about).collect();
        // An error of a whole resource does not say which of its edits is wrong.
        if about.len() == 1 {
            blamed.extend(about.into_iter().map(|edit| (edit.clone(), fault.reason.clone())));
        }
    }
    blamed
}
