//! Finds where a generated template names a resource of the stack that it is to join.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use regex::Regex;
use unclick_aws::{Catalog, Holder, inspect};
use unclick_cloudformation::Node;
use unclick_template::{Document, Item, Kind, Scope, Template, UNKNOWN, mentions};

use crate::remote::{Deployed, Remote};

/// The values that `Ref` and `Fn::GetAtt` give in a stack.
pub(crate) struct OwnResources<'a> {
    catalog: &'a Catalog,
    unique: Regex,
    /// By value, each way to it: the resource's type, and `Name` or `Name.Attribute`.
    ways: HashMap<String, Vec<(String, String)>>,
    /// The pseudo parameters.
    scope: Scope,
}

/// What to write in place of parts of one generated template.
#[derive(Default)]
pub(crate) struct References {
    /// By a parameter's name, `Name` or `Name.Attribute`.
    pub parameters: BTreeMap<String, String>,
    /// By where a value starts in the text.
    pub values: HashMap<usize, Node>,
}

impl<'a> Remote<'a> {
    /// Of the resources in `base`. What cannot be read is still reached by its physical id.
    pub(crate) async fn own_resources(&self, deployed: &Deployed, base: &Document) -> Result<OwnResources<'a>> {
        let (template, session) = (Template::of(base)?, self.session);
        // One under a condition may be gone at the next deployment, and would then break what refers to it.
        let is_lasting = |name: &str| template.resource(name).is_some_and(|own| !own.is_conditional());
        let owned = || deployed.resources.iter().filter(|(name, _)| is_lasting(name));
        let types = owned().map(|(_, own)| own.ty.as_str()).collect();
        let mut live = inspect(session.catalog, session.account, self.region, &[deployed.id()], &types).await?;
        let mut ways: HashMap<String, Vec<(String, String)>> = HashMap::new();
        for (name, own) in owned() {
            let mut add =
                |value: &str, way: String| ways.entry(value.to_owned()).or_default().push((own.ty.clone(), way));
            let found = live.resources.get(&Holder { stack_id: deployed.id().to_owned(), logical_id: name.clone() });
            // A queue's policy has its queue's id.
            if !own.ty.ends_with("InlinePolicy") && !own.ty.ends_with("ResourcePolicy") {
                add(&own.physical_id, name.clone());
            }
            for (attribute, value) in found.iter().flat_map(|own| &own.attributes) {
                add(value, format!("{name}.{attribute}"));
            }
        }
        let mut scope = live.templates.remove(deployed.id()).map(|own| own.scope).unwrap_or_default();
        scope.values.retain(|name, _| name.starts_with("AWS::"));
        Ok(OwnResources { catalog: session.catalog, unique: session.catalog.unique_values()?, ways, scope })
    }
}

pub(crate) fn reference(way: &str) -> Node {
    if way.contains('.') { Node::call("GetAtt", Node::text(way)) } else { Node::reference(way) }
}

impl OwnResources<'_> {
    pub fn in_template(&self, template: &Document) -> References {
        let mut found = References::default();
        for resource in template.section("Resources") {
            let ty = resource.value.get("Type").and_then(Item::text).unwrap_or_default();
            if let Some(properties) = resource.value.get("Properties") {
                self.search(template, ty, properties, &mut Vec::new(), &mut found);
            }
        }
        found
    }

    fn search(&self, template: &Document, ty: &str, item: &Item, path: &mut Vec<String>, found: &mut References) {
        match &item.kind {
            Kind::List(items) => items.iter().for_each(|own| self.search(template, ty, own, path, found)),
            Kind::Map(entries) if item.call().is_none() => {
                for entry in entries {
                    path.push(entry.key.clone());
                    self.search(template, ty, &entry.value, path, found);
                    path.pop();
                }
            }
            _ => {
                let linked = self.catalog.linked_types(ty, path);
                for name in mentions(item) {
                    let default =
                        template.root().get("Parameters").and_then(|all| all.get(name)?.get("Default")?.text());
                    found.parameters.extend(
                        default
                            .and_then(|value| self.way_to(value, &linked))
                            .map(|way| (name.to_owned(), way.to_owned())),
                    );
                }
                let value = template.evaluate(item, &self.scope);
                let value = value.as_str().filter(|value| !value.contains(UNKNOWN));
                found
                    .values
                    .extend(value.and_then(|value| self.spelt(value, &linked)).map(|node| (item.span.start, node)));
            }
        }
    }

    /// A name that a person chose counts only where it points at one of the `linked` types.
    fn way_to(&self, value: &str, linked: &BTreeSet<&str>) -> Option<&str> {
        let is_assigned = self.unique.is_match(value) || value.contains("://");
        let ways = self.ways.get(value)?.iter().filter(|(ty, _)| is_assigned || linked.contains(ty.as_str()));
        // Another resource may have this one's id among its attributes, as a subnet has its VPC's.
        ways.min_by_key(|(_, way)| way.contains('.')).map(|(_, way)| way.as_str())
    }

    fn spelt(&self, value: &str, linked: &BTreeSet<&str>) -> Option<Node> {
        if let Some(way) = self.way_to(value, linked) {
            return Some(reference(way));
        }
        let ends =
            value.rmatch_indices(['/', ':']).map(|(at, _)| value.split_at(at)).filter(|_| value.starts_with("arn:"));
        let (way, rest) = ends.into_iter().find_map(|(arn, rest)| Some((self.way_to(arn, linked)?, rest)))?;
        Some(Node::call("Sub", Node::Text(format!("${{{way}}}{}", rest.replace("${", "${!")))))
    }
}
