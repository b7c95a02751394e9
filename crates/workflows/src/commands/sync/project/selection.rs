//! Which of a project's resources a run is about.

use std::collections::BTreeSet;

use anyhow::Result;
use unclick_model::{Address, Format, Managed, glob_matches};
use unclick_scan::{Cloud, Wanted};
use unclick_verify::{PlanData, PlannedResource};

use super::drift::{cloud_of, is_in_a_cloud};

/// Whether `--only` takes an address. A module stands for all that is in it, and a block for all its instances.
pub fn is_named(only: &[String], address: &Address) -> bool {
    let address = address.to_string();
    let ends = address.match_indices(['.', '[']).map(|(at, _)| at).chain([address.len()]);
    only.is_empty() || ends.into_iter().any(|end| only.iter().any(|glob| glob_matches(glob.trim(), &address[..end])))
}

/// A resource with its latest attributes.
pub fn as_object((address, resource): (&Address, &PlannedResource)) -> Managed {
    let known =
        [&resource.cloud].into_iter().chain(&resource.state).find(|side| !side.is_null()).unwrap_or(&resource.code);
    Managed {
        address: address.clone(),
        provider: String::new(),
        attributes: known.to_json(),
        written: None,
        source: String::new(),
    }
}

pub fn selected(
    plan: &PlanData,
    clouds: &[&dyn Cloud],
    wanted: &Wanted,
    only: &[String],
    regions: &[String],
) -> Result<BTreeSet<Address>> {
    let objects: Vec<Managed> =
        plan.resources.iter().filter(|(_, resource)| is_in_a_cloud(resource)).map(as_object).collect();
    let filters = &wanted.filters;
    let takes_others = filters.resources.is_empty()
        && filters.tags.is_empty()
        && filters.seeds.is_empty()
        && filters.demands.is_empty();
    let others = objects.iter().filter(|object| takes_others && cloud_of(clouds, &object.address.ty).is_none());
    let mut taken: BTreeSet<Address> = others.map(|object| object.address.clone()).collect();
    for cloud in clouds {
        let own: Vec<Managed> =
            objects.iter().filter(|object| cloud_of(&[*cloud], &object.address.ty).is_some()).cloned().collect();
        let is_in_region = |object: &Managed| {
            let region = object.attributes[&cloud.rules(Format::Terraform).region_argument].as_str();
            regions.is_empty()
                || region.is_none_or(|region| regions.iter().any(|wanted| wanted == region || wanted == "all"))
        };
        let verdicts = own.iter().zip(cloud.selects(&own, wanted)?);
        taken.extend(
            verdicts
                .filter(|(object, is_taken)| *is_taken && is_in_region(object))
                .map(|(object, _)| object.address.clone()),
        );
    }
    taken.retain(|address| is_named(only, address));
    Ok(taken)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_takes_what_is_in_it_and_no_namesake() {
        let takes = |only: &str| is_named(&[only.to_owned()], &r#"module.app["prod"].t.jobs[0]"#.parse().unwrap());
        assert_eq!(["module.app", r#"module.app["prod"]"#, "*.t.jobs", "module.a*"].map(takes), [true; 4]);
        assert_eq!(["module.ap", r#"module.app["dev"]"#, "t.jobs", "*.t.job"].map(takes), [false; 4]);
    }
}
