//! Entries that are made on request, for types that the provider or the Cloud Control API can list by itself.

use std::collections::BTreeSet;

use heck::ToSnakeCase;
use serde_json::{Map, Value as Json, json};
use unclick_cloudformation::Schema;
use unclick_model::{Finding, Kind};
use unclick_plugin::Provider;

use super::derived::cloudformation::name_property;
use super::{Catalog, Entry};
use crate::Error;
use unclick_catalog::Origin;

const SECOND_FORM: &str = "it has no entry, and may be a second form of something that is imported";
/// How Cloud Control passes on a service's own refusals, among them "not subscribed".
const NOT_SERVED: [&str; 6] = [
    "GeneralServiceException",
    "HandlerFailureException",
    "HandlerInternalFailureException",
    "InvalidRequestException",
    "ResourceNotFoundException",
    "UnsupportedActionException",
];

impl Catalog {
    /// The types without an entry that the provider can list, and that need no parent's id for it.
    pub fn listable_by(&self, provider: &Provider) -> Result<Vec<String>, Error> {
        let mut types = Vec::new();
        for ty in
            provider.listable().filter(|ty| !self.entries.contains_key(*ty) && !self.not_written.contains_key(*ty))
        {
            let block = &provider.list_schema(ty)?.block;
            if !block.attributes.values().any(|attribute| attribute.required)
                && block.blocks.values().all(|nested| nested.min_items == 0)
            {
                types.push(ty.to_owned());
            }
        }
        Ok(types)
    }

    /// The importable CloudFormation types without an entry that the Cloud Control API can list.
    pub fn listable_by_cloud_control(&self) -> Vec<String> {
        let covered = self.cloudformation_types();
        let is_listable =
            |ty: &&str| Schema::of(ty).is_some_and(|schema| schema.is_listable() && schema.is_importable());
        Schema::types().filter(|ty| !covered.contains(ty)).filter(is_listable).map(str::to_owned).collect()
    }

    /// Notes on what a scan does not look for. Only a tagged resource of such a type leaves any other trace.
    pub fn unsearched_services(&self) -> impl Iterator<Item = Finding> {
        let (covered, service) = (self.cloudformation_types(), |ty: &'static str| ty.split("::").nth(1));
        let (known, unknown): (Vec<&str>, Vec<&str>) = Schema::types().partition(|ty| covered.contains(ty));
        let searched: BTreeSet<&str> = known.into_iter().filter_map(service).collect();
        let lacking: BTreeSet<&str> = unknown.into_iter().filter_map(service).collect();
        let (partly, not): (Vec<&str>, Vec<&str>) = lacking.into_iter().partition(|name| searched.contains(name));
        let advice = if self.entries.values().any(Entry::is_long_tail) { "" } else { "; --long-tail looks for more" };
        [("were not looked at", not), ("were searched for only some of their types", partly)].into_iter().map(
            move |(how, names)| {
                let (count, names) = (names.len(), names.join(", "));
                let reason =
                    format!("{count} services {how}, so an untagged resource there leaves no trace{advice}: {names}");
                Finding::new(Kind::Uncovered, reason)
            },
        )
    }

    fn cloudformation_types(&self) -> BTreeSet<&str> {
        self.entries.values().flat_map(|entry| entry.cloudformation.types()).collect()
    }

    /// Makes an entry for each of `types` that has none.
    pub fn add_long_tail(&mut self, types: impl IntoIterator<Item = String>) -> Result<(), Error> {
        let covered = self.entries.keys().map(String::as_str).chain(self.cloudformation_types());
        let services: BTreeSet<&str> = covered.map(service_of).collect();
        let mut made = Vec::new();
        for ty in types.into_iter().filter(|ty| !self.entries.contains_key(ty)) {
            let (origin, fields) = match Schema::of(&ty) {
                Some(schema) => (Origin::CloudFormation, through_cloud_control(&ty, schema)),
                None => (Origin::ListResource, json!({"list": {"items": "`[]`"}, "id": "{id}"})),
            };
            let entry: Entry =
                serde_json::from_value(fields).map_err(|error| Error::Catalog(format!("{ty}: {error}")))?;
            let when_named = services.contains(service_of(&ty)).then(|| SECOND_FORM.to_owned());
            let service = Some(service_of(&ty).to_snake_case()).filter(|name| !name.is_empty());
            made.push(Entry { ty, service: service.unwrap_or_else(|| "other".into()), origin, when_named, ..entry });
        }
        if !made.is_empty() {
            self.common.add(made);
            self.derive_cloudformation();
        }
        Ok(())
    }
}

/// `appflow` of `aws_appflow_flow`, and `AppFlow` of `AWS::AppFlow::Flow`.
fn service_of(ty: &str) -> &str {
    ty.split([':', '_']).filter(|word| !word.is_empty()).nth(1).unwrap_or_default()
}

/// Cloud Control answers with the properties themselves, and joins the keys of an identifier with bars.
fn through_cloud_control(ty: &str, schema: Schema) -> Json {
    let properties = schema.properties();
    let keys: Vec<&str> = schema.identifier().collect();
    let key = |(at, key): (usize, &&str)| ((*key).to_owned(), json!(format!("{{split(Identifier, '|')[{at}]}}")));
    let identifier: Map<_, _> = keys.iter().enumerate().filter(|_| keys.len() > 1).map(key).collect();
    let names = properties.members().into_iter().map(|(name, _)| name);
    let arns = names.filter(|name| name.to_lowercase().ends_with("arn") && schema.is_read_only(&[name]));
    let attributes: Map<_, _> = arns.map(|name| (name.to_owned(), json!(format!("{{Model.{name}}}")))).collect();
    let unreadable: Vec<&str> = properties.required().into_iter().filter(|name| schema.is_write_only(name)).collect();
    json!({
        "list": {
            "call": "cloudcontrol:ListResources",
            "with": {"TypeName": ty},
            "items": "ResourceDescriptions[].{Identifier: Identifier}",
            "absent": ["TypeNotFoundException"],
            "disabled": NOT_SERVED,
        },
        "id": "{Identifier}",
        "cloudformation": {
            "type": ty,
            "name": name_property(ty),
            "details": [{
                "as": "Model",
                "call": "cloudcontrol:GetResource",
                "with": {"TypeName": ty, "Identifier": "{Identifier}"},
                "items": "json(ResourceDescription.Properties)",
            }],
            "takes": ["Model"],
            "lift": ["Model"],
            "identifier": identifier,
            "attributes": attributes,
            "settings": [{"unreadable": unreadable}],
        },
    })
}

#[cfg(test)]
mod tests {
    use unclick_model::Format;

    use super::*;

    #[test]
    fn every_type_that_cloud_control_lists_gets_an_entry_and_none_gets_two() {
        let mut catalog = Catalog::embedded().unwrap();
        let types = catalog.listable_by_cloud_control();
        assert!(types.len() > 400, "{}", types.len());
        assert!(!types.iter().any(|ty| ty == "AWS::S3::Bucket" || ty == "AWS::EKS::Addon"));
        catalog.add_long_tail(types.clone()).unwrap();
        assert!(types.iter().all(|ty| !catalog.entries[ty].is_for(Format::Terraform)));
        assert_eq!(catalog.listable_by_cloud_control(), Vec::<String>::new());
    }

    #[test]
    fn a_type_of_a_covered_service_must_be_named() {
        let mut catalog = Catalog::embedded().unwrap();
        let types = ["aws_s3_new", "aws_new_thing", "AWS::EC2::CarrierGateway", "AWS::AppFlow::Flow"];
        catalog.add_long_tail(types.map(str::to_owned)).unwrap();
        assert_eq!(types.map(|ty| catalog.entries[ty].when_named.is_some()), [true, false, true, false]);
    }
}
