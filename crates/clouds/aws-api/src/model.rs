//! The embedded tables. A service is unpacked when it is first used, and then kept.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::sync::{LazyLock, OnceLock};

use flate2::read::DeflateDecoder;

use crate::table::{Index, IndexEntry, Member, Operation, Service, Shape};

static PACKED: &[u8] = include_bytes!("../tables/services.bin");

type Unpacked = OnceLock<Option<Service>>;

static SERVICES: LazyLock<BTreeMap<String, (IndexEntry, Unpacked)>> = LazyLock::new(|| {
    let index: Index = serde_json::from_str(include_str!("../tables/index.json")).unwrap_or_default();
    index.services.into_iter().map(|(name, entry)| (name, (entry, OnceLock::new()))).collect()
});

/// An operation, with the service that it belongs to.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub service_name: &'static str,
    pub entry: &'static IndexEntry,
    pub service: &'static Service,
    pub name: &'static str,
    pub operation: &'static Operation,
}

impl Target {
    pub fn find(service: &str, operation: &str) -> Option<Self> {
        let found = Self::of_service(service)?;
        let (name, operation) = found.service.operations.get_key_value(operation)?;
        Some(Self { name, operation, ..found })
    }

    /// A service, with a nameless operation that has no members.
    pub fn of_service(service: &str) -> Option<Self> {
        static NONE: LazyLock<Operation> = LazyLock::new(Operation::default);
        let (service_name, (entry, unpacked)) = SERVICES.get_key_value(service)?;
        let service = unpacked.get_or_init(|| unpack(entry)).as_ref()?;
        Some(Self { service_name, entry, service, name: "", operation: &NONE })
    }
}

/// Every service's name, with what is known of it without unpacking it.
pub(crate) fn services() -> impl Iterator<Item = (&'static str, &'static IndexEntry)> {
    SERVICES.iter().map(|(name, (entry, _))| (name.as_str(), entry))
}

impl Service {
    pub(crate) fn shape(&self, member: &Member) -> &Shape {
        &self.shapes[member.shape]
    }

    /// The members of a structure; none for any other shape.
    pub(crate) fn members(&self, structure: &Member) -> &[Member] {
        match self.shape(structure) {
            Shape::Structure { members } => members,
            _ => &[],
        }
    }
}

impl Member {
    pub(crate) fn wire_name(&self) -> &str {
        self.wire_name_or(&self.name)
    }

    pub(crate) fn wire_name_or<'a>(&'a self, default: &'a str) -> &'a str {
        self.wire_name.as_deref().unwrap_or(default)
    }
}

/// The service that the SDKs call `service_id`, with or without its spaces: `elbv2` for "Elastic Load Balancing v2".
pub fn service_by_id(service_id: &str) -> Option<&'static str> {
    fn letters(id: &str) -> impl Iterator<Item = u8> {
        id.bytes().filter(u8::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase())
    }
    services().find(|(_, entry)| letters(&entry.service_id).eq(letters(service_id))).map(|(name, _)| name)
}

/// Has these services' tables unpacked on another thread, so that the first call to each need not wait for it.
pub fn unpack_in_background(services: BTreeSet<String>) {
    let unpack_all = move || services.iter().filter_map(|service| Target::of_service(service)).for_each(drop);
    std::thread::Builder::new().spawn(unpack_all).ok();
}

/// Whether botocore has a service of this name.
pub fn is_service(name: &str) -> bool {
    SERVICES.contains_key(name)
}

/// The name under which a service's requests are signed, such as `monitoring` for `cloudwatch`.
pub fn signing_name(service: &str) -> Option<&'static str> {
    SERVICES.get(service).map(|(entry, _)| entry.signing_name.as_str())
}

fn unpack(entry: &IndexEntry) -> Option<Service> {
    inflate(PACKED.get(entry.offset..entry.offset + entry.length)?)
}

pub(crate) fn inflate(packed: &[u8]) -> Option<Service> {
    let mut json = String::new();
    DeflateDecoder::new(packed).read_to_string(&mut json).ok()?;
    serde_json::from_str(&json).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn targets() -> impl Iterator<Item = Target> {
        SERVICES.iter().flat_map(|(name, (entry, unpacked))| {
            let service = unpacked.get_or_init(|| unpack(entry)).as_ref().unwrap();
            service.operations.keys().map(|operation| Target::find(name, operation).unwrap())
        })
    }

    #[test]
    fn the_tables_hold_no_write_operation() {
        const READS: &[&str] =
            &["Describe", "FilterLogEvents", "Get", "Head", "List", "Lookup", "Search", "ValidateStateMachine"];
        for Target { service_name, name, operation, .. } in targets() {
            let bare = name.trim_start_matches("Batch").trim_start_matches("Admin");
            let is_query = service_name == "config" && name.starts_with("Select");
            assert!(is_query || READS.iter().any(|verb| bare.starts_with(verb)), "{service_name} {name}");
            assert!(matches!(operation.method.as_str(), "GET" | "HEAD" | "POST"), "{service_name} {name}");
        }
        assert!(targets().count() > 8000);
    }

    #[test]
    fn every_paginator_names_members_that_exist() {
        for Target { service_name, name, operation, .. } in targets() {
            let Some(paginator) = &operation.paginator else { continue };
            let described = crate::describe(service_name, name).unwrap();
            let tokens = paginator.tokens.iter().flat_map(|(_, paths)| paths.split(" || "));
            for path in tokens.chain(paginator.results.iter().chain(&paginator.more_results).map(String::as_str)) {
                let found =
                    path.split('.').try_fold(described.output(), |shape, step| match step.strip_suffix("[-1]") {
                        Some(list) => shape.member(list)?.element(),
                        None => shape.member(step),
                    });
                assert!(found.is_some(), "{service_name} {name} {path}");
            }
            for (input, _) in &paginator.tokens {
                assert!(described.input().member(input).is_some(), "{service_name} {name} {input}");
            }
        }
    }
}
