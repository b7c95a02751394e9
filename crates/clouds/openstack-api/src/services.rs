//! The services that unclick reads, and how they differ.

use std::fmt;

/// One of a cloud's APIs.
pub(crate) struct Service {
    /// The official service type.
    pub name: &'static str,
    /// The other types that a catalogue may list it under, the most wanted first.
    pub aliases: &'static [&'static str],
    /// The version of the API, as it stands in a path.
    pub version: &'static str,
    /// Whether the project's id follows the version in a path.
    pub has_project_in_path: bool,
    pub microversions: Option<Microversions>,
    /// Whether the provider adds the version to the catalogue's URL itself.
    pub provider_adds_version: bool,
}

/// The microversions of a service that unclick knows.
pub(crate) struct Microversions {
    /// What the service calls itself in the header.
    pub word: &'static str,
    /// What a request without the header gets.
    pub lowest: Version,
    pub highest: Version,
}

/// The version or microversion of an API.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Version(pub u16, pub u16);

pub(crate) const COMPUTE: &str = "compute";
pub(crate) const BLOCK_STORAGE: &str = "block-storage";
pub(crate) const DNS: &str = "dns";
pub(crate) const IDENTITY: &str = "identity";
pub(crate) const IMAGE: &str = "image";
pub(crate) const KEY_MANAGER: &str = "key-manager";
pub(crate) const OBJECT_STORE: &str = "object-store";
pub(crate) const ORCHESTRATION: &str = "orchestration";

pub(crate) static SERVICES: [Service; 10] = [
    Service {
        microversions: Some(Microversions { word: COMPUTE, lowest: Version(2, 1), highest: Version(2, 100) }),
        provider_adds_version: false,
        ..Service::new(COMPUTE, "v2.1")
    },
    Service {
        aliases: &["volumev3", "volumev2", "volume", "block-store"],
        has_project_in_path: true,
        microversions: Some(Microversions { word: "volume", lowest: Version(3, 0), highest: Version(3, 71) }),
        provider_adds_version: false,
        ..Service::new(BLOCK_STORAGE, "v3")
    },
    Service { has_project_in_path: true, provider_adds_version: false, ..Service::new(ORCHESTRATION, "v1") },
    Service { provider_adds_version: false, ..Service::new(OBJECT_STORE, "v1") },
    Service { provider_adds_version: false, ..Service::new(IDENTITY, "v3") },
    Service::new("network", "v2.0"),
    Service::new("load-balancer", "v2.0"),
    Service::new(IMAGE, "v2"),
    Service::new(DNS, "v2"),
    Service::new(KEY_MANAGER, "v1"),
];

/// Whether this is the official type of a service that unclick reads.
pub fn is_service(name: &str) -> bool {
    Service::named(name).is_some()
}

impl Service {
    const fn new(name: &'static str, version: &'static str) -> Self {
        Self {
            name,
            aliases: &[],
            version,
            has_project_in_path: false,
            microversions: None,
            provider_adds_version: true,
        }
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        SERVICES.iter().find(|service| service.name == name)
    }

    /// The official type and then its aliases.
    pub fn types(&self) -> impl Iterator<Item = &'static str> + use<> {
        std::iter::once(self.name).chain(self.aliases.iter().copied())
    }

    /// Whether a version of the API is one that unclick can read.
    pub fn understands(&self, version: Version) -> bool {
        Version::in_path(self.version).is_some_and(|own| own.0 == version.0)
    }
}

impl Version {
    /// From `2.53` or `3`.
    pub fn parse(text: &str) -> Option<Self> {
        let (major, minor) = text.split_once('.').unwrap_or((text, "0"));
        Some(Self(major.parse().ok()?, minor.parse().ok()?))
    }

    /// From `v2.1` or `v3`.
    pub fn in_path(segment: &str) -> Option<Self> {
        Self::parse(segment.strip_prefix('v')?)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}.{}", self.0, self.1)
    }
}
