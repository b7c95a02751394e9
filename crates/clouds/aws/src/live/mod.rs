//! Live resources as CloudFormation would describe them, for comparing with a stack.

mod inspect;
mod missing;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use futures::{StreamExt, TryStreamExt, stream};
use serde_json::Value as Json;
use unclick_cloudformation::with_tag_property;
use unclick_distill::unmask;
use unclick_model::selection::Selection;
use unclick_model::{Body, Expr, Finding, Key, Pattern, Value};
use unclick_secrets::KnownSecrets;
use unclick_template::Scope;

use crate::discover::{Caller, Discoverer, Discovery, Item, physical_ids};
use crate::project::{Draft, View};
use crate::{Account, Catalog, Error};
pub use inspect::{Addition, Attachment, Inspection, Part, StackResourceId, inspect};

const AT_ONCE: usize = 32;

/// A live resource, described in CloudFormation's properties.
#[derive(Clone)]
pub struct Live {
    pub key: Key,
    pub ty: String,
    /// What a stack may call it. The first is what `Ref` returns.
    pub ids: Vec<String>,
    /// The keys by which an import finds it.
    pub identifier: BTreeMap<String, String>,
    /// What `Fn::GetAtt` returns.
    pub attributes: BTreeMap<String, String>,
    pub arn: Option<String>,
    /// The settings that someone chose, with `Live::SECRET` in place of each secret.
    pub chosen: Json,
    /// All its settings, with null in place of each secret.
    pub properties: Json,
    /// The property that names it.
    pub name: Option<String>,
    /// The Terraform arguments that a controller moves, each with the catalogue's sentence on that.
    pub moved: Vec<(String, String)>,
    pub revealed: Revealed,
    /// What its entry leaves out of its properties. None if that may be anything.
    omitted: Option<Vec<Pattern>>,
}

/// A resource's settings with their secrets, which must never be shown.
#[derive(Clone, Default)]
pub struct Revealed {
    pub properties: Json,
    pub chosen: Json,
    /// The texts among them that are or hold a secret.
    pub secrets: BTreeSet<String>,
}

impl Revealed {
    /// `blanked` has the same properties without the secrets.
    pub fn new(properties: Json, chosen: Json, blanked: &Json) -> Self {
        fn count<'j>(json: &'j Json, by: isize, counts: &mut BTreeMap<&'j str, isize>) {
            match json {
                Json::String(text) => *counts.entry(text).or_default() += by,
                Json::Array(items) => items.iter().for_each(|item| count(item, by, counts)),
                Json::Object(members) => members.values().for_each(|member| count(member, by, counts)),
                _ => {}
            }
        }
        let mut counts = BTreeMap::new();
        count(&properties, 1, &mut counts);
        count(blanked, -1, &mut counts);
        let secrets = counts.into_iter().filter(|(_, count)| *count > 0).map(|(text, _)| text.to_owned()).collect();
        Self { properties, chosen, secrets }
    }
}

impl Live {
    /// The text that stands in for a secret value.
    pub const SECRET: &str = "(secret)";

    /// Whether it would have been read with a property at this path of names, if it had one.
    pub fn would_show(&self, catalog: &Catalog, path: &[String]) -> bool {
        self.omitted.as_ref().is_some_and(|omitted| catalog.reads_property(&self.key.ty, omitted, path))
    }

    /// Lets a template's name for a resource stand for this one.
    pub fn bind(&self, name: &str, scope: &mut Scope) {
        scope.values.extend(self.ids.first().map(|id| (name.to_owned(), id.clone())));
        self.bind_attributes(name, scope);
    }

    fn bind_attributes(&self, name: &str, scope: &mut Scope) {
        scope
            .values
            .extend(self.attributes.iter().map(|(attribute, value)| (format!("{name}.{attribute}"), value.clone())));
    }
}

/// The live resources that a stack could import, as `survey` finds them.
pub struct Survey {
    pub resources: Vec<Live>,
    /// Those of the types asked for that the catalogue has.
    pub covered: BTreeSet<String>,
    /// The ids of all that was listed, even if it was then skipped.
    pub seen: HashSet<String>,
    /// What was denied or could not be read.
    pub problems: Vec<Finding>,
    /// What the names in the stack's template stand for.
    pub scope: Scope,
}

/// The resources of some CloudFormation types in a region that belong to no stack, or to the one with this id.
pub async fn survey(
    catalog: &Catalog,
    account: &Account,
    region: &str,
    stack: Option<&str>,
    types: &BTreeSet<&str>,
) -> Result<Survey, Error> {
    let entries = || catalog.entries.values().filter(|entry| entry.cloudformation.types().any(|ty| types.contains(ty)));
    let named: BTreeSet<String> = entries().map(|entry| entry.ty.clone()).collect();
    let selection = Selection { types: Some(named.clone()), named, ..Selection::default() };
    let account = account.in_region(region);
    let (caller, discovery) = (Caller::new(&account), Discovery::of_stacks(stack.as_slice(), &selection, &[]));
    let (discoverer, listed, _) = Discoverer::start(catalog, &caller, discovery, None).await?;
    let skipped = listed.findings.iter().filter_map(|finding| finding.id.clone());
    let seen = listed.wanted.iter().flat_map(physical_ids).chain(skipped).collect();

    let mut items = listed.wanted;
    items.retain(|item| selection.named.contains(&item.entry.ty));
    let (resources, _) = read(catalog, &caller, items, &HashSet::new()).await?;
    let template = discoverer.stacks().templates_in_focus().await?.into_values().next();
    let findings = caller.take_findings().into_iter().chain(listed.findings);
    Ok(Survey {
        resources: resources.into_values().collect(),
        covered: entries().flat_map(|entry| entry.cloudformation.types()).map(str::to_owned).collect(),
        seen,
        problems: findings.filter(|finding| finding.kind.is_problem()).collect(),
        scope: template.map(|template| template.scope).unwrap_or_default(),
    })
}

/// One item in both views. It has no chosen settings if its parent brings it unasked.
struct Drafts<'a> {
    item: Item<'a>,
    whole: Draft<'a>,
    chosen: Body,
    /// Both views before their secrets were taken out.
    revealed: [Body; 2],
}

/// A setting that a template has within its parent becomes part of that, unless it is to be kept `apart`. Also returns
/// the secrets that they hold.
async fn read<'a>(
    catalog: &Catalog,
    caller: &Caller<'_>,
    items: Vec<Item<'a>>,
    apart: &HashSet<Key>,
) -> Result<(BTreeMap<Key, Live>, KnownSecrets), Error> {
    let fetch = async |mut item: Item<'a>| {
        let whole = Draft::fetch(catalog, caller, &mut item, View::Whole).await;
        let Some(mut whole) = caller.record_failure(whole, |finding| item.describe(finding))?.flatten() else {
            return Ok(None);
        };
        let chosen = Draft::of(catalog, &item, View::Chosen).ok().flatten();
        let revealed = [Some(&whole), chosen.as_ref()].map(|view| view.map(|draft| draft.properties.clone()));
        let revealed = revealed.map(Option::unwrap_or_default);
        let chosen = chosen.map(|mut draft| {
            draft.conceal();
            draft.properties
        });
        let secrets = whole.conceal().into_values();
        Ok::<_, Error>(Some((Drafts { item, whole, chosen: chosen.unwrap_or_default(), revealed }, secrets)))
    };
    let fetched = stream::iter(items).map(fetch).buffered(AT_ONCE).try_filter_map(async |found| Ok(found));
    let (drafts, secrets): (Vec<_>, Vec<_>) = fetched.try_collect().await?;
    let secrets = KnownSecrets::of(secrets.iter().flatten());

    let (parts, wholes): (Vec<_>, Vec<_>) = drafts
        .into_iter()
        .partition(|draft| draft.item.entry.cloudformation.inline && !apart.contains(&draft.item.key));
    let mut wholes: BTreeMap<Key, Drafts> = wholes.into_iter().map(|draft| (draft.item.key.clone(), draft)).collect();
    for part in parts {
        let Some(parent) = part.item.parent.and_then(|parent| wholes.get_mut(&parent)) else { continue };
        let concealed = [(part.whole.properties, &mut parent.whole.properties), (part.chosen, &mut parent.chosen)];
        for (from, into) in concealed.into_iter().chain(part.revealed.into_iter().zip(&mut parent.revealed)) {
            from.into_iter().for_each(|(name, expr)| into.entry(name).or_default().absorb(expr));
        }
    }
    Ok((wholes.into_iter().map(|(key, drafts)| (key, drafts.into_live(&secrets))).collect(), secrets))
}

impl Drafts<'_> {
    fn into_live(self, secrets: &KnownSecrets) -> Live {
        let Self { item, whole, chosen, revealed } = self;
        let identifier = whole.identifier(&item).into_iter();
        let identifier = identifier.filter_map(|(key, value)| Some((key, value.as_text()?.to_owned()))).collect();
        let plain = |body: &Body, secret: &dyn Fn(&Expr) -> Option<Expr>| {
            let mut properties = Expr::Block(with_tag_property(body, whole.schema));
            properties
                .replace(&mut |expr| if matches!(expr, Expr::Unreadable(_)) { Some(Expr::Null) } else { secret(expr) });
            properties.evaluate(&|_| Value::Unknown).to_json()
        };
        let masked = |expr: &Expr| match expr {
            Expr::Secret(_) => Some(Expr::text(Live::SECRET)),
            Expr::Text(text) => Some(Expr::Text(secrets.scrub(text))),
            _ => None,
        };
        let blanked = |expr: &Expr| match expr {
            Expr::Text(text) => (secrets.scrub(text) != *text).then_some(Expr::Null),
            Expr::Block(_) | Expr::Map(_) | Expr::List(_) | Expr::Set(_) => None,
            _ => expr.any(&|inner| matches!(inner, Expr::Secret(_))).then_some(Expr::Null),
        };
        let (chosen, properties) = (plain(&chosen, &masked), plain(&whole.properties, &blanked));
        let [all, set] = revealed.map(|mut body| {
            for property in body.values_mut() {
                unmask(property, false);
            }
            plain(&body, &|_| None)
        });
        let omitted = whole.omitted();
        let mut attributes = whole.values;
        Live {
            key: item.key.clone(),
            moved: moved(&item),
            omitted,
            revealed: Revealed::new(all, set, &properties),
            ty: whole.ty.to_owned(),
            ids: attributes.remove("id").into_iter().chain(physical_ids(&item)).collect(),
            arn: attributes.remove("arn"),
            identifier,
            chosen,
            properties,
            attributes,
            name: item.entry.cloudformation.name.clone(),
        }
    }
}

/// A case that asks for the provider's state cannot be told here, and does not count.
fn moved(item: &Item) -> Vec<(String, String)> {
    let cases = item.entry.settings.iter();
    let cases = cases.filter(|case| case.when.as_ref().is_none_or(|when| when.holds(&item.subject) == Ok(true)));
    let moves = cases.filter_map(|case| case.moved.as_ref());
    moves.flat_map(|moved| moved.arguments.iter().map(|argument| (argument.clone(), moved.because.clone()))).collect()
}
