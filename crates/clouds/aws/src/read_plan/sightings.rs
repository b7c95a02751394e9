//! What the listings and the tagging API tell of items that have not been read.

use unclick_model::Sighting;
use unclick_model::rules::Rules;

use super::mentions::handles;
use super::tags::known_tags;
use crate::Error;
use crate::discover::{Caller, Item};
use crate::query::{tags, to_json};

pub(crate) async fn sightings(items: &[Item<'_>], rules: &Rules, caller: &Caller<'_>) -> Result<Vec<Sighting>, Error> {
    let sight = |(item, known): (&Item, Option<_>)| {
        let bare = Sighting::new(&item.key, &item.own_members().map(|(_, member)| to_json(member)).collect());
        let (name, known_as) = (given_name(item), handles(item).into_iter().chain(item.arn()).collect());
        let tags = known.unwrap_or_else(|| tags(&item.subject));
        Sighting { parent: item.parent.clone(), name: name.unwrap_or(bare.name), known_as, tags, ..bare }
    };
    Ok(items.iter().zip(known_tags(items, rules, Some(caller)).await?).map(sight).collect())
}

/// The member that is called a name, preferring one that the id holds, since the others may name other things.
fn given_name(item: &Item) -> Option<String> {
    let is_naming = |key: &str| ["name", "identifier"].iter().any(|ending| key.to_ascii_lowercase().ends_with(ending));
    let names = item.own_members().filter(|(key, _)| is_naming(key));
    let names = names.filter_map(|(key, member)| Some((key, member.as_string()?)));
    let best = names.min_by_key(|(key, name)| (!item.key.id.contains(*name), key.len())).map(|(_, name)| name.clone());
    best.or_else(|| handles(item).into_iter().rfind(|name| !name.contains(':')))
}
