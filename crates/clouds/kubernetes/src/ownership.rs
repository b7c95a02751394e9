//! Who set which field, as `managedFields` has it.

use unclick_model::{Value, glob_matches};

use crate::catalog::General;
use crate::object::{Live, at, items, members};

/// The claims on one field, and on what is in it.
#[derive(Clone, Default)]
pub(crate) struct Owners<'o> {
    people: Vec<&'o Value>,
    controllers: Vec<&'o Value>,
    /// The claims that may not be taken over, each with its manager: those of all but the tools that people use.
    protected: Vec<(&'o str, &'o Value)>,
    /// Whether the object has any such record.
    pub is_tracked: bool,
    first_controller: Option<&'o str>,
}

impl<'o> Owners<'o> {
    pub fn of(object: &'o Live, general: &General) -> Self {
        let mut owners = Self::default();
        for record in items(object.metadata("managedFields")) {
            let (manager, fields) = (record.get("manager").as_str().unwrap_or_default(), record.get("fieldsV1"));
            let is_in = |globs: &[String]| globs.iter().any(|glob| glob_matches(glob, manager));
            let (is_named, is_tool) = (is_in(&general.controllers), is_in(&general.peoples_tools));
            let is_controlling = match record.get("subresource").as_str() {
                Some("scale") => !is_tool,
                subresource => subresource == Some("status"),
            };
            owners.is_tracked = true;
            owners.protected.extend((!is_tool && !is_whole(fields)).then_some((manager, fields)));
            if is_named || is_controlling || only_adds_finalizers(fields) {
                owners.controllers.push(fields);
            } else {
                owners.people.push(fields);
            }
            // A status or a finalizer is added to what others made.
            if is_named && record.get("subresource").is_null() && !only_adds_finalizers(fields) {
                owners.first_controller.get_or_insert(manager);
            }
        }
        owners
    }

    /// The controller that made the object, if no person has had a hand in it.
    pub fn creating_controller(&self) -> Option<&'o str> {
        self.first_controller.filter(|_| self.people.is_empty())
    }

    pub fn has_person(&self) -> bool {
        !self.people.is_empty()
    }

    /// Whether a controller set all of it, and no person any.
    pub fn is_controllers(&self) -> bool {
        self.people.is_empty() && self.controllers.iter().any(|claim| is_whole(claim))
    }

    /// Whether a manager that is no person's tool claims all of it as one value.
    pub fn is_protected(&self) -> bool {
        self.protected.iter().any(|(_, claim)| is_whole(claim))
    }

    /// A manager that is no person's tool, and that set some of `value`.
    pub fn conflicting_manager(&self, value: &Value) -> Option<&'o str> {
        if self.protected.is_empty() {
            return None;
        }
        let whole = self.protected.iter().find(|(_, claim)| is_whole(claim)).map(|(manager, _)| *manager);
        whole
            .or_else(|| members(value).find_map(|(name, member)| self.of_member(name).conflicting_manager(member)))
            .or_else(|| items(value).iter().find_map(|item| self.of_item(item).conflicting_manager(item)))
    }

    pub fn of_member(&self, name: &str) -> Self {
        let key = format!("f:{name}");
        self.descend(&|field| field == key)
    }

    /// An item goes by its keys, as `k:{"name":"web"}`, or by its value.
    pub fn of_item(&self, item: &Value) -> Self {
        self.descend(&|field| {
            let parsed = |json: &str| serde_json::from_str::<Value>(json).unwrap_or_default();
            match field.split_once(':') {
                Some(("k", keys)) => members(&parsed(keys)).all(|(name, value)| item.get(name) == value),
                Some(("v", value)) => parsed(value) == *item,
                _ => false,
            }
        })
    }

    fn descend(&self, is_it: &dyn Fn(&str) -> bool) -> Self {
        let inner = |claim: &&'o Value| {
            is_whole(claim)
                .then_some(*claim)
                .or_else(|| members(claim).find(|(key, _)| is_it(key)).map(|(_, inner)| inner))
        };
        let [people, controllers] = [&self.people, &self.controllers].map(|all| all.iter().filter_map(inner).collect());
        let protected = self.protected.iter().filter_map(|(manager, claim)| Some((*manager, inner(claim)?))).collect();
        Self { people, controllers, protected, ..*self }
    }
}

/// A claim that names no parts is on all of them.
fn is_whole(claim: &Value) -> bool {
    members(claim).next().is_none()
}

fn only_adds_finalizers(fields: &Value) -> bool {
    let has_finalizers = !at(fields, &["f:metadata", "f:finalizers"]).is_null();
    has_finalizers && members(fields).count() == 1 && members(fields.get("f:metadata")).count() == 1
}
