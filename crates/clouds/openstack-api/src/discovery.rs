//! Finds the root of a service's API from its URL in the catalogue, and the microversion to ask for.

use serde_json::Value;
use unclick_gate::Reply;

use crate::Error;
use crate::services::{OBJECT_STORE, Service, Version};

/// Where a service's paths start.
#[derive(Clone)]
pub(crate) struct Root {
    /// Without a slash at its end.
    pub url: String,
    /// The highest that both sides know, if the service has microversions.
    pub microversion: Option<Version>,
}

/// A URL in the catalogue, split at its version.
pub(crate) struct Discovery<'a> {
    service: &'static Service,
    url: &'a str,
    base: &'a str,
    /// The segment with the version, if the URL has one that unclick can read.
    segment: Option<&'a str>,
}

/// One version in a service's list of them.
struct Offer {
    version: Version,
    segment: Option<String>,
    microversions: Option<(Version, Version)>,
}

impl<'a> Discovery<'a> {
    pub fn new(service: &'static Service, url: &'a str) -> Self {
        let split = |url: &'a str| url.rsplit_once('/').filter(|(base, _)| !base.ends_with('/'));
        let at_version = |url| split(url).filter(|(_, last)| Version::in_path(last).is_some());
        // A project's id may follow the version.
        let found = at_version(url).or_else(|| at_version(split(url)?.0));
        let is_understood =
            |segment: &&str| Version::in_path(segment).is_some_and(|version| service.understands(version));
        let segment = found.map(|(_, segment)| segment).filter(is_understood);
        Self { service, url, base: found.map_or(url, |(base, _)| base), segment }
    }

    /// The URLs that may have a list of versions, in the order to try them. Empty if the catalogue says enough.
    pub fn documents(&self) -> Vec<String> {
        let all = format!("{}/", self.base);
        match self.segment {
            _ if self.service.name == OBJECT_STORE => Vec::new(),
            Some(_) if self.service.microversions.is_none() => Vec::new(),
            Some(segment) => vec![format!("{all}{segment}/"), all],
            None => vec![all],
        }
    }

    /// None if the reply lists no versions, as when a gateway hides the list.
    pub fn root_from(&self, reply: &Reply, project_id: &str) -> Result<Option<Root>, Error> {
        if reply.is_transient {
            return Err(Error::of_reply(reply));
        }
        let offers = offers(&serde_json::from_slice(&reply.body).unwrap_or_default());
        if offers.is_empty() {
            return Ok(None);
        }
        let listed = self.segment.and_then(Version::in_path);
        let usable = offers.iter().filter(|offer| self.service.understands(offer.version));
        let Some(best) = usable.max_by_key(|offer| (Some(offer.version) == listed, offer.version)) else {
            let Service { name, version, .. } = self.service;
            return Err(Error::other(format!("the {name} service at {} does not offer its API {version}", self.url)));
        };
        let known = self.service.microversions.as_ref().zip(best.microversions);
        let microversion = known.map(|(known, (lowest, highest))| known.highest.min(highest).max(lowest));
        Ok(Some(Root { url: self.root_url(best.segment.as_deref(), project_id), microversion }))
    }

    /// The root that follows from the catalogue alone.
    pub fn usual_root(&self, project_id: &str) -> Root {
        Root { url: self.root_url(None, project_id), microversion: None }
    }

    fn root_url(&self, offered: Option<&str>, project_id: &str) -> String {
        if self.segment.is_some() || self.service.name == OBJECT_STORE {
            return self.url.to_owned();
        }
        let url = format!("{}/{}", self.base, offered.unwrap_or(self.service.version));
        if self.service.has_project_in_path { format!("{url}/{project_id}") } else { url }
    }
}

fn offers(document: &Value) -> Vec<Offer> {
    let lists = [&document["versions"], &document["versions"]["values"]].into_iter().filter_map(Value::as_array);
    lists.flatten().chain([&document["version"]]).filter_map(offer).collect()
}

fn offer(written: &Value) -> Option<Offer> {
    let microversion = |name: &str| Version::parse(written[name].as_str()?);
    let highest = microversion("max_version").or_else(|| microversion("version"));
    // Behind a proxy the link often has the wrong host, so only its version is taken.
    let own_link = written["links"].as_array().into_iter().flatten().find(|link| link["rel"] == "self");
    let last = own_link.and_then(|link| link["href"].as_str()?.trim_end_matches('/').rsplit('/').next());
    Some(Offer {
        version: Version::in_path(written["id"].as_str()?)?,
        segment: last.filter(|segment| Version::in_path(segment).is_some()).map(str::to_owned),
        microversions: highest.map(|highest| (microversion("min_version").unwrap_or(Version(0, 0)), highest)),
    })
}
