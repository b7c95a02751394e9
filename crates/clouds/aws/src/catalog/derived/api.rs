//! What AWS's API models say of an entry: the parameters and results of its calls. And what the provider calls.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::models::written::{Map, Tree, items, visit_maps};
use super::models::{Operation, Shape, TAG_MEMBERS, describe};
use super::{Ancestor, flat};

/// What an entry lists.
pub(super) struct Item {
    flat_type: String,
    /// None without a call, or where `items` is more than a path and a filter.
    shape: Option<Shape>,
}

impl Item {
    fn of(ty: &str, list: Option<&Tree>) -> Self {
        let shape = list.and_then(|list| {
            let path = list.text_at("items").and_then(|items| items.split("[?").next());
            let mut names = path.into_iter().flat_map(|path| path.split('.'));
            let found = names.try_fold(operation(list.text_at("call")?)?.output(), |shape, name| shape.member(name))?;
            Some(element(found).unwrap_or(found))
        });
        Self { flat_type: flat(ty), shape }
    }

    /// The member of this name in any case, where the end of the type's name may be left out: `Id` is a key's `KeyId`.
    pub fn member(&self, name: &str) -> Option<&'static str> {
        let (shape, ending) = (self.shape?, self.own_ending(name));
        if is_scalar(shape) {
            return ending.map(|_| "_value");
        }
        let scalars = || shape.members().filter(|(_, member)| is_scalar(*member)).map(|(name, _)| name);
        let same = scalars().find(|member| member.eq_ignore_ascii_case(name));
        same.or_else(|| scalars().find(|member| ending.is_some() && self.own_ending(member) == ending))
    }

    /// A template for that member.
    pub fn template(&self, name: &str) -> Option<String> {
        self.member(name).map(|member| format!("{{{member}}}"))
    }

    /// A template for its id, or else its name.
    pub fn usual_id(&self) -> Option<String> {
        self.template("Id").or_else(|| self.template("Name"))
    }

    /// Whether a name is that of the item's own id, name or ARN, and of which.
    fn own_ending(&self, name: &str) -> Option<&'static str> {
        let name = flat(name);
        let is_own = |ending| name.strip_suffix(ending).is_some_and(|noun| self.flat_type.ends_with(noun));
        ["id", "name", "arn"].into_iter().find(|ending| is_own(*ending)).or(is_own("identifier").then_some("id"))
    }
}

/// Fills in the entry's `list`, and finds what that lists.
pub(super) fn complete_list(ty: &str, entry: &mut Map, ancestors: &[Ancestor]) -> Item {
    // One call lists for every parent, so it knows none.
    let ancestors = if entry.contains_key("belongs_to") { &[] } else { ancestors };
    for path in ["list.each_of", "list"] {
        visit_maps(entry, path, &mut |list| complete_call(list, &|name, _| inherited(name, ancestors)));
    }
    Item::of(ty, entry.get("list"))
}

/// Fills in the details of the entry and of its CloudFormation section, and then its `reads` and `tags`.
pub(super) fn complete_entry(ty: &str, entry: &mut Map, section: &mut Map, item: &Item, ancestors: &[Ancestor]) {
    let text = |key| entry.get(key).and_then(Tree::text).map(str::to_owned);
    let (id, arn) = (text("id"), text("arn").or_else(|| item.template("Arn")));
    let mut lifted = Vec::new();
    let mut complete = |detail: &mut Map| {
        let Some(call) = detail.get("call").and_then(Tree::text).map(str::to_owned) else { return };
        complete_call(detail, &|name, is_alone| {
            let own = arn.clone().filter(|_| is_for_tags(&call) && !name.ends_with("Id")).or(id.clone());
            item.template(name).or_else(|| inherited(name, ancestors)).or(own.filter(|_| is_alone))
        });
        if !detail.contains_key("as") {
            let member = if is_for_tags(&call) { "Tags" } else { noun(&call) };
            detail.insert("as".into(), member.into());
            lifted.extend((member != "Tags").then(|| member.into()));
        }
    };
    visit_maps(entry, "details", &mut complete);
    visit_maps(section, "details", &mut complete);
    if let Tree::List(lift) = section.entry("lift".into()).or_insert(Tree::List(Vec::new())) {
        lift.extend(lifted);
    }

    let is_imported =
        !section.contains_key("only") || entry.get("managed").is_some_and(|managed| managed.at("apart").is_some());
    let reads = if is_imported { provider_reads(ty) } else { Vec::new() };
    let reads = items(entry.entry("reads".into()).or_insert(Tree::List(reads)));
    let reads_tags = reads.iter().filter_map(Tree::text).any(is_for_tags);

    let details = entry.get_mut("details").map(items).unwrap_or_default();
    let is_listed = TAG_MEMBERS.into_iter().any(|name| {
        item.shape.and_then(|shape| shape.member(name)).is_some()
            || details.iter().any(|detail| detail.text_at("as") == Some(name))
    });
    let is_bound = entry.contains_key("part") || entry.contains_key("companion");
    if !entry.contains_key("arn") && (is_listed || is_bound && reads_tags) {
        entry.entry("tags".into()).or_insert(if is_listed { "listed" } else { "read" }.into());
    }
}

/// `parameter` gives a template for a required one, by its name and whether it is the only one.
fn complete_call(fetch: &mut Map, parameter: &dyn Fn(&str, bool) -> Option<String>) {
    let Some(operation) = fetch.get("call").and_then(Tree::text).and_then(operation) else { return };
    let (input, required) = (operation.input(), operation.input().required());
    for name in &required {
        if let Some(value) = parameter(name, required.len() == 1).map(Tree::Text)
            && let Tree::Map(with) = fetch.entry("with".into()).or_insert(Tree::Map(Map::new()))
        {
            let is_list = input.member(name).and_then(element).is_some();
            with.entry((*name).into()).or_insert(if is_list { Tree::List(vec![value]) } else { value });
        }
    }
    let results: Vec<_> = operation.output().members().filter(|(_, member)| !is_scalar(*member)).collect();
    match (fetch.get("items"), &results[..]) {
        (None, [(name, _)]) => drop(fetch.insert("items".into(), (*name).into())),
        (Some(Tree::Text(whole)), _) if whole == "@" => drop(fetch.shift_remove("items")),
        _ => {}
    }
}

/// A template for the member of this name in the nearest ancestor that has one.
fn inherited(name: &str, ancestors: &[Ancestor]) -> Option<String> {
    (1..).zip(ancestors).find_map(|(depth, Ancestor { ty, entry })| {
        Some(format!("{{{}{}}}", "_parent.".repeat(depth), Item::of(ty, entry.at("list")).member(name)?))
    })
}

/// What `scripts/reads` found the provider to call for the type.
fn provider_reads(ty: &str) -> Vec<Tree> {
    const TABLE: &str = include_str!("../../../../../../catalog/aws/provider_reads.txt");
    static BY_TYPE: LazyLock<HashMap<&str, &str>> =
        LazyLock::new(|| TABLE.lines().filter_map(|line| line.split_once(' ')).collect());
    BY_TYPE.get(ty).into_iter().flat_map(|calls| calls.split(' ')).map(Tree::from).collect()
}

fn operation(call: &str) -> Option<Operation> {
    call.split_once(':').and_then(|(service, operation)| describe(service, operation))
}

fn noun(call: &str) -> &str {
    let operation = call.rsplit(':').next().unwrap_or(call);
    ["Describe", "Get", "List"].into_iter().find_map(|verb| operation.strip_prefix(verb)).unwrap_or(operation)
}

fn is_for_tags(call: &str) -> bool {
    call.contains("Tag")
}

fn element(list: Shape) -> Option<Shape> {
    list.element().filter(|_| !list.is_map())
}

fn is_scalar(shape: Shape) -> bool {
    !shape.is_structure() && shape.element().is_none()
}
