//! The exports of existing stacks, through which a template reaches what those stacks own.

use std::collections::{BTreeMap, HashMap};

use unclick_cloudformation::EXISTING_STACK;
use unclick_model::{Body, Finding, Kind, Outside};

use super::stacks::Stacks;
use crate::{Error, api};

impl Stacks<'_> {
    /// Their names are taken, and the templates of one that a folder holds must stay there.
    pub fn existing(&self) -> impl Iterator<Item = Outside> {
        let all = self.names.iter().flat_map(|(region, names)| names.iter().map(move |name| (region, name)));
        all.map(|(region, name)| outside(region, EXISTING_STACK, name, BTreeMap::new()))
    }

    /// The stacks themselves, and each exported value that stands for a resource. `findings` says what was skipped.
    pub async fn exports(&self, findings: &[Finding]) -> Result<Vec<Outside>, Error> {
        let unique = self.catalog.unique_values()?;
        let mut skipped: HashMap<&str, Vec<&Finding>> = HashMap::new();
        for finding in findings.iter().filter(|finding| finding.kind == Kind::Skipped) {
            finding.id.iter().for_each(|id| skipped.entry(id).or_default().push(finding));
        }
        let mut found: Vec<Outside> = self.existing().collect();
        for region in self.names.keys() {
            let loss = "what its stacks export is not imported from them";
            let reply = api::try_ask(self.caller, "cloudformation", "ListExports", region, loss).await?;
            let exports = reply.iter().filter_map(|reply| reply["Exports"].as_array()).flatten();
            let mut exports: Vec<_> =
                exports.filter_map(|export| Some((export["Value"].as_str()?, export["Name"].as_str()?))).collect();
            exports.sort_unstable();
            exports.dedup_by_key(|(value, _)| *value);
            for (value, name) in exports {
                let gives = |attribute: &str| [(attribute.to_owned(), value.to_owned())].into();
                if unique.is_match(value) {
                    found.push(outside(region, "export", name, gives("value")));
                    continue;
                }
                // A name links only where the catalogue points at its type. Any other value could be a secret.
                let here = skipped
                    .get(value)
                    .into_iter()
                    .flatten()
                    .filter(|finding| finding.region.as_ref().is_none_or(|at| at == region));
                found.extend(here.filter_map(|finding| Some(outside(region, finding.ty.as_ref()?, name, gives("id")))));
            }
        }
        Ok(found)
    }
}

fn outside(region: &str, ty: &str, name: &str, gives: BTreeMap<String, String>) -> Outside {
    Outside { ty: ty.to_owned(), region: Some(region.to_owned()), name: name.to_owned(), arguments: Body::new(), gives }
}
