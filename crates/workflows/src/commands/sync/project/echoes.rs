//! Reads an attribute in which a provider echoes a whole document, as it does for a manifest.
//!
//! An echo spells an object that is not set as one whose members are all null, and an empty one in the same way. An
//! empty selector means everything, so the live document has to say which is which.

use unclick_model::{Expr, Step};

pub fn unset_objects_of_nulls(value: &mut Expr) {
    value.children_mut().for_each(unset_objects_of_nulls);
    let Expr::Map(members) = value else { return };
    let is_unset = |member: &&mut Expr| {
        member.members().is_some_and(|inner| !inner.is_empty() && inner.values().all(|each| *each == Expr::Null))
    };
    members.values_mut().filter(is_unset).for_each(|member| *member = Expr::Null);
}

fn holds_nothing(value: &Expr) -> bool {
    value.members().is_some_and(|members| members.values().all(holds_nothing))
}

/// Puts the live document's empty objects into the new parts of the value that is wanted at a path.
pub fn restore_empty_objects(wanted: &mut Expr, written: &Expr, live: &Expr, path: &[Step]) {
    let step = |value: &Expr, step: &Step| match step {
        Step::Index(at) => value.children().nth(*at).cloned(),
        _ => value.members()?.get(&step.bare()).cloned(),
    };
    let [written, live] =
        [written, live].map(|whole| path.iter().try_fold(whole.clone(), |value, next| step(&value, next)));
    live.iter().for_each(|live| restore(wanted, written.as_ref(), live));
}

fn restore(wanted: &mut Expr, written: Option<&Expr>, live: &Expr) {
    match (wanted, live) {
        (wanted, _) if written == Some(&*wanted) => {}
        (Expr::Map(members), Expr::Map(live)) => {
            for (name, live) in live {
                match members.get_mut(name) {
                    Some(member) => restore(member, written.and_then(|written| written.members()?.get(name)), live),
                    None if holds_nothing(live) => drop(members.insert(name.clone(), live.clone())),
                    None => {}
                }
            }
        }
        (Expr::List(items), Expr::List(live)) if items.len() == live.len() => {
            for (item, live) in items.iter_mut().zip(live) {
                let same = written.and_then(|written| written.children().find(|old| *old == item));
                restore(item, same, live);
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use unclick_model::Value;

    use super::*;

    #[test]
    fn a_new_element_gets_its_empty_objects_and_an_old_one_stays() {
        let expr = |json| Expr::from(&Value::from(json));
        let (old, new) = (json!({"ip": "a"}), json!({"pods": {"app": "b"}}));
        let live = json!({"from": [{"ip": "a", "default": {}}, {"pods": {"app": "b"}, "namespaces": {}}]});
        let mut wanted = expr(json!([old, new]));
        restore_empty_objects(&mut wanted, &expr(json!({"from": [old]})), &expr(live), &Step::path("from"));
        assert_eq!(wanted, expr(json!([old, {"pods": {"app": "b"}, "namespaces": {}}])));
    }
}
