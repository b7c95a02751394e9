//! The URLs by which the provider knows the services: `/SERVICE/REGION/VERSION/PATH` at the gate's host.

use std::collections::BTreeMap;

use percent_encoding::percent_decode_str;
use unclick_gate::ENDPOINT;

use crate::read::Read;
use crate::services::{Service, Version};

pub(super) struct Address {
    pub service: &'static Service,
    /// A position among the catalogue's regions. The provider would take a name such as `dev2` for a version.
    pub region: usize,
    /// The decoded path below the version. None if the URL ends before that.
    pub segments: Option<Vec<String>>,
}

impl Address {
    pub fn parse(path: &str) -> Option<Self> {
        let mut parts = path.split('/').filter(|part| !part.is_empty());
        let (service, region) = (Service::named(parts.next()?)?, parts.next()?.parse().ok()?);
        let Some(version) = parts.next() else { return Some(Self { service, region, segments: None }) };
        Version::in_path(version)?;
        let decoded = parts.map(|part| percent_decode_str(part).decode_utf8().ok().map(String::from));
        Some(Self { service, region, segments: Some(decoded.collect::<Option<_>>()?) })
    }

    /// The service's URL up to the version.
    pub fn base(&self) -> String {
        format!("{ENDPOINT}/{}/{}", self.service.name, self.region)
    }

    /// A GET for the path, in no region.
    pub fn read(&self) -> Read {
        let (segments, (region, query)) = (self.segments.clone().unwrap_or_default(), Default::default());
        Read {
            service: self.service,
            region,
            is_head: false,
            segments,
            query,
            microversion: None,
            headers: BTreeMap::new(),
        }
    }
}

/// What the report calls a request for a path at the gate.
pub(super) fn action(method: &str, path: &str) -> String {
    let outside = || format!("a {method} request outside the API");
    Address::parse(path).map_or_else(outside, |address| address.read().action(method))
}
