//! Finds the secrets among the values that changed, so that none reaches the code or the outcome.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::Value as Json;
use unclick_edit::{Difference, Editor};
use unclick_model::{Address, Expr, Key, Pattern, Resource, Secrets, Snapshot, Step};
use unclick_scan::Secrecy;
use unclick_secrets::{Choices, Concealer, Hints, conceal_everywhere};
use unclick_verify::{PlanData, PlannedResource};

use super::drift::{Comparer, argument, cloud_of};

/// Tells the editor of each secret that a resource holds or held, by the rules of a scan.
pub fn learn(
    editor: &mut Editor,
    comparer: &Comparer,
    choices: &Choices,
    address: &Address,
    resource: &PlannedResource,
) -> Result<()> {
    let cloud = cloud_of(comparer.clouds, &address.ty);
    let Secrecy { secret, public } =
        cloud.map(|cloud| cloud.secrecy(&address.ty, &resource.cloud.to_json())).unwrap_or_default();
    let hints =
        Hints { secret: &secret, public: &public, harmless_keys: cloud.map_or(&[], |cloud| cloud.harmless_keys()) };
    let block = comparer.planning.schema(&address.ty).unwrap_or_default();
    let mut found = Vec::new();
    for side in [&resource.cloud, &resource.code].into_iter().chain(&resource.state) {
        let (mut body, mut concealer) = (comparer.arguments(&address.ty, side), Concealer::default());
        let whole = Expr::Map(body.clone());
        let under = |pattern: &Pattern| whole.at(&pattern.to_string()).and_then(Expr::members).into_iter().flatten();
        found.extend(
            secret.iter().flat_map(under).filter_map(|(name, value)| Some((name.clone(), value.as_text()?.to_owned()))),
        );
        concealer.conceal_config(&mut body, &block, hints);

        let key = Key { ty: address.ty.clone(), region: None, id: address.to_string() };
        let mut secrets =
            Secrets { values: BTreeMap::from([(key.to_string(), concealer.into_values())]), ..Secrets::default() };
        let mut snapshot = Snapshot { resources: vec![Resource::new(key, &body, &Expr::Null)?], ..Snapshot::default() };
        conceal_everywhere(&mut [(&mut snapshot, &mut secrets)], choices)?;
        found.extend(secrets.values.into_values().flatten());
    }
    // Terraform also marks what came from a sensitive attribute of another resource.
    for difference in comparer.differences(editor, address, resource, true) {
        let name = argument(&difference);
        let is_explained = block.attributes.get(&name).is_some_and(|attribute| attribute.sensitive)
            || public.iter().any(|pattern| pattern.names().first() == Some(&name))
            || editor.takes_secret(address, &difference.path[..1]);
        if !is_explained && is_marked(&resource.sensitive[1], &difference.path) {
            let texts = [&difference.cloud, &difference.code].map(texts_in).concat();
            found.extend(texts.into_iter().map(|text| (name.clone(), text)));
        }
    }
    // The variable is the root module's, so its name must tell the callers of a module apart.
    let caller = address.calls.first().map(|call| call.step().map_or_else(|| call.label.clone(), |key| key.bare()));
    let label = caller.into_iter().chain([address.instance.label.clone()]).collect::<Vec<_>>().join("_");
    found.iter().for_each(|(name, value)| editor.add_secret(&format!("{label}_{name}"), value));
    Ok(())
}

/// Tells the editor of the secrets that resources make, such as a generated password. Code may refer to those.
pub fn learn_generated(editor: &mut Editor, comparer: &Comparer, plan: &PlanData) {
    for (address, resource) in &plan.resources {
        let (Some(block), Some(state)) = (comparer.planning.schema(&address.ty), &resource.state) else { continue };
        for name in block
            .attributes
            .iter()
            .filter(|(_, attribute)| attribute.sensitive && !attribute.is_settable())
            .map(|(name, _)| name)
        {
            let live = resource.cloud.get(name).as_str();
            let Some(value) = live.or(state.get(name).as_str()).filter(|value| !value.is_empty()) else { continue };
            editor.add_secret(&format!("{}_{name}", address.instance.label), value);
            live.iter().for_each(|live| editor.add_identifier(live, address, name));
        }
    }
}

fn is_marked(marks: &Json, path: &[Step]) -> bool {
    *marks == true
        || match path.split_first() {
            Some((Step::Index(at), rest)) => is_marked(&marks[at], rest),
            Some((step, rest)) => is_marked(&marks[step.bare()], rest),
            None => marks.to_string().contains("true"),
        }
}

fn texts_in(value: &Expr) -> Vec<String> {
    let mut texts = Vec::new();
    value.visit(&mut |part| texts.extend(part.as_text().map(str::to_owned)));
    texts
}

/// Whether showing a difference could give a secret away.
pub fn is_secret(editor: &Editor, address: &Address, Difference { path, state, cloud, code, .. }: &Difference) -> bool {
    editor.takes_secret(address, path)
        || [state, cloud, code].map(texts_in).concat().iter().any(|text| editor.has_secret(text))
}
