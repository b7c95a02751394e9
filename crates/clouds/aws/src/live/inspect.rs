//! The live side of some stacks: their resources, the parts that those declare, and what was added to them by hand.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde_json::Value as Json;
use unclick_model::selection::Selection;
use unclick_model::{Finding, Key};
use unclick_secrets::KnownSecrets;

use super::missing::missing;
use super::{Live, read};
use crate::catalog::Entry;
use crate::discover::{Caller, Discoverer, Discovery, Item, Owner, Place, StackTemplate, Stacks};
use crate::{Account, Catalog, Error};

/// A resource of a stack.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct StackResourceId {
    pub stack_id: String,
    pub logical_id: String,
}

/// What a resource declares within it, or stands for under another type.
pub struct Part {
    pub name: String,
    pub declared: Json,
    pub exists: bool,
    /// Null if it has none of its own.
    pub properties: Json,
    pub live: Option<Live>,
    /// The query for the list that declares it, and its element there.
    pub element: Option<(String, Json)>,
}

/// A part that a resource's own list can take in without an import, such as a group's rule.
pub struct Addition {
    /// The property that lists such parts.
    pub list: String,
    /// None if it could not be read.
    pub live: Option<Live>,
    /// Whether it came unasked, and would go if the list were written without it.
    pub is_default: bool,
}

/// Something that hangs on a stack's resource, and that no stack is known to declare.
pub struct Attachment {
    pub key: Key,
    /// Its CloudFormation type, or else its type in the catalogue.
    pub ty: String,
    pub id: String,
    /// Whether a template may declare it after all, with a value that is not known.
    pub is_doubtful: bool,
}

/// What is live for each resource of some stacks, for comparing with their templates.
pub struct Inspection {
    /// By stack id.
    pub templates: HashMap<String, StackTemplate>,
    pub resources: BTreeMap<StackResourceId, Live>,
    pub parts: BTreeMap<StackResourceId, Vec<Part>>,
    pub attached: BTreeMap<StackResourceId, Vec<Attachment>>,
    pub additions: BTreeMap<StackResourceId, Vec<Addition>>,
    /// Those of a listed type that were not found, each with whether the listing is sure to show one that exists.
    pub missing: BTreeMap<StackResourceId, bool>,
    /// Those that the listing of their type lacks, so that nothing is known of what hangs on them.
    pub unfound: BTreeSet<StackResourceId>,
    /// What was denied or could not be read.
    pub problems: Vec<Finding>,
    pub secrets: KnownSecrets,
}

/// Reads the live side of these stacks, whose resources have the CloudFormation `types`.
pub async fn inspect(
    catalog: &Catalog,
    account: &Account,
    region: &str,
    stack_ids: &[&str],
    types: &BTreeSet<&str>,
) -> Result<Inspection, Error> {
    let (selection, late) = to_list(catalog, types);
    let account = account.in_region(region);
    let (caller, discovery) = (Caller::new(&account), Discovery::of_stacks(stack_ids, &selection, &late));
    let (discoverer, listed, _) = Discoverer::start(catalog, &caller, discovery, None).await?;
    let stacks = discoverer.stacks();
    let ours = |key: &Key| place_in_focus(stacks, key);
    let owned: Vec<Item> = listed.wanted.iter().filter(|item| ours(&item.key).is_some()).cloned().collect();
    let listed = listed.joined(discoverer.settings_of(&owned).await?);

    let mut templates = stacks.templates_in_focus().await?;
    let missing = missing(stacks, &listed.wanted, &templates);
    let (mut to_read, attached) = sort(catalog, stacks, listed.wanted.clone());
    let added = added(stacks, &listed.wanted, &attached, &templates);
    let by_hand = || added.iter().filter(|(_, _, addition)| !addition.is_default).map(|(_, item, _)| *item);
    to_read.extend(by_hand().cloned());
    let (mut live, secrets) =
        read(catalog, &caller, to_read, &by_hand().map(|item| item.key.clone()).collect()).await?;
    let parts = declared_parts(stacks, &live);
    let mut additions: BTreeMap<StackResourceId, Vec<Addition>> = BTreeMap::new();
    for (host, item, addition) in added {
        additions.entry(host).or_default().push(Addition { live: live.get(&item.key).cloned(), ..addition });
    }
    live.retain(|key, resource| ours(key).is_some_and(|place| stacks.member(place).ty == resource.ty));
    let resources: BTreeMap<StackResourceId, Live> =
        live.into_iter().filter_map(|(key, resource)| Some((holder(stacks, ours(&key)?), resource))).collect();
    for (StackResourceId { stack_id, logical_id }, resource) in &resources {
        if let Some(template) = templates.get_mut(stack_id) {
            resource.bind_attributes(logical_id, &mut template.scope);
        }
    }

    // A failure to read someone else's bucket says nothing of these stacks.
    let is_ours = |finding: &Finding| {
        let is_member =
            |id: &String| templates.values().any(|template| template.scope.values.values().any(|other| other == id));
        finding.id.as_ref().is_none_or(is_member)
            || finding.key().iter().chain(&finding.parent).any(|key| ours(key).is_some())
    };
    // The other types are listed only to tell what a controller made.
    let is_wanted =
        |finding: &Finding| finding.ty.as_ref().is_none_or(|ty| selection.visits(catalog.rules(), ty, None));
    let findings = caller.take_findings().into_iter().chain(listed.findings);
    let problems =
        findings.filter(|finding| finding.kind.is_problem() && is_ours(finding) && is_wanted(finding)).collect();
    let unfound = unfound(catalog, stacks);
    Ok(Inspection { templates, resources, parts, attached, additions, missing, unfound, problems, secrets })
}

/// The attachments that their host can list, and the defaults that such a list would displace.
fn added<'i, 'a>(
    stacks: &Stacks,
    items: &'i [Item<'a>],
    attached: &BTreeMap<StackResourceId, Vec<Attachment>>,
    templates: &HashMap<String, StackTemplate>,
) -> Vec<(StackResourceId, &'i Item<'a>, Addition)> {
    let sure: HashSet<&Key> = attached.values().flatten().filter(|one| !one.is_doubtful).map(|one| &one.key).collect();
    let addition = |item: &'i Item<'a>| {
        let place = place_in_focus(stacks, item.parent.as_ref()?)?;
        let list = stacks.catalog.growing_list(&item.entry.ty, &stacks.member(place).ty)?;
        let (host, is_default) = (holder(stacks, place), !sure.contains(&item.key));
        let is_unlisted =
            |own: &StackTemplate| own.document.properties(&host.logical_id, &own.scope).get(list).is_none();
        let counts = !is_default
            || stacks.holder(&item.key) == Some(place)
                && attached.get(&host)?.iter().any(|other| other.key.ty == item.key.ty)
                && templates.get(&host.stack_id).is_some_and(is_unlisted);
        counts.then(|| (host, item, Addition { list: list.to_owned(), live: None, is_default }))
    };
    items.iter().filter_map(addition).collect()
}

fn place_in_focus(stacks: &Stacks, key: &Key) -> Option<Place> {
    stacks.holder(key).filter(|place| stacks.is_in_focus(place.stack))
}

/// The items that the stacks declare, and those that only hang on their resources.
fn sort<'a>(
    catalog: &Catalog,
    stacks: &Stacks,
    items: Vec<Item<'a>>,
) -> (Vec<Item<'a>>, BTreeMap<StackResourceId, Vec<Attachment>>) {
    let ours = |key: &Key| place_in_focus(stacks, key);
    let mut attached: BTreeMap<StackResourceId, Vec<Attachment>> = BTreeMap::new();
    let mut to_read = Vec::new();
    for item in items {
        let (cloudformation, parent) = (&item.entry.cloudformation, item.parent.as_ref().and_then(ours));
        let is_setting = cloudformation.inline && !catalog.has_own_form(item.entry);
        let (host, is_doubtful) = match stacks.owner(&item.key) {
            // What another resource attaches to it is none of its own settings.
            Some(Owner::Declares(place)) if cloudformation.inline && Some(place) != parent => continue,
            Some(Owner::MayDeclare(place)) => (Some(place), true),
            None if !is_setting => (parent.or_else(|| hosts(catalog, &item).iter().find_map(ours)), false),
            owner => {
                to_read.extend((owner.is_some() || parent.is_some()).then_some(item));
                continue;
            }
        };
        if let Some(host) = host {
            attached.entry(holder(stacks, host)).or_default().push(describe(catalog, &item, is_doubtful));
        }
    }
    (to_read, attached)
}

fn declared_parts(stacks: &Stacks, live: &BTreeMap<Key, Live>) -> BTreeMap<StackResourceId, Vec<Part>> {
    let mut parts: BTreeMap<StackResourceId, Vec<Part>> = BTreeMap::new();
    for declared in stacks.declared.take() {
        let found = declared.found.as_ref();
        let live = found.and_then(|key| live.get(key));
        parts.entry(holder(stacks, declared.by)).or_default().push(Part {
            properties: live.map(|resource| resource.properties.clone()).unwrap_or_default(),
            live: live.cloned(),
            element: declared.element,
            exists: found.is_some(),
            name: declared.name,
            declared: declared.properties,
        });
    }
    parts
}

/// The stacks' resources that the listing of their type lacks.
fn unfound(catalog: &Catalog, stacks: &Stacks) -> BTreeSet<StackResourceId> {
    let roots =
        catalog.entries.values().filter(|entry| entry.parent.is_empty()).flat_map(|entry| entry.cloudformation.types());
    let unfound = roots
        .flat_map(|ty| stacks.of_type(ty))
        .filter(|place| stacks.is_in_focus(place.stack) && !stacks.is_listed(*place));
    unfound.map(|place| holder(stacks, place)).collect()
}

/// The stacks' types and all that can hang on those; and which of these need be listed only under the stacks' resources.
fn to_list<'c>(catalog: &'c Catalog, types: &BTreeSet<&str>) -> (Selection, Vec<&'c str>) {
    let is_own =
        |entry: &Entry| !entry.cloudformation.inline && entry.cloudformation.types().any(|ty| types.contains(ty));
    let is_own_type = |ty: &String| catalog.entries.get(ty).is_some_and(is_own);
    let is_early = |entry: &&Entry| {
        let is_parent =
            |ty: &String| entry.parent.iter().any(|parent| catalog.entries[parent].cloudformation.ty == *ty);
        let is_reached = catalog.parts.get(&entry.ty).is_some_and(|parts| {
            let mut declarers = parts.forms.iter().flat_map(|form| form.types.iter());
            parts.attached_to.keys().any(is_own_type)
                || declarers.any(|ty| types.contains(ty.as_str()) && !is_parent(ty))
        });
        is_own(entry) || is_reached
    };
    let is_child = |entry: &&Entry| entry.parent.iter().any(is_own_type);
    let named = catalog.entries.values().filter(|entry| is_own(entry)).map(|entry| entry.ty.clone()).collect();
    let wanted: Vec<&Entry> = catalog.entries.values().filter(|entry| is_early(entry) || is_child(entry)).collect();
    let consulted: BTreeSet<&String> =
        wanted.iter().flat_map(|entry| &catalog.rules().ties(&entry.ty).consults).collect();
    let is_late = |entry: &&Entry| !is_early(entry) && !consulted.contains(&entry.ty);
    let late = catalog.entries.values().filter(is_late).map(|entry| entry.ty.as_str()).collect();
    let types = Some(wanted.iter().map(|entry| entry.ty.clone()).collect());
    (Selection { types, named, ..Selection::default() }, late)
}

pub(super) fn holder(stacks: &Stacks, place: Place) -> StackResourceId {
    StackResourceId {
        stack_id: stacks.all[place.stack].id.clone(),
        logical_id: stacks.member(place).logical_id.clone(),
    }
}

/// What it hangs on besides its parent.
fn hosts(catalog: &Catalog, item: &Item) -> Vec<Key> {
    let hosts = catalog.parts.get(&item.entry.ty).into_iter().flat_map(|parts| &parts.attached_to);
    hosts
        .filter_map(|(ty, id)| Some(Key { ty: ty.clone(), region: item.key.region.clone(), id: item.text_of(id)? }))
        .collect()
}

fn describe(catalog: &Catalog, item: &Item, is_doubtful: bool) -> Attachment {
    let cloudformation = &item.entry.cloudformation;
    let ty = if cloudformation.inline || cloudformation.ty.is_empty() { &item.entry.ty } else { &cloudformation.ty };
    let shown = catalog.parts.get(&item.entry.ty).filter(|parts| parts.is_shown);
    let name = shown.and_then(|parts| item.text_of(parts.known_as.as_ref()?));
    let id = name.map_or_else(|| item.key.id.clone(), |name| format!("{} ({name})", item.key.id));
    Attachment { key: item.key.clone(), ty: ty.clone(), id, is_doubtful }
}
