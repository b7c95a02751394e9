//! What the listings tell of items that have not been read.

use unclick_model::Sighting;
use unclick_model::rules::Rules;

use super::Tags;
use crate::Item;
use crate::query::to_json;

/// `known` has each item's own tags, where they are known.
pub fn sightings<S>(items: &[Item<S>], known: Vec<Option<Tags>>, rules: &Rules) -> Vec<Sighting> {
    let sight = |(item, known): (&Item<S>, Option<_>)| {
        let bare = Sighting::new(&item.key, &item.own_members().map(|(_, member)| to_json(member)).collect());
        let (name, known_as) = (given_name(item), item.handles().into_iter().chain(item.arn()).collect());
        let tags = known.unwrap_or_else(|| item.tags(rules));
        Sighting { parent: item.parent.clone(), name: name.unwrap_or(bare.name), known_as, tags, ..bare }
    };
    items.iter().zip(known).map(sight).collect()
}

/// The member that is called a name, preferring one that the id holds, since the others may name other things.
fn given_name<S>(item: &Item<S>) -> Option<String> {
    let is_naming = |key: &str| ["name", "identifier"].iter().any(|ending| key.to_ascii_lowercase().ends_with(ending));
    let names = item.own_members().filter(|(key, _)| is_naming(key));
    let names = names.filter_map(|(key, member)| Some((key, member.as_string()?)));
    let best = names.min_by_key(|(key, name)| (!item.key.id.contains(*name), key.len())).map(|(_, name)| name.clone());
    best.or_else(|| item.handles().into_iter().rfind(|name| !name.contains(':')))
}
