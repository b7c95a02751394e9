//! Finds where a generated template names a resource of the stack that it is to join.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use unclick_aws::{Catalog, Inspection, Live, StackResourceId, inspect};
use unclick_cloudformation::{Node, Schema};
use unclick_template::{Document, Entry, Item, Kind, Scope, Template, UNKNOWN, mentions};

use crate::remote::{Deployed, StackClient};
use crate::rename::reference;

/// A shorter id, such as a version, could be any other value too.
const SHORTEST_ID: usize = 6;

/// The values that `Ref` and `Fn::GetAtt` give in a stack.
pub(crate) struct OwnResources<'a> {
    catalog: &'a Catalog,
    /// By value.
    referents: HashMap<String, Vec<Referent>>,
    /// The pseudo parameters.
    scope: Scope,
}

struct Referent {
    /// `Name` or `Name.Attribute`.
    path: String,
    /// The resource's type, if the value is a name that a person chose.
    names: Option<String>,
}

/// What to write in place of parts of one generated template.
#[derive(Default)]
pub(crate) struct References {
    /// By a parameter's name, `Name` or `Name.Attribute`.
    pub parameters: BTreeMap<String, String>,
    /// By where a value starts in the text.
    pub values: HashMap<usize, Node>,
}

impl<'a> StackClient<'a> {
    /// Gathers the values of the resources in `base`. One that cannot be read still gives its physical id.
    pub(crate) async fn own_resources(&self, deployed: &Deployed, base: &Document) -> Result<OwnResources<'a>> {
        let (session, types) =
            (self.session, deployed.resources.values().map(|resource| resource.ty.as_str()).collect());
        let live = inspect(session.catalog, &session.account, self.region, &[deployed.id()], &types).await?;
        OwnResources::of(session.catalog, deployed, base, &live)
    }
}

impl<'a> OwnResources<'a> {
    pub fn of(catalog: &'a Catalog, deployed: &Deployed, base: &Document, live: &Inspection) -> Result<Self> {
        let template = Template::of(base)?;
        // One under a condition may be gone at the next deployment, and would then break what refers to it.
        let is_lasting = |name: &str| template.resource(name).is_some_and(|resource| !resource.is_conditional());
        let (unique, mut referents) = (catalog.unique_values()?, HashMap::<_, Vec<Referent>>::new());
        for (name, resource) in deployed.resources.iter().filter(|(name, _)| is_lasting(name)) {
            let mut add = |value: &str, path: String, is_assigned: bool| {
                let is_assigned = is_assigned || unique.is_match(value) || value.contains("://");
                referents
                    .entry(value.to_owned())
                    .or_default()
                    .push(Referent { path, names: (!is_assigned).then(|| resource.ty.clone()) });
            };
            // One that has no name and no id of its own, such as a queue's policy, goes by what it hangs on.
            let schema = Schema::of(&resource.ty);
            let has_own_id = schema.is_some_and(|schema| schema.identifier().all(|key| schema.is_read_only(&[key])));
            let found =
                live.resources.get(&StackResourceId { stack_id: deployed.id().to_owned(), logical_id: name.clone() });
            if has_own_id || found.is_none_or(|live| live.name.is_some()) {
                let is_chosen =
                    |live: &Live| live.name.as_ref().is_some_and(|name| live.properties[name] == resource.physical_id);
                let is_assigned = has_own_id
                    && resource.physical_id.len() >= SHORTEST_ID
                    && found.is_some_and(|live| !is_chosen(live));
                add(&resource.physical_id, name.clone(), is_assigned);
            }
            for (attribute, value) in found.iter().flat_map(|live| &live.attributes) {
                add(value, format!("{name}.{attribute}"), false);
            }
        }
        let mut scope = live.templates.get(deployed.id()).map(|template| template.scope.clone()).unwrap_or_default();
        scope.values.retain(|name, _| name.starts_with("AWS::"));
        Ok(Self { catalog, referents, scope })
    }

    pub fn in_template(&self, template: &Document) -> References {
        let (mut found, mut scope) = (References::default(), self.scope.clone());
        let default = |parameter: &Entry| Some((parameter.key.clone(), parameter.value.get("Default")?.scalar()?));
        scope.values.extend(template.section("Parameters").iter().filter_map(default));
        for resource in template.section("Resources") {
            let ty = resource.value.get("Type").and_then(Item::text).unwrap_or_default();
            if let Some(properties) = resource.value.get("Properties") {
                self.search((template, &scope), ty, properties, &mut Vec::new(), &mut found);
            }
        }
        found
    }

    fn search(
        &self,
        within: (&Document, &Scope),
        ty: &str,
        item: &Item,
        path: &mut Vec<String>,
        found: &mut References,
    ) {
        match &item.kind {
            Kind::List(items) => items.iter().for_each(|element| self.search(within, ty, element, path, found)),
            Kind::Map(entries) if item.call().is_none() => {
                for entry in entries {
                    path.push(entry.key.clone());
                    self.search(within, ty, &entry.value, path, found);
                    path.pop();
                }
            }
            _ => {
                let ((template, scope), linked) = (within, self.catalog.linked_types(ty, path));
                for name in mentions(item).into_iter().filter(|name| !name.starts_with("AWS::")) {
                    let default = scope.values.get(name);
                    found.parameters.extend(
                        default
                            .and_then(|value| self.reference_path(value, &linked))
                            .map(|referent| (name.to_owned(), referent.to_owned())),
                    );
                }
                let value = template.evaluate(item, scope);
                let value = value.as_str().filter(|value| !value.contains(UNKNOWN));
                found.values.extend(
                    value.and_then(|value| self.as_reference(value, &linked)).map(|node| (item.span.start, node)),
                );
            }
        }
    }

    /// A name that a person chose counts only where it points at one of the `linked` types.
    fn reference_path(&self, value: &str, linked: &BTreeSet<&str>) -> Option<&str> {
        let fits = |referent: &&Referent| referent.names.as_deref().is_none_or(|ty| linked.contains(ty));
        let referents = self.referents.get(value)?.iter().filter(fits).map(|referent| referent.path.as_str());
        // Another resource may have this one's id among its attributes, as a subnet has its VPC's.
        referents.min_by_key(|referent| referent.contains('.'))
    }

    pub fn as_reference(&self, value: &str, linked: &BTreeSet<&str>) -> Option<Node> {
        if let Some(referent) = self.reference_path(value, linked) {
            return Some(reference(referent));
        }
        let ends =
            value.rmatch_indices(['/', ':']).map(|(at, _)| value.split_at(at)).filter(|_| value.starts_with("arn:"));
        let (referent, rest) =
            ends.into_iter().find_map(|(arn, rest)| Some((self.reference_path(arn, linked)?, rest)))?;
        Some(Node::call("Sub", Node::Text(format!("${{{referent}}}{}", rest.replace("${", "${!")))))
    }
}
