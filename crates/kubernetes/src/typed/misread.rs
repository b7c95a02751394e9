//! Mends what the provider reads as false or 0 when it is unset, though unset means something else.

use std::collections::HashSet;

use unclick_distill::Distilled;
use unclick_model::{Body, Expr, Ignored, Step, Value};

use super::mapping::Mapping;
use crate::listing::ACCOUNTS;
use crate::object::{at, handle, items, step};
use crate::read::Subject;
use crate::skip::DEFAULT;

const BECAUSE: &str =
    "The provider misreads these as false or 0. Remove them here when you first change this resource.";
const AUTOMOUNT: &str = "automount_service_account_token";
const NON_ROOT: &str = "run_as_non_root";

/// Writes what unset means, under `ignore_changes`, so that the plan is still the one that was proven. Returns the
/// arguments' names. The error names one of which the catalogue does not know what a rebuild would make.
pub(crate) fn mend(distilled: &mut Distilled, live: &Mapping, subject: &Subject) -> Result<Vec<String>, String> {
    let Subject { object, entry, reader, .. } = subject;
    let general = &reader.catalog.general;
    let (config, mut mended) = (&mut distilled.config, Vec::new());
    config.iter().for_each(|(name, expr)| find_zeros(expr, &mut vec![step(name)], &mut mended));
    let are_ours = |location: &[Step]| entry.supply.contains_key(&name(location)) || name(location) == "replicas";
    let is_set: HashSet<&[Step]> = live.places.iter().map(|place| place.argument.as_slice()).collect();
    let pod = entry.pod.as_ref().map(|pod| (at(&object.fields, pod.names()), pod.names().iter().map(|own| step(own))));
    let account = pod.as_ref().map(|(pod, _)| pod.get("serviceAccountName").as_str().unwrap_or(DEFAULT));
    // Its service account decides for a pod that does not say.
    let is_tokenless =
        account.is_some_and(|own| reader.surroundings.tokenless.contains(&handle(ACCOUNTS, object.namespace(), own)));

    let is_right = |location: &[Step]| is_set.contains(location) || (is_tokenless && name(location) == AUTOMOUNT);
    mended.retain(|location| !is_right(location) && !are_ours(location));
    for ignored in &mut distilled.ignored {
        mended.extend(ignored.paths.extract_if(.., |location| !are_ours(location)));
    }
    for location in &mended {
        if is_set.contains(&location[..]) || !general.misread.contains(&name(location)) {
            return Err(name(location));
        }
        write(config, location, None);
    }
    if let Some((pod, field)) = pod {
        let location = live.argument_for(&field.collect::<Vec<_>>()).unwrap_or_default();
        let inheriting = inheriting_non_root(pod).map(|within| [location, &within].concat());
        mended.extend(inheriting.filter(|location| write(config, location, Some(Expr::Bool(true)))));
    }
    mended.sort();
    mended.dedup();
    let names = mended.iter().map(|location| name(location)).collect();
    distilled.ignored.push(Ignored { paths: mended, because: BECAUSE.into() });
    distilled.ignored.retain(|ignored| !ignored.paths.is_empty());
    Ok(names)
}

fn name(location: &[Step]) -> String {
    location.last().map(Step::bare).unwrap_or_default()
}

fn find_zeros(expr: &Expr, location: &mut Vec<Step>, found: &mut Vec<Vec<Step>>) {
    let inner: Vec<(Step, &Expr)> = match expr {
        Expr::Block(body) => body.iter().map(|(name, member)| (step(name), member)).collect(),
        Expr::List(items) | Expr::Set(items) => {
            items.iter().enumerate().map(|(at, item)| (Step::Index(at), item)).collect()
        }
        zero if [Expr::Bool(false), Expr::Number(0.into())].contains(zero) => return found.push(location.clone()),
        _ => Vec::new(),
    };
    for (next, expr) in inner {
        location.push(next);
        find_zeros(expr, location, found);
        location.pop();
    }
}

/// Whether the block for it is there.
fn write(config: &mut Body, location: &[Step], value: Option<Expr>) -> bool {
    let body = match &location[..location.len() - 1] {
        [] => config,
        block => match Expr::located_in(config, block) {
            Some(Expr::Block(body)) => body,
            _ => return false,
        },
    };
    body.remove(&name(location));
    body.extend(value.map(|value| (name(location), value)));
    true
}

/// Within the pod's block, where a container leaves it to the pod. The provider would make it false there.
fn inheriting_non_root(pod: &Value) -> impl Iterator<Item = Vec<Step>> {
    let setting = |holder: &Value| at(holder, &["securityContext", "runAsNonRoot"]).clone();
    let lists = [("initContainers", "init_container"), ("containers", "container")].into_iter();
    lists.filter(move |_| setting(pod) == Value::Bool(true)).flat_map(move |(field, block)| {
        let inheriting = items(pod.get(field)).iter().enumerate().filter(move |(_, own)| setting(own).is_null());
        inheriting
            .map(|(at, _)| vec![step(block), Step::Index(at), step("security_context"), Step::Index(0), step(NON_ROOT)])
    })
}
