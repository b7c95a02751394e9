//! Decides on the modules and their names, and calls them from the root.

use std::collections::HashMap;

use unclick_model::program::Call;
use unclick_model::rules::Rules;
use unclick_model::{Expr, Root};

use super::attempts::{AllowedAdditions, AllowedChanges};
use super::outputs::Outputs;
use super::roles::{self, Family};
use super::scope::{Names, Scope, Unit, boundary_references, node_of};
use super::template::{Flat, Template};
use super::{Unfolded, locals};
use crate::Modules;
use crate::load::node::target;
use crate::load::words::{Namespace, common_prefix, words};
use crate::name::systems::SHARED;

/// A module with its calls.
pub(super) struct Shared {
    pub folder: String,
    pub template: Template,
    pub calls: Vec<String>,
}

pub(super) fn make_modules(
    scope: &Scope,
    targets: &[Vec<usize>],
    unfolded: &Unfolded,
    modules: Modules,
    allowed: AllowedChanges,
    block_of: &mut Vec<usize>,
) -> Vec<Shared> {
    let Unfolded { rules, systems, local_labels: labels, .. } = unfolded;
    let may_enter = |unit: &&Unit| {
        unit.can_enter_module() && (allowed.additions != AllowedAdditions::Nothing || unit.place.is_some())
    };
    let entrants: Vec<&Unit> = scope.units.iter().filter(may_enter).collect();
    let variables = scope.module.variables.iter().map(|variable| (variable.name.as_str(), variable)).collect();
    let mut flat = Flat {
        rules,
        units: &scope.units,
        targets,
        module: &scope.module,
        names: &scope.names(rules),
        variables: &variables,
        labels,
        systems,
    };
    match modules {
        Modules::None => Vec::new(),
        Modules::Single => {
            let own_labels: Vec<String> = scope.units.iter().map(|unit| unit.block.label.clone()).collect();
            if systems.of.iter().any(|system| *system != systems.of[0]) {
                flat.labels = &own_labels;
            }
            let names: Vec<&str> =
                locals::given_names(&scope.units, rules).into_iter().filter_map(Expr::as_text).collect();
            let prefix = Some(common_prefix(&names)).filter(|prefix| !prefix.is_empty());
            let roles = entrants.iter().map(|unit| vec![unit.id]).collect();
            let named = prefix
                .map(words)
                .filter(|words| words.first().is_some_and(|word| word.starts_with(char::is_alphabetic)));
            let call = pinned_call(entrants)
                .or_else(|| named.as_ref().map(|words| words.join("_")))
                .unwrap_or("main".to_owned());
            let mut lasting = named
                .into_iter()
                .flatten()
                .filter(|word| crate::name::systems::environment(&rules.systems, word).is_none());
            let folder = lasting.next().filter(|word| word.starts_with(char::is_alphabetic)).unwrap_or("system".into());
            let template =
                flat.template(Family { systems: vec![SHARED], roles, unmatched: Vec::new() }, prefix, block_of);
            template.map(|template| Shared { folder, template, calls: vec![call] }).into_iter().collect()
        }
        Modules::Shared => {
            let mut folders = Namespace::default();
            let families = roles::families(&scope.units, &entrants, unfolded, allowed);
            let templates = families.into_iter().filter_map(|family| flat.template(family, None, block_of));
            let name = |template: Template| {
                let members: Vec<_> = template.family.systems.iter().map(|system| &systems.all[*system]).collect();
                let application = &members[0].application;
                let folder = match application.as_str() {
                    _ if members.iter().any(|system| system.application != *application) => "system",
                    "" => "environment",
                    named => named,
                };
                let call = |caller: usize| {
                    let caller_units = template.family.roles.iter().map(|role_units| &scope.units[role_units[caller]]);
                    pinned_call(caller_units).unwrap_or_else(|| members[caller].name.clone())
                };
                Shared { folder: folders.claim(folder), calls: (0..members.len()).map(call).collect(), template }
            };
            templates.map(name).collect()
        }
    }
}

/// The saved name of the resources' module call. They share it, so an edit of one's address counts for all.
fn pinned_call<'u>(units: impl IntoIterator<Item = &'u Unit>) -> Option<String> {
    let places = units.into_iter().filter_map(|unit| unit.place.as_ref());
    places.min_by_key(|place| !place.is_edited)?.call.clone()
}

/// Replaces the folded resources in `root` with calls, and the references to them with outputs. Returns each one's call.
pub(super) fn call_modules(root: &mut Scope, shared: &mut [Shared], rules: &Rules) -> HashMap<usize, String> {
    // For each folded resource: its module, its call, and the id of its block there.
    let mut homes: HashMap<usize, (usize, String, usize)> = HashMap::new();
    let mut exports: Vec<(Names, Outputs)> = Vec::new();
    for (at, Shared { folder, template, calls }) in shared.iter_mut().enumerate() {
        for role_units in &template.family.roles {
            homes.extend(role_units.iter().zip(&*calls).map(|(id, call)| (*id, (at, call.clone(), role_units[0]))));
        }
        let arguments = std::mem::take(&mut template.arguments);
        root.module.calls.extend(calls.iter().zip(arguments).map(|(name, arguments)| Call {
            name: name.clone(),
            module: folder.clone(),
            arguments,
        }));
        template.scope.module.description =
            format!("What {} consist{} of.", listed(calls), if calls.len() == 1 { "s" } else { "" });
        let (names, mut outputs) = (template.scope.names(rules), Outputs::default());
        for unit in &template.scope.units {
            for attribute in rules.types.get(&unit.block.ty).iter().flat_map(|rules| &rules.outputs) {
                outputs.of(&Root::Node(unit.id).attribute(attribute), &names);
            }
        }
        exports.push((names, outputs));
    }
    let outer_names = root.names(rules);
    root.units.retain(|unit| !homes.contains_key(&unit.id));
    for on in root.units.iter_mut().flat_map(|unit| &mut unit.block.depends_on).flat_map(|wait| &mut wait.on) {
        if let Some(id) = target(on).filter(|id| homes.contains_key(id)) {
            *on = outer_names.dependency_value(id, false);
        }
    }
    let mut through_output = |expr: &Expr| {
        let places: Vec<&(usize, String, usize)> = boundary_references(expr)?
            .into_iter()
            .map(|reference| homes.get(&node_of(reference)))
            .collect::<Option<_>>()?;
        let (module, call, _) =
            places.iter().all(|place| (place.0, &place.1) == (places[0].0, &places[0].1)).then_some(places[0])?;
        let mut inside = expr.clone();
        inside.reroot(|expr| Some(Root::Node(homes[&target(expr)?].2)));
        let (names, outputs) = &mut exports[*module];
        Some(Root::Module(call.clone()).attribute(&outputs.of(&inside, names)?.name))
    };
    root.exprs_mut().for_each(|expr| expr.replace(&mut through_output));
    for (module, (_, outputs)) in shared.iter_mut().zip(exports) {
        module.template.scope.module.outputs = outputs.declared;
    }
    homes.into_iter().map(|(id, (_, call, _))| (id, call)).collect()
}

fn listed(calls: &[String]) -> String {
    match calls {
        [one] => format!("`{one}`"),
        [first @ .., last] if first.len() < 4 => format!("`{}` and `{last}` each", first.join("`, `")),
        [first, second, rest @ ..] => format!("`{first}`, `{second}` and {} more each", rest.len()),
        [] => String::new(),
    }
}
