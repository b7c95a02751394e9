//! Arguments that only Terraform keeps. An import leaves them unset or unsafe, so the first apply records them.

use unclick_model::{Finding, Key, Kind, Value};

use crate::Hints;

/// The state as the first apply leaves it, and the arguments that make the first plan an update.
pub fn after_first_apply(state: &Value, hints: &Hints) -> (Value, Vec<String>) {
    let (mut state, mut changed) = (state.clone(), Vec::new());
    if let Value::Map(members) = &mut state {
        for (name, value) in &hints.recorded {
            // An earlier provider may lack the argument.
            if let Some(current) = members.get_mut(name).filter(|current| *current != value) {
                // A plan need not show that an unset argument becomes false.
                changed.extend((!current.is_null() || !value.is_zero()).then(|| name.clone()));
                current.clone_from(value);
            }
        }
    }
    (state, changed)
}

pub fn recorded_note(key: &Key, arguments: &[String]) -> Option<Finding> {
    let reason = format!("the first plan shows an update, which only records {} in the state", arguments.join(", "));
    (!arguments.is_empty()).then(|| Finding::new(Kind::Recorded, reason).about(key))
}
