//! Live resources as CloudFormation would describe them, for comparing with a stack.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use futures::{StreamExt, TryStreamExt, stream};
use serde_json::Value as Json;
use unclick_cloudformation::with_own_tags;
use unclick_disk::Spool;
use unclick_model::selection::Selection;
use unclick_model::{Expr, Finding, Key, Value};
use unclick_secrets::{Choices, Known};

use crate::discover::{Caller, Discoverer, Item};
use crate::project::{Draft, View};
use crate::{Account, Catalog, Error, ScanOptions};

const AT_ONCE: usize = 32;

pub struct Live {
    pub ty: String,
    /// What a stack may call it. The first is what `Ref` returns.
    pub ids: Vec<String>,
    /// The keys by which an import finds it.
    pub identifier: BTreeMap<String, String>,
    pub attributes: BTreeMap<String, String>,
    /// Without defaults, and with `Live::SECRET` in place of each secret.
    pub properties: Json,
    /// The property that names it.
    pub name: Option<String>,
}

impl Live {
    pub const SECRET: &str = "(secret)";
}

pub struct Survey {
    pub resources: Vec<Live>,
    /// Those of the types asked for that the catalogue has.
    pub covered: BTreeSet<String>,
    /// The ids of all that was listed, even if it was then skipped.
    pub seen: HashSet<String>,
    /// What was denied or could not be read.
    pub problems: Vec<Finding>,
    pub secrets: Known,
}

/// The resources of some CloudFormation types in a region, that belong to `stack` or to none. With `only`, just those ids.
pub async fn survey(
    catalog: &Catalog,
    account: &Account,
    region: &str,
    stack: &str,
    types: &BTreeSet<&str>,
    only: Option<&BTreeSet<&str>>,
) -> Result<Survey, Error> {
    let account = Account { regions: vec![region.to_owned()], ..account.clone() };
    let entries = || catalog.entries.values().filter(|entry| types.contains(entry.cloudformation.ty.as_str()));
    let named: BTreeSet<String> = entries().map(|entry| entry.ty.clone()).collect();
    let selection = Selection { types: Some(named.clone()), named, ..Selection::default() };
    let options = ScanOptions {
        is_sample: false,
        provider: None,
        cloudformation: true,
        packages: &Spool::new_in(&std::env::temp_dir())?,
        with_secrets: false,
        selection: &selection,
        claims: None,
        choices: &Choices::default(),
        journal: &crate::Journal::default(),
    };
    let caller = Caller::new(&account);
    let (_, listed, _) = Discoverer::start(catalog, &caller, &options, Some(stack)).await?;
    let skipped = listed.findings.iter().filter_map(|finding| finding.id.clone());
    let seen = listed.wanted.iter().flat_map(Item::physical_ids).chain(skipped).collect();

    let mut items = listed.wanted;
    items.retain(|item| types.contains(item.entry.cloudformation.ty.as_str()));
    let is_asked_for = |item: &&Item| only.is_none_or(|ids| item.physical_ids().any(|id| ids.contains(id.as_str())));
    let asked: HashSet<Key> = items.iter().filter(is_asked_for).map(|item| item.key.clone()).collect();
    items.retain(|item| {
        item.parent.as_ref().filter(|_| item.entry.cloudformation.inline).is_some_and(|own| asked.contains(own))
            || asked.contains(&item.key)
    });

    let read = async |mut item| {
        let draft = Draft::fetch(catalog, &caller, &mut item, View::Chosen).await;
        let draft = caller.survive(draft, |finding| item.describe(finding))?;
        Ok::<_, Error>(draft.flatten().map(|draft| (item, draft)))
    };
    let mut drafts: Vec<_> =
        stream::iter(items).map(read).buffered(AT_ONCE).try_filter_map(async |found| Ok(found)).try_collect().await?;
    let values: Vec<_> = drafts.iter_mut().map(|(_, draft)| draft.conceal().into_values()).collect();
    let secrets = Known::of(values.iter().flatten());
    Ok(Survey {
        resources: assemble(drafts, &secrets),
        secrets,
        covered: entries().map(|entry| entry.cloudformation.ty.clone()).collect(),
        seen,
        problems: caller
            .take_findings()
            .into_iter()
            .chain(listed.findings)
            .filter(|own| own.kind.is_problem())
            .collect(),
    })
}

fn assemble(drafts: Vec<(Item, Draft)>, secrets: &Known) -> Vec<Live> {
    let (parts, mut wholes): (Vec<_>, Vec<_>) =
        drafts.into_iter().partition(|(item, _)| item.entry.cloudformation.inline);
    let places: HashMap<Key, usize> = wholes.iter().enumerate().map(|(at, (item, _))| (item.key.clone(), at)).collect();
    for (item, part) in parts {
        if let Some(at) = item.parent.and_then(|parent| places.get(&parent)) {
            part.properties
                .into_iter()
                .for_each(|(name, expr)| wholes[*at].1.properties.entry(name).or_default().absorb(expr));
        }
    }
    let live = |(item, draft): (Item, Draft)| {
        let identifier = draft
            .identifier(&item)
            .into_iter()
            .filter_map(|(key, value)| Some((key, value.as_text()?.to_owned())))
            .collect();
        let mut properties = Expr::Block(with_own_tags(&draft.properties, draft.schema));
        properties.rewrite(&mut |expr| match expr {
            Expr::Secret(_) => *expr = Expr::text(Live::SECRET),
            Expr::Text(text) => *text = secrets.scrub(text),
            Expr::Unreadable(_) => *expr = Expr::Null,
            _ => {}
        });
        Live {
            ty: draft.ty.to_owned(),
            ids: draft.values.get("id").cloned().into_iter().chain(item.physical_ids()).collect(),
            identifier,
            properties: properties.evaluate(&|_| Value::Unknown).to_json(),
            attributes: draft.values,
            name: item.entry.cloudformation.name.clone(),
        }
    };
    wholes.into_iter().map(live).collect()
}
