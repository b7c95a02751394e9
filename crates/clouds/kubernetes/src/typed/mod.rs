//! Reads an object as the provider's typed resource, if that can express all that a person asked for.

mod mapping;
mod zeros;

use std::collections::BTreeSet;

use unclick_distill::Hints;
use unclick_model::{Body, Expr, Ignored, Key, Pattern, Step, Value};
use unclick_plugin::{Error, Provider};

use crate::intent::Intent;
use crate::object::{at, items, members, step};
use crate::read::{Attempt, Subject};
use mapping::{Mapping, Place};
pub(crate) use zeros::READ_AS_FALSE;

const OVERRULED: &str = "An import turns this on, and a rebuild would then wait for ever.";

/// If it is unfit, the reason follows the type's name.
pub(crate) async fn read(provider: &Provider, ty: &str, subject: &Subject<'_>) -> Result<Attempt, Error> {
    let Subject { object: live, intent, entry, reader, .. } = subject;
    let key = Key { ty: ty.to_owned(), ..live.handle() };
    let Some(object) = provider.import(ty, &key.id).await? else { return Ok(Attempt::Gone) };
    let mapping = Mapping::of(intent, &object.state, &reader.catalog.general);
    let lost = lost_fields(&mapping, subject);
    if !lost.is_empty() {
        return Ok(Attempt::Unfit(format!("cannot express {}", Vec::from_iter(lost).join(", "))));
    }
    let literal = Intent::literal(live, entry);
    let whole = Mapping::of(&literal, &object.state, &reader.catalog.general);
    let (schema, hints) = (provider.schema(ty)?, hints(&mapping, &whole, &object.state, subject));
    let mut distilled = reader.distiller.distill(provider, ty, &schema.block, &object, &hints).await?;
    if let Some((path, _)) = distilled.refused.first() {
        return Ok(Attempt::Unfit(format!("refuses its {path}")));
    }
    if let Some(why) = &distilled.unproven {
        return Ok(Attempt::Unfit(format!("is not proven: {}", why.lines().next().unwrap_or_default())));
    }
    if entry.default_type.as_deref() == Some(ty) {
        zeros::spare_default_account(&mut distilled, &whole);
    }
    if let Some(argument) = zeros::misread(&distilled, &whole, entry) {
        return Ok(Attempt::Unfit(format!("misreads {argument}")));
    }
    write_numbers_bare(&mut distilled.config, &mapping);
    Ok(match distilled.store(&key, &object, &schema, &hints) {
        Ok(mut stored) => {
            stored.resource.identity_version = provider.identity_version(ty);
            let place_of = |field: &[Step]| mapping.argument_for(field).map(<[Step]>::to_vec);
            subject.read_as(stored, &place_of)
        }
        Err(error) => Attempt::Unfit(error.to_string()),
    })
}

fn names(location: &[Step]) -> Vec<String> {
    location.iter().filter(|step| !matches!(step, Step::Index(_))).map(Step::bare).collect()
}

fn lost_fields(mapping: &Mapping, Subject { entry, object, .. }: &Subject) -> BTreeSet<String> {
    let is_never_empty = |field: &[Step]| entry.never_empty.iter().any(|pattern| pattern.matches(&names(field)));
    let empty = mapping.places.iter().filter(|place| place.value.is_empty() && is_never_empty(&place.field));
    let is_unset = |(field, sibling): &(&Pattern, &String)| {
        let outer = at(&object.fields, &field.names()[..field.names().len() - 1]);
        at(&object.fields, field.names()).is_null() && !outer.get(sibling).is_null()
    };
    let lost = mapping.lost.iter().map(|field| names(field).join("."));
    let empty = empty.map(|place| format!("an empty {}", names(&place.field).join(".")));
    lost.chain(empty)
        .chain(entry.never_unset.iter().filter(is_unset).map(|(field, _)| format!("an unset {field}")))
        .collect()
}

/// What a person asked for is written, and the rest only if the plan needs it. `whole` has every live field.
fn hints(mapping: &Mapping, whole: &Mapping, state: &Value, Subject { entry, .. }: &Subject) -> Hints {
    // Where the provider has no default for a number it sends 0, so only it can tell which of those may go.
    let is_default_number = |place: &&Place| {
        matches!(place.value, Value::Number(_))
            && entry.fields.defaults.iter().any(|(pattern, _)| pattern.matches(&names(&place.field)))
    };
    let paths =
        mapping.places.iter().chain(whole.places.iter().filter(is_default_number)).map(|place| names(&place.argument));
    let asked: BTreeSet<Vec<String>> =
        paths.flat_map(|path| (1..=path.len()).map(move |end| path[..end].to_vec())).collect();
    let mut unasked = BTreeSet::new();
    gather_unasked(state, &[], &asked, &mut unasked);
    let supplied = || entry.supply.iter().filter(|(name, _)| !asked.contains(std::slice::from_ref(*name)));
    let blocks = mapping.places.iter().filter(|place| matches!(place.value, Value::Map(_)));
    let overruled = supplied().filter(|(name, value)| !state.get(name).is_zero() && state.get(name) != *value);
    let overruled = overruled.map(|(name, _)| Ignored { paths: vec![vec![step(name)]], because: OVERRULED.into() });
    Hints {
        omit: unasked.into_iter().map(Pattern::from).collect(),
        keep: blocks.map(|place| names(&place.argument).into()).collect(),
        supply: supplied().map(|(name, value)| (name.as_str().into(), value.into())).collect(),
        moved: overruled.collect(),
        naming: vec!["namespace".into()],
        ..Hints::default()
    }
}

fn gather_unasked(state: &Value, path: &[String], asked: &BTreeSet<Vec<String>>, found: &mut BTreeSet<Vec<String>>) {
    items(state).iter().for_each(|item| gather_unasked(item, path, asked, found));
    for (name, member) in members(state).filter(|(_, member)| !member.is_empty()) {
        let path = [path, std::slice::from_ref(name)].concat();
        if asked.contains(&path) {
            gather_unasked(member, &path, asked, found);
        } else {
            found.insert(path);
        }
    }
}

/// The provider has many ports as text, and Terraform makes the same text of a number.
fn write_numbers_bare(config: &mut Body, mapping: &Mapping) {
    for place in &mapping.places {
        if let (Value::Number(number), Some(expr)) = (place.value, Expr::located_in(config, &place.argument))
            && expr.as_text() == Some(&number.to_string())
        {
            *expr = Expr::Number(number.clone());
        }
    }
}
