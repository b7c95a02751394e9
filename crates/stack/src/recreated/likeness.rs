//! How far a live resource is what a template declares.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::Value as Json;
use unclick_aws::Live;
use unclick_cloudformation::Schema;
use unclick_template::{Item, Kind, SubPiece, sub_pieces};

/// What names in a template stand for: parameters, pseudo parameters, resources and their attributes as `Name.Attribute`.
#[derive(Default)]
pub(super) struct Scope {
    pub values: HashMap<String, String>,
    pub exports: HashMap<String, String>,
}

impl Scope {
    pub fn bind(&mut self, name: &str, live: &Live) {
        self.values.extend(live.ids.first().map(|id| (name.to_owned(), id.clone())));
        self.values
            .extend(live.attributes.iter().map(|(attribute, value)| (format!("{name}.{attribute}"), value.clone())));
    }

    fn resolve(&self, item: &Item) -> Option<String> {
        let Some((function, argument)) = item.call() else { return item.scalar() };
        let parts = || argument.spread().iter().map(|part| self.resolve(part)).collect::<Option<Vec<_>>>();
        match function {
            "Ref" | "Fn::GetAtt" => self.values.get(&parts()?.join(".")).cloned(),
            "Fn::ImportValue" => self.exports.get(&self.resolve(argument)?).cloned(),
            "Fn::Sub" => {
                let piece = |piece| match piece {
                    SubPiece::Text(text) => Some(text.replace("${!", "${")),
                    SubPiece::Name(name, attribute) => self.values.get(&format!("{name}{attribute}")).cloned(),
                };
                sub_pieces(argument.text()?).into_iter().map(piece).collect()
            }
            _ => None,
        }
    }

    /// None in place of a value that cannot be known.
    fn gather(&self, item: &Item, path: &str, into: &mut BTreeMap<String, BTreeSet<Option<String>>>) {
        match &item.kind {
            Kind::List(items) => items.iter().for_each(|own| self.gather(own, path, into)),
            Kind::Map(entries) if item.call().is_none() => {
                entries.iter().for_each(|own| self.gather(&own.value, &format!("{path}/{}", own.key), into));
            }
            _ => drop(into.entry(path.to_owned()).or_default().insert(self.resolve(item))),
        }
    }
}

fn gather_live(json: &Json, path: &str, into: &mut HashMap<String, BTreeSet<String>>) {
    match json {
        Json::Null => {}
        Json::Array(items) => items.iter().for_each(|own| gather_live(own, path, into)),
        Json::Object(members) => {
            members.iter().for_each(|(name, own)| gather_live(own, &format!("{path}/{name}"), into))
        }
        scalar => drop(
            into.entry(path.to_owned())
                .or_default()
                .insert(scalar.as_str().map_or_else(|| scalar.to_string(), str::to_owned)),
        ),
    }
}

#[derive(Default)]
pub(super) struct Likeness {
    pub agreements: usize,
    /// The properties that differ.
    pub differences: BTreeSet<String>,
    /// Whether one of those cannot be changed, so that the next update would replace the resource.
    pub is_impossible: bool,
}

impl Likeness {
    /// What only one side has says nothing, since a live resource is described without its defaults.
    pub fn of(declared: Option<&Item>, live: &Live, scope: &Scope) -> Self {
        let (mut wanted, mut found, mut likeness) = (BTreeMap::new(), HashMap::new(), Self::default());
        declared.inspect(|properties| scope.gather(properties, "", &mut wanted));
        gather_live(&live.properties, "", &mut found);
        for (path, values) in &wanted {
            let Some(found) = found.get(path).filter(|found| !found.iter().any(|own| own.contains(Live::SECRET)))
            else {
                continue;
            };
            let property = path.split('/').nth(1).unwrap_or_default();
            // A template may give a name where the service returns an ARN, or the reverse.
            let ends_in = |whole: &str, part: &str| {
                whole
                    .strip_suffix(part)
                    .is_some_and(|start| start.is_empty() || start.starts_with("arn:") && start.ends_with([':', '/']))
            };
            for value in values.iter().flatten() {
                if found.iter().any(|own| {
                    ends_in(own, value) || ends_in(value, own) || own.eq_ignore_ascii_case(value.trim_end_matches('.'))
                }) {
                    likeness.agreements += 1;
                } else {
                    likeness.differences.insert(property.to_owned());
                    likeness.is_impossible |=
                        Schema::of(&live.ty).is_some_and(|schema| schema.is_create_only(property));
                }
            }
        }
        likeness
    }
}
