//! Walks the catalogue from each root type down to its children.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use futures::future::{LocalBoxFuture, try_join_all};
use futures::{FutureExt, Stream, StreamExt, TryStreamExt, stream};
use jmespath::Rcvar;
use serde_json::json;
use unclick_model::{Finding, Key};
use unclick_scan::Failure;

use crate::query::{as_list, from_json, text, with};
use crate::skips::{Asked, is_skipped_from_listing};
use crate::{About, Api, Caller, Entries};

type Item<'a, A> = crate::Item<'a, <A as Api>::Section>;
type Entry<A> = crate::Entry<<A as Api>::Section>;

/// Items of one type that are worked on at once. The client limits the calls per service besides.
const AT_ONCE: usize = 32;
/// How many items of a type a sample has, and as many again of those that are skipped on sight.
const SAMPLE: usize = 4;

/// Lists some types in one account.
pub struct Lister<'a, A: Api> {
    pub entries: &'a Entries<A::Section>,
    pub caller: &'a Caller<'a, A>,
    pub asked: Asked<'a>,
    /// The types to list.
    pub types: BTreeSet<&'a str>,
    /// For the types that are here, the only ids that are wanted. The others cost no call for details or children.
    pub sought: HashMap<&'a str, HashSet<&'a str>>,
    /// Whether a few items of each type are enough.
    pub is_sample: bool,
    /// Takes the items whose details fail, as they were listed.
    pub unreadable: Rc<RefCell<Vec<Item<'a, A>>>>,
}

impl<'a, A: Api> Lister<'a, A> {
    /// One that lists every item of the types.
    pub fn new(
        entries: &'a Entries<A::Section>,
        caller: &'a Caller<'a, A>,
        asked: Asked<'a>,
        types: BTreeSet<&'a str>,
    ) -> Self {
        Self { entries, caller, asked, types, sought: HashMap::new(), is_sample: false, unreadable: Rc::default() }
    }

    /// Every item of its types, each parent before its children.
    pub async fn list_all(&self) -> Result<Vec<Item<'a, A>>, A::Error> {
        self.list_by_service(drop).await
    }

    /// Like `list_all`. As soon as a service is listed whole, `on_listed` gets its items, each parent first.
    pub async fn list_by_service(&self, on_listed: impl Fn(Vec<Item<'a, A>>)) -> Result<Vec<Item<'a, A>>, A::Error> {
        let regions = self.caller.account.regions();
        let roots = self.entries.values().filter(|entry| entry.parent.is_empty() && self.lists(entry));
        let mut services: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        for entry in roots {
            let regions: Vec<Option<&str>> =
                if entry.global { vec![None] } else { regions.iter().map(|region| Some(region.as_str())).collect() };
            services.entry(entry.api()).or_default().extend(regions.into_iter().map(|region| (entry, region)));
        }
        let listings = services.into_values().map(async |places| {
            let trees = places
                .into_iter()
                .map(async |(entry, region)| self.with_descendants(entry, self.list_root(entry, region).await?).await);
            let trees = try_join_all(trees).await?;
            on_listed(trees.concat());
            Ok::<_, A::Error>(trees)
        });
        let mut trees: Vec<_> = try_join_all(listings).await?.into_iter().flatten().collect();
        trees.sort_by_key(|tree| tree.first().map(|root| &root.entry.ty));
        let mut items: Vec<_> = trees.into_iter().flatten().collect();
        items.extend(self.follow(&items).await?);
        Ok(items)
    }

    /// The children of items of any types.
    pub async fn list_under(&self, parents: &[Item<'a, A>]) -> Result<Vec<Item<'a, A>>, A::Error> {
        let listings = self.entries.values().filter(|entry| self.lists(entry)).map(async |entry| {
            let matching: Vec<_> =
                parents.iter().filter(|parent| entry.parent.contains(&parent.key.ty)).cloned().collect();
            self.list_children(entry, &matching).await
        });
        Ok(try_join_all(listings).await?.concat())
    }

    fn lists(&self, entry: &Entry<A>) -> bool {
        self.types.contains(entry.ty.as_str())
    }

    fn is_sought(&self, bare_item: &Item<A>) -> bool {
        let ids = self.sought.get(bare_item.key.ty.as_str());
        ids.is_none_or(|ids| bare_item.text_of(&bare_item.entry.id).is_none_or(|id| ids.contains(id.as_str())))
    }

    pub(crate) fn is_skipped(&self, item: &Item<A>) -> bool {
        is_skipped_from_listing(item, self.caller.account.regions(), self.asked)
    }

    /// An item before its details and its id are in.
    fn bare_item(
        &self,
        entry: &'a Entry<A>,
        found: &Rcvar,
        region: Option<&str>,
        parent: Option<&Item<A>>,
    ) -> Item<'a, A> {
        let key = Key { ty: entry.ty.clone(), region: region.map(str::to_owned), id: String::new() };
        let subject = self.caller.place(found, region, parent.map(|parent| &parent.subject));
        crate::Item { entry, key, parent: parent.map(|parent| parent.key.clone()), subject }
    }

    /// What global resources use in the global region, if that is not scanned anyway, and what those use.
    async fn follow(&self, items: &[Item<'a, A>]) -> Result<Vec<Item<'a, A>>, A::Error> {
        let account = self.caller.account;
        let Some(region) = account.global_region() else { return Ok(Vec::new()) };
        let is_global = |item: &&Item<A>| item.key.region.is_none() && !account.regions().contains(region);
        let mut used = self.used_by(items.iter().filter(is_global));
        let mut followed: Vec<Item<A>> = Vec::new();
        while let Some((ty, mut ids)) = used.pop_last() {
            followed.iter().filter(|item| item.key.ty == ty).for_each(|item| drop(ids.take(&item.key.id)));
            let Some(entry) = self.entries.get(ty).filter(|_| !ids.is_empty()) else { continue };
            let mut found = self.list_root(entry, Some(region)).await?;
            found.retain(|item| ids.contains(&item.key.id));
            let found = self.with_descendants(entry, found).await?;
            self.used_by(&found).into_iter().for_each(|(ty, ids)| used.entry(ty).or_default().extend(ids));
            followed.extend(found);
        }
        Ok(followed)
    }

    /// By type, the ids that their `follows` give.
    fn used_by<'i>(&self, items: impl IntoIterator<Item = &'i Item<'a, A>>) -> BTreeMap<&'a str, BTreeSet<String>>
    where
        'a: 'i,
    {
        let mut used: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
        for item in items {
            for (ty, query) in item.entry.follows.iter().filter(|(ty, _)| self.types.contains(ty.as_str())) {
                for id in query.find_all(&item.subject).unwrap_or_default() {
                    used.entry(ty).or_default().extend(id.as_string().cloned());
                }
            }
        }
        used
    }

    async fn list_root(&self, entry: &'a Entry<A>, region: Option<&str>) -> Result<Vec<Item<'a, A>>, A::Error> {
        let found = self.list(entry, region, None).await?;
        self.complete_all(found.iter().map(|found| self.bare_item(entry, found, region, None))).await
    }

    fn with_descendants(
        &self,
        entry: &'a Entry<A>,
        mut items: Vec<Item<'a, A>>,
    ) -> LocalBoxFuture<'_, Result<Vec<Item<'a, A>>, A::Error>> {
        async move {
            // Most types have none, and finding their children would mean a pass over the whole catalogue.
            if items.is_empty() {
                return Ok(items);
            }
            if entry.nests {
                self.add_nested(entry, &mut items).await?;
            }
            let trees = self
                .entries
                .values()
                .filter(|child| child.parent.contains(&entry.ty) && self.lists(child))
                .map(async |child| self.with_descendants(child, self.list_children(child, &items).await?).await);
            let descendants = try_join_all(trees).await?;
            items.extend(descendants.into_iter().flatten());
            Ok(items)
        }
        .boxed_local()
    }

    async fn add_nested(&self, entry: &'a Entry<A>, items: &mut Vec<Item<'a, A>>) -> Result<(), A::Error> {
        let mut seen: HashSet<Key> = items.iter().map(|item| item.key.clone()).collect();
        let mut level = 0;
        while level < items.len() {
            let inner = self.list_children(entry, &items[level..]).await?;
            level = items.len();
            items.extend(inner.into_iter().filter(|item| seen.insert(item.key.clone())));
        }
        Ok(())
    }

    async fn list_children(&self, entry: &'a Entry<A>, parents: &[Item<'a, A>]) -> Result<Vec<Item<'a, A>>, A::Error> {
        let parents = parents.iter().filter(|parent| !(entry.part && self.is_skipped(parent)));
        let mut bare_items = Vec::new();
        if let Some(belongs_to) = &entry.belongs_to {
            let by_id: HashMap<_, _> =
                parents.map(|parent| ((parent.key.region.as_deref(), parent.key.id.clone()), parent)).collect();
            for region in by_id.keys().map(|(region, _)| *region).collect::<BTreeSet<_>>() {
                for found in self.list(entry, region, None).await? {
                    let parent = belongs_to.fill_text(&found).ok().and_then(|id| by_id.get(&(region, id)));
                    bare_items.extend(parent.map(|parent| self.bare_item(entry, &found, region, Some(parent))));
                }
            }
        } else {
            let mut lists = stream::iter(parents)
                .map(async |parent| (parent, self.list(entry, parent.key.region.as_deref(), Some(parent)).await))
                .buffer_unordered(AT_ONCE);
            while let Some((parent, found)) = lists.next().await {
                let region = parent.key.region.as_deref().filter(|_| !entry.global);
                bare_items.extend(found?.iter().map(|found| self.bare_item(entry, found, region, Some(parent))));
            }
        }
        self.complete_all(bare_items).await
    }

    async fn list(
        &self,
        entry: &Entry<A>,
        region: Option<&str>,
        parent: Option<&Item<'a, A>>,
    ) -> Result<Vec<Rcvar>, A::Error> {
        let subject = self.caller.place(&from_json(json!({})), region, parent.map(|parent| &parent.subject));
        let about = if parent.is_some() { About::Item } else { About::Region };
        let fetch = async |fetch, subject: &Rcvar| {
            let found = self.caller.fetch(fetch, subject, region, about).await;
            let found = self.caller.record_failure(found, |finding| Finding {
                ty: Some(entry.ty.clone()),
                id: parent.map(|parent| parent.key.id.clone()),
                region: region.map(str::to_owned),
                parent: parent.map(|parent| parent.key.clone()),
                ..finding
            })?;
            Ok::<_, A::Error>(found.iter().flat_map(as_list).collect::<Vec<_>>())
        };
        let each = match &entry.list.each_of {
            Some(source) => fetch(source, &subject).await?,
            None if entry.list.each.is_empty() => return fetch(&entry.list, &subject).await,
            None => entry.list.each.iter().map(|each| text(each)).collect(),
        };
        let listings = stream::iter(each).map(async |each| {
            let items = fetch(&entry.list, &with(&subject, [("_each", each.clone())])).await?;
            Ok(items.iter().map(|item| with(item, [("_each", each.clone())])).collect::<Vec<_>>())
        });
        listings.buffered(AT_ONCE).try_concat().await
    }

    async fn complete_all(
        &self,
        bare_items: impl IntoIterator<Item = Item<'a, A>>,
    ) -> Result<Vec<Item<'a, A>>, A::Error> {
        let bare_items = bare_items.into_iter().filter(|bare_item| self.is_sought(bare_item));
        let completions = stream::iter(bare_items).map(async |bare_item| {
            let completed = self.complete(bare_item.clone()).await;
            let describe = |finding| {
                let id = bare_item.entry.id.fill_text(&bare_item.subject).ok();
                let finding = Finding { id, ..bare_item.describe(finding) };
                self.unreadable.borrow_mut().extend(finding.key().map(|key| crate::Item { key, ..bare_item }));
                finding
            };
            Ok::<_, A::Error>(self.caller.record_failure(completed, describe)?.flatten())
        });
        let at_once = if self.is_sample { SAMPLE } else { AT_ONCE };
        let items = completions.buffer_unordered(at_once).try_filter_map(async |item| Ok(item));
        if self.is_sample { self.sample(items).await } else { items.try_collect().await }
    }

    /// Some skipped ones stay, since what people made may be listed under them, as under the default VPC.
    async fn sample(
        &self,
        items: impl Stream<Item = Result<Item<'a, A>, A::Error>>,
    ) -> Result<Vec<Item<'a, A>>, A::Error> {
        let (mut items, mut made, mut skipped) = (std::pin::pin!(items), Vec::new(), Vec::new());
        while made.len() < SAMPLE
            && let Some(item) = items.try_next().await?
        {
            if self.is_skipped(&item) { &mut skipped } else { &mut made }.push(item);
        }
        made.extend(skipped.into_iter().take(SAMPLE));
        Ok(made)
    }

    /// Adds the details and the key. None if the item is not this entry's.
    async fn complete(&self, mut item: Item<'a, A>) -> Result<Option<Item<'a, A>>, Failure<A::Error>> {
        let entry = item.entry;
        // Sixty thousand instances of a scaling group need no further call.
        if !self.is_skipped(&item) || !entry.owns.is_empty() {
            self.caller.add_details(&entry.details, &mut item).await?;
        }
        if !entry.only.as_ref().map_or(Ok(true), |only| only.holds(&item.subject))? {
            return Ok(None);
        }
        if let Some(own_region) = &entry.region {
            let own_region = own_region.fill_text(&item.subject)?;
            item.subject = with(&item.subject, [("_region", text(&own_region))]);
            item.key.region = Some(own_region);
        }
        item.key.id = entry.id.fill_text(&item.subject)?;
        Ok(Some(item))
    }
}
