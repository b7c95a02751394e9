//! Which objects are wanted. It cuts a listing and a snapshot alike.

use std::collections::{BTreeMap, BTreeSet};

use unclick_graph::Picking;
use unclick_model::selection::Picks;
use unclick_model::{Finding, Key, Managed, Resource, Snapshot, Value, glob_matches};

use crate::catalog::Entry;
use crate::kinds::NAMESPACES;
use crate::object::home_and_name;
use crate::{Catalog, Error, LabelSelector, MANIFEST_TYPE, NameError, identity};

const MAX_CANDIDATES: usize = 20;

/// An object is selected if it meets every part of this.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// With any, only these and what is in them.
    pub namespaces: Vec<String>,
    pub selectors: Vec<LabelSelector>,
    /// Names of kinds, or globs for them. Without any, every kind.
    pub resources: Vec<String>,
    pub excludes: Vec<String>,
    /// By a kind's name, globs for the objects to leave out.
    pub excluded_names: BTreeMap<String, Vec<String>>,
    pub seeds: Vec<String>,
    /// Whether a scan takes what Helm, Argo CD or Flux manages too.
    pub with_helm: bool,
}

/// By kind, all that users may call it.
type KindNames = BTreeMap<String, Vec<String>>;

/// A selection whose names of kinds are resolved.
#[derive(Clone)]
pub(crate) struct ResolvedSelection<'a> {
    pub selection: &'a Selection,
    selectors: &'a [LabelSelector],
    names: KindNames,
    /// None for every kind.
    kinds: Option<BTreeSet<String>>,
    excluded: BTreeSet<String>,
    excluded_names: Vec<(BTreeSet<String>, &'a [String])>,
}

impl Selection {
    /// Whether no filter is set.
    pub fn is_everything(&self) -> bool {
        let Self { namespaces, selectors, resources, excludes, excluded_names, seeds, with_helm: _ } = self;
        [namespaces, resources, excludes, seeds].iter().all(|part| part.is_empty())
            && selectors.is_empty()
            && excluded_names.is_empty()
    }

    /// Drops from a snapshot what is not selected.
    pub fn narrow(&self, snapshot: &mut Snapshot, catalog: &Catalog) -> Result<(), Error> {
        if self.is_everything() {
            return Ok(());
        }
        let of_findings = snapshot.findings.iter().filter_map(|finding| finding.ty.as_ref());
        let of_findings = of_findings.filter(|ty| !catalog.rules().types.contains_key(*ty));
        let mut names: KindNames = of_findings.map(|kind| (kind.clone(), catalog.names_of(kind))).collect();
        for profile in snapshot.resources.iter().filter_map(|resource| resource.profile.as_ref()) {
            names.insert(
                profile.handle.ty.clone(),
                [catalog.names_of(&profile.handle.ty), profile.kind_names.clone()].concat(),
            );
        }
        self.resolve(catalog, names)?.narrow(snapshot, catalog)
    }

    /// For each object of a state, whether it is selected. A seed takes only the object that it names.
    pub(crate) fn takes_objects(&self, objects: &[Managed], catalog: &Catalog) -> Result<Vec<bool>, NameError> {
        let identify =
            |object: &Managed| Some(identity::of_resource(catalog, &object.address.ty, &object.attributes)?.handle);
        let handles: Vec<Option<Key>> = objects.iter().map(identify).collect();
        let resolved = self.resolve(
            catalog,
            handles.iter().flatten().map(|handle| (handle.ty.clone(), catalog.names_of(&handle.ty))).collect(),
        )?;
        let takes = |(object, handle): (&Managed, &Option<Key>)| {
            let Some(handle) = handle else { return self.is_everything() };
            let labels = ["/metadata/0/labels", "/object/metadata/labels"]
                .into_iter()
                .find_map(|path| object.attributes.pointer(path));
            let is_named = |seed: &String| seed.rsplit('/').next() == Some(home_and_name(handle).1);
            resolved.takes(handle, &labels.cloned().unwrap_or_default().into())
                && (self.seeds.is_empty() || self.seeds.iter().any(is_named))
        };
        Ok(objects.iter().zip(&handles).map(takes).collect())
    }

    pub(crate) fn resolve(&self, catalog: &Catalog, names: KindNames) -> Result<ResolvedSelection<'_>, NameError> {
        let names: KindNames = built_in_names(catalog).into_iter().chain(names).collect();
        let all = |wanted: &[String]| {
            let each = wanted.iter().map(|name| kinds_named(name, &names)).collect::<Result<Vec<_>, _>>();
            each.map(|each| each.into_iter().flatten().collect::<BTreeSet<_>>())
        };
        let by_name =
            self.excluded_names.iter().map(|(name, globs)| Ok((kinds_named(name, &names)?, globs.as_slice())));
        Ok(ResolvedSelection {
            selection: self,
            selectors: &self.selectors,
            kinds: (!self.resources.is_empty()).then(|| all(&self.resources)).transpose()?,
            excluded: all(&self.excludes)?,
            excluded_names: by_name.collect::<Result<_, _>>()?,
            names,
        })
    }
}

impl Catalog {
    /// The provider's types for the built-in kinds that go by a name.
    pub fn types_named(&self, name: &str) -> Result<Vec<String>, NameError> {
        let types =
            |entry: &Entry| entry.ty.clone().into_iter().chain(entry.typed().is_none().then(|| MANIFEST_TYPE.into()));
        Ok(kinds_named(name, &built_in_names(self))?.iter().map(|kind| self.entry(kind)).flat_map(types).collect())
    }
}

fn built_in_names(catalog: &Catalog) -> KindNames {
    catalog.kinds().iter().map(|summary| (summary.kind.to_owned(), catalog.names_of(summary.kind))).collect()
}

fn kinds_named(name: &str, names: &KindNames) -> Result<BTreeSet<String>, NameError> {
    let glob = name.trim().to_lowercase();
    let named = names.iter().filter(|(_, aliases)| aliases.iter().any(|alias| glob_matches(&glob, alias)));
    let kinds: BTreeSet<String> = named.map(|(kind, _)| kind.clone()).collect();
    if kinds.is_empty() { Err(NameError::new(name, names.values().flatten())) } else { Ok(kinds) }
}

impl ResolvedSelection<'_> {
    /// It takes any kind that is not excluded, whatever its labels.
    pub fn widened(&self) -> Self {
        Self { kinds: None, selectors: &[], ..self.clone() }
    }

    pub fn takes_kind(&self, kind: &str) -> bool {
        self.kinds.as_ref().is_none_or(|kinds| kinds.contains(kind)) && !self.excluded.contains(kind)
    }

    pub fn takes(&self, handle: &Key, labels: &Value) -> bool {
        let is_named = handle.ty == NAMESPACES && !self.selection.namespaces.is_empty();
        self.may_take(handle) && (is_named || self.selectors.iter().all(|selector| selector.matches(labels)))
    }

    /// Whatever its labels.
    fn may_take(&self, handle: &Key) -> bool {
        let ((home, name), namespaces) = (home_and_name(handle), &self.selection.namespaces);
        let globs = self.excluded_names.iter().filter(|(kinds, _)| kinds.contains(&handle.ty));
        self.takes_kind(&handle.ty)
            && (namespaces.is_empty() || namespaces.iter().any(|namespace| Some(namespace.as_str()) == home))
            && !globs
                .flat_map(|(_, globs)| *globs)
                .any(|glob| glob_matches(glob, name) || glob_matches(glob, &handle.id))
    }

    pub fn narrow(&self, snapshot: &mut Snapshot, catalog: &Catalog) -> Result<(), Error> {
        if !self.selection.seeds.is_empty() {
            self.widened().cut(snapshot, catalog)?;
            let mut picks = Picks::default();
            for seed in &self.selection.seeds {
                picks.resources.extend(self.find(seed, &snapshot.resources)?);
            }
            Picking::new(snapshot, catalog.rules(), None)?.keep(snapshot, &picks)?;
        }
        self.cut(snapshot, catalog)
    }

    fn cut(&self, snapshot: &mut Snapshot, catalog: &Catalog) -> Result<(), Error> {
        let mut verdicts = BTreeMap::new();
        for Resource { key, profile, state, .. } in &snapshot.resources {
            let state = state.read()?;
            let labels = catalog.rules().selection.tags.iter().find_map(|path| state.at(path));
            let labels = labels.map(|labels| labels.evaluate(&|_| Value::Null)).unwrap_or_default();
            verdicts.insert(key.clone(), profile.as_ref().is_some_and(|profile| self.takes(&profile.handle, &labels)));
        }
        let concerns = |finding: &Finding| match finding.key() {
            Some(key) => verdicts.get(&key).copied().unwrap_or_else(|| self.may_take(&key)),
            None => finding.ty.as_ref().is_none_or(|kind| self.takes_kind(kind)),
        };
        snapshot.findings.retain(concerns);
        let dropped = snapshot.resources.extract_if(.., |resource| !verdicts[&resource.key]);
        snapshot.unselected.extend(dropped.map(|resource| resource.key));
        snapshot.drop_unused_schemas();
        snapshot.narrowed = true;
        Ok(())
    }

    /// A deployment and its service often share a name, and then it means both.
    fn find(&self, seed: &str, resources: &[Resource]) -> Result<Vec<Key>, Error> {
        let parts: Vec<&str> = seed.split('/').collect();
        let is_it = |handle: &Key| {
            let (home, name) = home_and_name(handle);
            let is_kind =
                |word: &str| self.names.get(&handle.ty).is_some_and(|aliases| aliases.contains(&word.to_lowercase()));
            match parts[..] {
                [given_name] => given_name == name,
                [before, given_name] => given_name == name && (is_kind(before) || home == Some(before)),
                [kind, namespace, given_name] => given_name == name && is_kind(kind) && home == Some(namespace),
                _ => false,
            }
        };
        let handles = resources.iter().filter_map(|resource| Some((&resource.profile.as_ref()?.handle, &resource.key)));
        let found: BTreeMap<&Key, &Key> = handles.filter(|(handle, _)| is_it(handle)).collect();
        let homes: BTreeSet<&str> = found.keys().filter_map(|handle| home_and_name(handle).0).collect();
        if found.is_empty() {
            Err(Error::NoMatch(seed.to_owned()))
        } else if homes.len() > 1 {
            let candidates = found.keys().take(MAX_CANDIDATES).map(|handle| format!("{}/{}", handle.ty, handle.id));
            Err(Error::Ambiguous { seed: seed.to_owned(), candidates: candidates.collect() })
        } else {
            Ok(found.into_values().cloned().collect())
        }
    }
}
