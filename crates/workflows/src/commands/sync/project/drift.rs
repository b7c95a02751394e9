//! Sorts what a plan would do by who caused it: the cloud, the code, or both.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use unclick_edit::{Cause, Difference, Editor, Sides, add_required, identity, is_alike, settable};
use unclick_model::{Address, Body, Expr, Format, Ignored, Step, Value};
use unclick_scan::Cloud;
use unclick_verify::{Action, PlanData, PlannedResource};

use super::echoes::{restore_empty_objects, unset_objects_of_nulls};
use super::planning::Planning;

/// Their resources live on the machine or in the state, so nobody changes them in a console.
const LOCAL_PROVIDERS: [&str; 9] =
    ["archive", "cloudinit", "local", "null", "random", "template", "terraform", "time", "tls"];

pub fn is_in_a_cloud(resource: &PlannedResource) -> bool {
    let mut parts = resource.provider.rsplit('/');
    let (name, namespace) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    !(LOCAL_PROVIDERS.contains(&name) && ["hashicorp", "opentofu", "builtin"].contains(&namespace))
}

pub fn is_deleted(resource: &PlannedResource) -> bool {
    resource.action == Action::Create && resource.state.as_ref().is_some_and(|state| !state.is_null())
}

/// The cloud whose provider has a type.
pub fn cloud_of<'c>(clouds: &[&'c dyn Cloud], ty: &str) -> Option<&'c dyn Cloud> {
    clouds.iter().copied().find(|cloud| ty.split('_').next() == Some(&cloud.provider().name))
}

pub struct Comparer<'a> {
    pub planning: &'a Planning,
    pub clouds: &'a [&'a dyn Cloud],
    /// By resource, the arguments in which the code is ahead of the state, if Terraform has been asked.
    unapplied: Option<BTreeMap<Address, BTreeSet<String>>>,
    /// By resource, the code that it was asked about. The answer says nothing of an edited value.
    asked_about: Rc<BTreeMap<Address, Body>>,
    /// By resource, what controllers move. It is left out of every comparison.
    pub controlled: BTreeMap<Address, Vec<Ignored>>,
    /// By identity, the live documents of the resources that changed and whose provider echoes one.
    pub documents: BTreeMap<Address, Expr>,
}

impl<'a> Comparer<'a> {
    pub fn new(planning: &'a Planning, clouds: &'a [&'a dyn Cloud]) -> Self {
        Self {
            planning,
            clouds,
            unapplied: None,
            asked_about: Rc::default(),
            controlled: BTreeMap::new(),
            documents: BTreeMap::new(),
        }
    }

    fn controlled(&self, address: &Address) -> impl Iterator<Item = &Ignored> {
        let address = identity(address);
        self.controlled.iter().filter(move |(other, _)| identity(other) == address).flat_map(|(_, moved)| moved)
    }

    /// The differences that only a controller explains, each with the reason.
    pub fn moved_by_controllers(
        &self,
        editor: &Editor,
        address: &Address,
        resource: &PlannedResource,
    ) -> Vec<(Difference, String)> {
        let all = Self {
            unapplied: self.unapplied.clone(),
            asked_about: self.asked_about.clone(),
            ..Self::new(self.planning, self.clouds)
        };
        let because = |found: Difference| {
            let moved = self
                .controlled(address)
                .find(|moved| moved.paths.iter().any(|path| overlaps(&names(path), &names(&found.path))))?;
            Some((found, moved.because.clone()))
        };
        let found = self.controlled(address).next().map(|_| all.differences(editor, address, resource, false));
        found.into_iter().flatten().filter_map(because).collect()
    }

    /// One side's arguments. Where the provider echoes an argument in an attribute, only that one follows the cloud.
    pub fn arguments(&self, ty: &str, value: &Value) -> Body {
        let mut body = self.planning.schema(ty).map(|block| settable(value, &block)).unwrap_or_default();
        if let Some(echo) = cloud_of(self.clouds, ty).and_then(|cloud| cloud.rules(Format::Terraform).echoes.get(ty)) {
            body.remove(&echo.attribute);
            let mut echoed = value.get(&echo.attribute).into();
            unset_objects_of_nulls(&mut echoed);
            body.insert(echo.of.clone(), echoed);
        }
        body
    }

    /// The arguments in which an apply would change a resource.
    pub fn changed_arguments(&self, address: &Address, resource: &PlannedResource) -> BTreeSet<String> {
        let [cloud, code] = [&resource.cloud, &resource.code].map(|side| self.arguments(&address.ty, side));
        let differs =
            |name: &&String| !is_alike(cloud.get(*name).unwrap_or(&Expr::Null), code.get(*name).unwrap_or(&Expr::Null));
        cloud.keys().chain(code.keys()).filter(differs).cloned().collect()
    }

    /// Records a plan that did not ask the cloud. `refreshed` is of the same code.
    pub fn learn_unapplied(&mut self, plan: &PlanData, refreshed: &PlanData) {
        let drifted = refreshed.resources.iter().filter(|(_, resource)| resource.action != Action::Nothing);
        let code = drifted.map(|(address, resource)| (identity(address), self.arguments(&address.ty, &resource.code)));
        self.asked_about = Rc::new(code.collect());
        let changed = plan.resources.iter().filter(|(_, resource)| resource.action != Action::Nothing);
        self.unapplied = Some(
            changed.map(|(address, resource)| (address.clone(), self.changed_arguments(address, resource))).collect(),
        );
    }

    /// Whether the provider works an argument out, where the code does not set it.
    pub fn is_derived(&self, editor: &Editor, address: &Address, argument: &str) -> bool {
        let is_computed = self
            .planning
            .schema(&address.ty)
            .is_some_and(|block| block.attributes.get(argument).is_some_and(|attribute| attribute.computed));
        is_computed
            && editor
                .configuration(address)
                .and_then(Expr::members)
                .is_none_or(|written| !written.contains_key(argument))
    }

    /// The differences of a resource that would be updated or replaced. With `blames_cloud`, the state is not asked.
    pub fn differences(
        &self,
        editor: &Editor,
        address: &Address,
        resource: &PlannedResource,
        blames_cloud: bool,
    ) -> Vec<Difference> {
        if !matches!(resource.action, Action::Update | Action::Replace) {
            return Vec::new();
        }
        let [cloud, mut code] = [&resource.cloud, &resource.code].map(|side| self.arguments(&address.ty, side));
        let state = resource
            .state
            .as_ref()
            .filter(|_| !blames_cloud)
            .map_or_else(|| code.clone(), |state| self.arguments(&address.ty, state));
        // A provider may spell in the state what the code says in other words.
        if let Some(unapplied) = self.unapplied.as_ref().filter(|_| !blames_cloud && resource.state.is_some()) {
            let is_applied = |name: &String| unapplied.get(address).is_none_or(|ahead| !ahead.contains(name));
            let is_drifted = |name: &String| {
                !is_alike(state.get(name).unwrap_or(&Expr::Null), cloud.get(name).unwrap_or(&Expr::Null))
            };
            let asked = self.asked_about.get(&identity(address));
            let is_as_asked = |name: &String, now: &Expr| asked.and_then(|asked| asked.get(name)) == Some(now);
            let unedited = code.iter_mut().filter(|(name, now)| is_as_asked(name, now));
            for (name, planned) in unedited.filter(|(name, _)| is_applied(name) && is_drifted(name)) {
                *planned = state.get(name).cloned().unwrap_or_default();
            }
        }
        // An import leaves these unset, and the first apply only records them.
        let recorded = self
            .planning
            .recorded(&address.ty)
            .iter()
            .filter(|name| resource.state.is_none() && !self.is_echoed(&address.ty, name));
        let moved = self.controlled(address).flat_map(|moved| &moved.paths).map(|path| names(path));
        let left_out: Vec<Vec<Step>> = recorded.map(|name| vec![Step::Attribute(name.clone())]).chain(moved).collect();
        let written = editor.configuration(address).cloned().unwrap_or(Expr::Block(Body::new()));
        let [state, cloud, code] = [state, cloud, code].map(Expr::Block).map(|mut side| {
            left_out.iter().for_each(|path| remove(&mut side, path));
            side
        });
        let mut found = Sides { written: &written, state: &state, cloud: &cloud, code: &code }.differences();
        let (block, document) = (self.planning.schema(&address.ty), self.documents.get(&identity(address)));
        for Difference { path, cause, .. } in &mut found {
            let (Cause::Cloud(value), Some(first)) = (cause, path.first().map(Step::bare)) else { continue };
            block.iter().for_each(|block| add_required(value, block, path));
            if let Some(live) = document.filter(|_| self.is_echoed(&address.ty, &first)) {
                restore_empty_objects(value, written.at(&first).unwrap_or(&Expr::Null), live, &path[1..]);
            }
        }
        // As `tags_all` repeats `tags`, such an argument only counts when nothing else explains it.
        let is_own = |difference: &Difference| !self.is_derived(editor, address, &argument(difference));
        if found.iter().any(is_own) {
            found.retain(is_own);
        }
        if resource.state.is_none() && !blames_cloud {
            found.iter_mut().for_each(|difference| difference.cause = Cause::Both);
        }
        found
    }

    fn is_echoed(&self, ty: &str, argument: &str) -> bool {
        cloud_of(self.clouds, ty)
            .and_then(|cloud| cloud.rules(Format::Terraform).echoes.get(ty))
            .is_some_and(|echo| echo.of == argument)
    }

    /// Whether the code of a resource that was deleted may have been edited since the last apply.
    pub fn may_be_edited(&self, editor: &Editor, address: &Address, resource: &PlannedResource) -> bool {
        let (Some(state), Some(written)) = (&resource.state, editor.configuration(address)) else { return false };
        if let Some(unapplied) = &self.unapplied {
            return unapplied
                .get(address)
                .is_some_and(|ahead| ahead.iter().any(|name| !self.is_derived(editor, address, name)));
        }
        let [state, code] = [state, &resource.code].map(|side| Expr::Block(self.arguments(&address.ty, side)));
        !Sides { written, state: &state, cloud: &state, code: &code }.differences().is_empty()
    }
}

/// The top-level argument that a difference is in.
pub fn argument(difference: &Difference) -> String {
    difference.path.first().map(Step::bare).unwrap_or_default()
}

pub fn overlaps(one: &[Step], other: &[Step]) -> bool {
    one.iter().zip(other).all(|(one, other)| one.bare() == other.bare())
}

/// A path without its indexes.
pub fn names(path: &[Step]) -> Vec<Step> {
    path.iter().filter(|step| !matches!(step, Step::Index(_))).cloned().collect()
}

/// Takes out what is at a path of names, in every element of the lists on its way.
fn remove(value: &mut Expr, path: &[Step]) {
    match (value, path) {
        (Expr::Block(members) | Expr::Map(members), [last]) => drop(members.remove(&last.bare())),
        (Expr::Block(members) | Expr::Map(members), [first, rest @ ..]) => {
            members.get_mut(&first.bare()).into_iter().for_each(|member| remove(member, rest))
        }
        (list, _) => list.children_mut().for_each(|item| remove(item, path)),
    }
}
