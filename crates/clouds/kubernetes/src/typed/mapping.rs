//! Finds each field of an object in the state of its typed resource, and so the fields that this cannot express.

use unclick_model::{Step, Value};
use unclick_secrets::decode_base64;

use crate::catalog::General;
use crate::object::{items, members, step};

/// Where one field, object or item is on each side.
#[derive(Debug)]
pub(crate) struct Place<'v> {
    pub field: Vec<Step>,
    pub argument: Vec<Step>,
    pub value: &'v Value,
}

#[derive(Debug, Default)]
pub(crate) struct Mapping<'v> {
    pub places: Vec<Place<'v>>,
    pub lost: Vec<Vec<Step>>,
}

impl<'v> Mapping<'v> {
    pub fn of(intent: &'v Value, state: &Value, general: &General) -> Self {
        let mut mapping = Self::default();
        let whole = Place { field: Vec::new(), argument: Vec::new(), value: intent };
        for (name, value) in members(intent).filter(|(name, _)| !["apiVersion", "kind"].contains(&name.as_str())) {
            mapping.add_member(&whole, name, value, state, general);
        }
        mapping
    }

    pub fn argument_for(&self, field: &[Step]) -> Option<&[Step]> {
        self.places.iter().find(|place| place.field == field).map(|place| place.argument.as_slice())
    }

    fn add(&mut self, mut place: Place<'v>, state: &Value, general: &General) {
        let is_found = match (place.value, state) {
            // The provider has a list of one block for an object.
            (Value::Map(_), Value::List(blocks)) if blocks.len() == 1 => {
                place.argument.push(Step::Index(0));
                return self.add(place, &blocks[0], general);
            }
            (Value::Map(_), Value::Map(_)) => {
                members(place.value).for_each(|(name, value)| self.add_member(&place, name, value, state, general));
                true
            }
            (Value::List(wanted), Value::List(held)) => {
                self.add_items(&place, held, general);
                held.len() <= wanted.len()
            }
            (Value::Map(_), _) => false,
            (value, state) => agree(value, state),
        };
        if is_found { self.places.push(place) } else { self.lost.push(place.field) }
    }

    fn add_member(&mut self, outer: &Place, name: &str, value: &'v Value, state: &Value, general: &General) {
        let field = [&outer.field[..], &[step(name)]].concat();
        let wrapped = general
            .wrappers
            .iter()
            .filter_map(|wrapper| Some((vec![step(wrapper), Step::Index(0)], items(state.get(wrapper)).first()?)));
        let found = [(Vec::new(), state)].into_iter().chain(wrapped).find_map(|(way, block)| {
            let (argument_name, held) = counterpart(name, block, general)?;
            Some(([&outer.argument[..], &way, &[step(argument_name)]].concat(), held))
        });
        match found {
            Some((argument, held)) => self.add(Place { field, argument, value }, held, general),
            None => self.lost.push(field),
        }
    }

    /// Where the provider keeps a set, an item may be anywhere in it.
    fn add_items(&mut self, list: &Place<'v>, held: &[Value], general: &General) {
        for (index, value) in items(list.value).iter().enumerate() {
            let field = [&list.field[..], &[Step::Index(index)]].concat();
            let attempt = |at: usize| {
                let (mut inner, argument) = (Self::default(), [&list.argument[..], &[Step::Index(at)]].concat());
                inner.add(Place { field: field.clone(), argument, value }, held.get(at)?, general);
                Some(inner)
            };
            let mut whole =
                [index].into_iter().chain(0..held.len()).filter_map(attempt).filter(|mapping| mapping.lost.is_empty());
            match whole.next().or_else(|| attempt(index)) {
                Some(Self { places, lost }) => {
                    self.places.extend(places);
                    self.lost.extend(lost);
                }
                None => self.lost.push(field),
            }
        }
    }
}

/// `httpHeaders` is `http_header`.
fn counterpart<'s>(name: &str, block: &'s Value, general: &General) -> Option<(&'s String, &'s Value)> {
    let Value::Map(held) = block else { return None };
    held.get_key_value(name).or_else(|| {
        let lower = name.to_lowercase();
        let singulars = [("", ""), ("s", ""), ("es", ""), ("ies", "y")].into_iter();
        let mut spellings = singulars.filter_map(|(ending, new)| Some(lower.strip_suffix(ending)?.to_owned() + new));
        let find_argument =
            |wanted: String| held.iter().find(|(key, _)| key.chars().filter(|c| *c != '_').eq(wanted.chars()));
        spellings.find_map(find_argument).or_else(|| held.get_key_value(general.renamed.get(name)?))
    })
}

/// The provider keeps some numbers as text, file modes in octal, and bytes as they are.
fn agree(value: &Value, state: &Value) -> bool {
    match (value, state) {
        (Value::Number(number), Value::String(text)) => {
            *text == number.to_string() || number.as_i64().is_some_and(|mode| *text == format!("0{mode:o}"))
        }
        (Value::String(text), Value::String(held)) => text == held || decode_base64(text).as_ref() == Some(held),
        _ => value == state || (value.is_empty() && state.is_empty()),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value as Json, json};

    use super::*;
    use crate::Catalog;

    fn lost(intent: Json, state: Json) -> Vec<String> {
        let (intent, catalog) = (intent.into(), Catalog::embedded().unwrap());
        Mapping::of(&intent, &state.into(), &catalog.general).lost.iter().map(|field| Step::dotted(field)).collect()
    }

    #[test]
    fn fields_are_found_under_the_providers_names_and_in_its_forms() {
        let intent = json!({"kind": "K", "spec": {"policies": [{"defaultMode": 256}], "hostIPC": true, "nfs": {"path": "/"}, "verbs": ["b", "a"]}});
        let spec = json!({
            "policy": [{"default_mode": "0400"}], "host_ipc": true, "verbs": ["a", "b"],
            "persistent_volume_source": [{"nfs": [{"path": "/"}]}],
        });
        assert_eq!(lost(intent, json!({"spec": [spec]})), [""; 0]);
    }

    #[test]
    fn a_field_that_is_missing_or_differs_is_lost() {
        let intent =
            json!({"labels": {"a": "1", "b": "2"}, "hostUsers": false, "emptyDir": {}, "items": [{"n": 1}, {"n": 2}]});
        let state = json!({"labels": {"a": "1"}, "empty_dir": [], "item": [{"n": 1}, {"n": 3}]});
        assert_eq!(lost(intent, state), ["emptyDir", "hostUsers", "items.1.n", "labels.b"]);
    }
}
