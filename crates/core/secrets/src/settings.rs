//! What people call a place in a configuration, as in `environment.variables.DB_PASSWORD`.

use std::collections::{BTreeMap, BTreeSet};

use unclick_model::{Body, Expr};

/// For a pair such as `{name = "TOKEN", value = ".."}`: the name that it gives, and the key of its value.
pub(crate) fn named_value(members: &Body) -> Option<(String, String)> {
    let ending_in = |endings: &[&str]| {
        members.iter().find(|(key, _)| {
            let plain = key.replace('_', "").to_ascii_lowercase();
            key.contains(char::is_lowercase) && endings.iter().any(|ending| plain.ends_with(ending))
        })
    };
    // A firewall's rule says apart which part of a request it compares.
    if let (Some((value_key, _)), Some((_, field))) = (ending_in(&["searchstring"]), ending_in(&["fieldtomatch"])) {
        let mut name = None;
        field.visit(&mut |part| name = name.or(part.at("name").or(part.at("Name")).and_then(Expr::as_text)));
        return Some((name?.to_owned(), value_key.clone()));
    }
    let (value_key, _) = members.get_key_value("value").or_else(|| ending_in(&["value", "values"]))?;
    // A thing with a name and a digest is no pair.
    if value_key.replace('_', "").to_ascii_lowercase().ends_with("hashvalue") {
        return None;
    }
    let (_, name) = members.get_key_value("name").or_else(|| ending_in(&["name", "key"]))?;
    Some((name.as_text()?.to_owned(), value_key.clone()))
}

/// Visits each text, whole or in parts, with the names that lead to it. A pair's value goes by the name that it gives.
pub(crate) fn for_each_text(expr: &mut Expr, path: &mut Vec<String>, visit: &mut dyn FnMut(&[String], &mut Expr)) {
    match expr {
        Expr::Text(_) | Expr::Secret(_) | Expr::Concat(_) => visit(path, expr),
        Expr::Map(members) | Expr::Block(members) => {
            let pair = named_value(members);
            for (key, member) in members {
                let given = pair.as_ref().filter(|(_, value_key)| value_key == key).map(|(given, _)| given);
                path.push(given.unwrap_or(key).clone());
                for_each_text(member, path, visit);
                path.pop();
            }
        }
        _ => expr.children_mut().for_each(|child| for_each_text(child, path, visit)),
    }
}

/// By each secret's name, its settings. One that is only a part of a text has its name at the end of its setting.
pub fn settings_of_secrets(config: &Body) -> BTreeMap<String, BTreeSet<String>> {
    let mut found: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    if !config.values().any(|value| value.any(&|part| matches!(part, Expr::Secret(_)))) {
        return found;
    }
    for_each_text(&mut Expr::Map(config.clone()), &mut Vec::new(), &mut |path, text| {
        let is_whole = matches!(text, Expr::Secret(_));
        text.visit(&mut |part| {
            if let Expr::Secret(name) = part {
                let steps = path.iter().chain((!is_whole).then_some(name));
                found.entry(name.clone()).or_default().insert(steps.map(String::as_str).collect::<Vec<_>>().join("."));
            }
        });
    });
    found
}

/// The settings that have a part for which `test` holds.
pub fn settings_with(config: &Body, test: &impl Fn(&Expr) -> bool) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for_each_text(&mut Expr::Map(config.clone()), &mut Vec::new(), &mut |path, text| {
        found.extend(text.any(test).then(|| path.join(".")));
    });
    found
}
