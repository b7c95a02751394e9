//! The regions of a run and each service's URL in them, from Keystone's catalogue and the user's overrides.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::credentials::plain_url;
use crate::services::{IDENTITY, SERVICES, Service};
use crate::settings::{Settings, Values};
use crate::{Error, ErrorKind, Identity, LoginError};

pub(crate) const ALL: &str = "all";
/// Services in which a project has nothing, or that are only another way into one which is read.
const WITHOUT_RESOURCES: [&str; 5] = ["cloudformation", "compute_legacy", "ec2", "placement", "s3"];

/// It holds no secret, and is part of a recording.
#[derive(Serialize, Deserialize)]
pub(crate) struct Catalogue {
    /// Those of the run, in order.
    pub regions: Vec<String>,
    /// By region and service, also for the cloud's other regions.
    pub urls: BTreeMap<String, BTreeMap<String, String>>,
    /// The types of the services in the run's regions that unclick does not read.
    pub unread: BTreeSet<String>,
}

/// An endpoint as Keystone lists it.
struct Listed<'a> {
    service_type: &'a str,
    interface: &'a str,
    /// Empty if it serves every region.
    region: &'a str,
    url: &'a str,
}

impl Catalogue {
    pub fn new(listed: &Value, settings: &Settings, identity: &Identity, asked: &[String]) -> Result<Self, LoginError> {
        let listed = endpoints(listed);
        let regions = choose_regions(&listed, settings, asked)?;
        let others = listed.iter().map(|endpoint| endpoint.region).filter(|region| !region.is_empty());
        let mut urls = BTreeMap::<String, BTreeMap<_, _>>::new();
        for region in regions.iter().map(String::as_str).chain(others).collect::<BTreeSet<_>>() {
            let (values, found) = (settings.in_region(region), urls.entry(region.to_owned()).or_default());
            for service in &SERVICES {
                let url = overridden(service, &values, identity)?.or_else(|| url_of(service, &values, &listed));
                let url = url.or_else(|| (service.name == IDENTITY).then(|| identity.auth_url.clone()));
                found.extend(url.map(|url| (service.name.to_owned(), url)));
            }
        }
        let is_bare = regions.iter().all(|region| urls[region].len() == 1);
        if let Some(interface) = settings.in_region("").get("interface").filter(|_| is_bare)
            && !listed.iter().any(|endpoint| interfaces(interface).any(|wanted| wanted == endpoint.interface))
        {
            return Err(LoginError::Settings(format!("the cloud has no endpoint with the interface {interface:?}")));
        }
        let is_near =
            |endpoint: &&Listed| endpoint.region.is_empty() || regions.iter().any(|own| own == endpoint.region);
        let types = listed.iter().filter(is_near).map(|endpoint| endpoint.service_type);
        let unread = types.filter(|ty| !is_read(ty) && !WITHOUT_RESOURCES.contains(ty)).map(str::to_owned).collect();
        Ok(Self { regions, urls, unread })
    }

    /// A call without a region is for the first.
    pub fn region<'a>(&'a self, region: &'a str) -> &'a str {
        self.regions.first().filter(|_| region.is_empty()).map_or(region, String::as_str)
    }

    pub fn url(&self, service: &str, region: &str) -> Result<&str, Error> {
        let url = self.urls.get(region).and_then(|urls| urls.get(service));
        url.map(String::as_str).ok_or_else(|| {
            let place = if region.is_empty() { "the cloud".to_owned() } else { format!("the region {region}") };
            Error::new(ErrorKind::NoService, format!("{place} has no {service} service"))
        })
    }

    /// Fails unless the service is there, and is not that of an earlier region.
    pub fn check_is_own(&self, service: &str, region: &str) -> Result<(), Error> {
        let url = self.url(service, region)?;
        let position = self.regions.iter().position(|other| other == region).unwrap_or_default();
        // One Keystone serves all the regions in its catalogue, even if each has an address for it.
        let is_same = |other: &&String| service == IDENTITY || self.url(service, other) == Ok(url);
        self.regions[..position].iter().find(is_same).map_or(Ok(()), |earlier| {
            let message = format!("{region} shares its {service} service with {earlier}");
            Err(Error::new(ErrorKind::SameAsEarlierRegion, message))
        })
    }
}

/// Whether unclick reads the service that a catalogue lists under this type.
fn is_read(service_type: &str) -> bool {
    SERVICES.iter().flat_map(Service::types).any(|known| known == service_type)
}

fn endpoints(catalogue: &Value) -> Vec<Listed<'_>> {
    let mut all = Vec::new();
    for service in catalogue.as_array().into_iter().flatten() {
        for endpoint in service["endpoints"].as_array().into_iter().flatten() {
            let text = |name: &str| endpoint[name].as_str().unwrap_or_default();
            let region = endpoint["region_id"].as_str().unwrap_or(text("region"));
            let service_type = service["type"].as_str().unwrap_or_default();
            all.push(Listed { service_type, interface: text("interface"), region, url: text("url") });
        }
    }
    all
}

fn choose_regions(listed: &[Listed], settings: &Settings, asked: &[String]) -> Result<Vec<String>, LoginError> {
    let regions_with = |is_wanted: &dyn Fn(&str) -> bool| -> BTreeSet<&str> {
        let wanted = listed.iter().filter(|endpoint| is_wanted(endpoint.service_type));
        wanted.map(|endpoint| endpoint.region).filter(|region| !region.is_empty()).collect()
    };
    let known = regions_with(&|_| true);
    // A region that has only Keystone, or only services that unclick does not read, is no choice to offer.
    let useful = regions_with(&|ty| ty != IDENTITY && is_read(ty));
    let useful = if useful.is_empty() { &known } else { &useful };
    let names = |regions: &BTreeSet<&str>| regions.iter().copied().collect::<Vec<_>>().join(", ");
    let spelled = |name: &str| {
        let found = known.get(name).or_else(|| known.iter().find(|other| other.eq_ignore_ascii_case(name)));
        let others = if known.is_empty() { "it has no regions".into() } else { format!("it has {}", names(&known)) };
        found.copied().ok_or_else(|| LoginError::Region(format!("the cloud has no region {name:?}; {others}")))
    };
    let asked: Vec<&str> = asked.iter().map(|name| name.trim()).filter(|name| !name.is_empty()).collect();
    let mut chosen: Vec<&str> = match (&asked[..], settings.region()) {
        (_, usual) if asked.iter().any(|name| name.eq_ignore_ascii_case(ALL)) => {
            usual.and_then(|name| spelled(name).ok()).into_iter().chain(useful.iter().copied()).collect()
        }
        ([_, ..], _) => asked.iter().map(|name| spelled(name)).collect::<Result<_, _>>()?,
        ([], Some(usual)) if !known.is_empty() => vec![spelled(usual)?],
        ([], _) if useful.len() > 1 => {
            let remedy = "choose with --regions, which also takes `all`, or set region_name or OS_REGION_NAME";
            return Err(LoginError::Region(format!("the cloud has several regions ({}); {remedy}", names(useful))));
        }
        ([], _) => useful.iter().copied().collect(),
    };
    let mut seen = BTreeSet::new();
    chosen.retain(|name| seen.insert(*name));
    Ok(if chosen.is_empty() { vec![String::new()] } else { chosen.into_iter().map(str::to_owned).collect() })
}

/// A setting such as `block_storage_interface`, under any of the service's types.
fn setting<'a>(service: &Service, values: &'a Values, name: &str) -> Option<&'a str> {
    service.types().find_map(|ty| values.get(&format!("{}_{name}", ty.replace('-', "_"))))
}

fn overridden(service: &Service, values: &Values, identity: &Identity) -> Result<Option<String>, LoginError> {
    let Some(text) = setting(service, values, "endpoint_override").or(setting(service, values, "endpoint")) else {
        return Ok(None);
    };
    let region = values.get("region_name").unwrap_or_default();
    let text = text.replace("{region_name}", region).replace("%(project_id)s", &identity.project_id);
    let unusable = format!("the endpoint override for {} does not start with https:// or http://", service.name);
    plain_url(&text).map(Some).ok_or(LoginError::Settings(unusable))
}

fn interfaces(setting: &str) -> impl Iterator<Item = String> {
    setting.split(',').map(|name| name.trim().to_ascii_lowercase().trim_end_matches("url").to_owned())
}

fn url_of(service: &Service, values: &Values, listed: &[Listed]) -> Option<String> {
    let wanted = setting(service, values, "interface").or(values.get("interface")).unwrap_or("public");
    let region = setting(service, values, "region_name").or(values.get("region_name")).unwrap_or_default();
    let own_type = setting(service, values, "service_type");
    let types: Vec<&str> = own_type.map_or_else(|| service.types().collect(), |own| vec![own]);
    let rank = |endpoint: &Listed| {
        let of_region = [region, ""].iter().position(|region| *region == endpoint.region)?;
        let of_interface = interfaces(wanted).position(|interface| interface == endpoint.interface)?;
        Some((of_region, of_interface, types.iter().position(|ty| *ty == endpoint.service_type)?))
    };
    let ranked = listed.iter().filter_map(|endpoint| rank(endpoint).zip(plain_url(endpoint.url)));
    ranked.min_by_key(|(rank, _)| *rank).map(|(_, url)| url)
}
