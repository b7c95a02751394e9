//! Whether instances can join a state without leaving it ambiguous or unreadable.

use std::collections::{HashMap, HashSet};

use unclick_model::{Address, Instance, InstanceKey};

use crate::object::Mode;
use crate::version4::Entry;
use crate::{Error, NewInstance, provider};

pub(crate) fn check(entries: &[Entry], added: &[NewInstance]) -> Result<(), Error> {
    if let Some(name) = entries.iter().find_map(|entry| provider::legacy_name(entry.provider())) {
        return Err(Error::LegacyProvider(name.to_owned()));
    }
    let managed: Vec<_> = entries.iter().filter(|entry| entry.resource.mode == Mode::Managed).collect();
    check_addresses(&managed, added)?;
    check_providers(&managed, added)?;
    check_schema_versions(&managed, added)
}

fn collision(instance: &NewInstance, why: String) -> Error {
    Error::Collision { address: instance.address.clone().into(), why }
}

/// A module call or a resource: the calls that lead to it, its type (`module` for a call) and its label.
type Block<'a> = (&'a [Instance], &'a str, &'a str);

/// Each block on the way to an address, with the argument that gives it its instances.
fn repetitions(address: &Address) -> impl Iterator<Item = (Block<'_>, &'static str)> {
    let calls = address.calls.iter().enumerate().map(|(depth, call)| (&address.calls[..depth], "module", call));
    calls.chain([(address.calls.as_slice(), address.ty.as_str(), &address.instance)]).map(|(within, ty, instance)| {
        let repetition = match instance.key {
            None => "neither `count` nor `for_each`",
            Some(InstanceKey::Index(_)) => "`count`",
            Some(InstanceKey::Text(_)) => "`for_each`",
        };
        ((within, ty, instance.label.as_str()), repetition)
    })
}

fn check_addresses(entries: &[&Entry], added: &[NewInstance]) -> Result<(), Error> {
    let held: Vec<_> =
        entries.iter().flat_map(|entry| entry.objects().iter().map(|object| entry.address_of(object))).collect();
    let mut taken: HashSet<_> = held.iter().collect();
    let mut blocks: HashMap<_, _> = held.iter().flat_map(repetitions).collect();
    for instance in added {
        if !taken.insert(&instance.address) {
            return Err(collision(instance, "the state holds another object at that address".into()));
        }
        for (block @ (_, ty, label), repetition) in repetitions(&instance.address) {
            let known = *blocks.entry(block).or_insert(repetition);
            if known != repetition {
                return Err(collision(instance, format!("in the state, {ty}.{label} has {known}")));
            }
        }
    }
    Ok(())
}

/// All instances of a resource share one provider configuration.
fn check_providers(entries: &[&Entry], added: &[NewInstance]) -> Result<(), Error> {
    let mut providers: HashMap<_, _> =
        entries.iter().map(|entry| (entry.address.clone(), entry.provider().to_owned())).collect();
    for instance in added {
        let default_provider = || instance.provider.at(provider::DEFAULT_HOST).to_string();
        let known = providers.entry(instance.resource()).or_insert_with(default_provider);
        if !instance.provider.matches_address(known) {
            return Err(collision(instance, format!("its resource has another provider in the state: {known:?}")));
        }
    }
    Ok(())
}

/// A provider upgrades objects of a lower version, but fails every plan on one of a higher version than its own.
fn check_schema_versions(entries: &[&Entry], added: &[NewInstance]) -> Result<(), Error> {
    let versions: HashMap<_, _> = added
        .iter()
        .map(|new| ((new.provider.source.as_str(), new.address.ty.as_str()), new.object.schema_version))
        .collect();
    for entry in entries {
        let (ty, source) = (&entry.resource.ty, provider::host_and_source(entry.provider()).unwrap_or_default().1);
        let Some(&added) = versions.get(&(source, ty.as_str())) else { continue };
        if let Some(newer) = entry.objects().iter().find(|object| object.schema_version > added) {
            return Err(Error::NewerProvider { ty: ty.clone(), held: newer.schema_version, added });
        }
    }
    Ok(())
}
