//! Finds what the provider reads as false or 0 though it is unset. An edit would write that to the object.

use std::collections::HashSet;

use unclick_distill::Distilled;
use unclick_model::{Expr, Ignored, Step};

use super::mapping::Mapping;
use crate::catalog::Entry;
use crate::object::step;

const AUTOMOUNT: &str = "automount_service_account_token";
pub(crate) const READ_AS_FALSE: &str = "The provider reads this as false while it is unset. \
    To change it, set it with kubectl, write the same value in this block, and remove it here.";

/// A manifest could not take over the service account that a new namespace gets, so that one stays typed. Its edits
/// patch only what changed.
pub(crate) fn spare_default_account(distilled: &mut Distilled, live: &Mapping) {
    let path = vec![step(AUTOMOUNT)];
    if !live.places.iter().any(|place| place.argument == path) {
        distilled.config.remove(AUTOMOUNT);
        distilled.ignored.retain(|ignored| ignored.paths != [path.clone()]);
        distilled.ignored.push(Ignored { paths: vec![path], because: READ_AS_FALSE.into() });
    }
}

/// The name of the first argument that is written as a zero, or ignored, for no reason that the object gives.
pub(crate) fn misread(distilled: &Distilled, live: &Mapping, entry: &Entry) -> Option<String> {
    let mut found = Vec::new();
    distilled.config.iter().for_each(|(name, expr)| find_zeros(expr, &mut vec![step(name)], &mut found));
    let is_set: HashSet<&[Step]> = live.places.iter().map(|place| place.argument.as_slice()).collect();
    found.retain(|location| !is_set.contains(&location[..]));
    let ignored = distilled.ignored.iter().filter(|ignored| ignored.because != READ_AS_FALSE);
    let all = found.iter().chain(ignored.flat_map(|ignored| &ignored.paths));
    all.filter_map(|location| location.last()).map(Step::bare).find(|name| !entry.supply.contains_key(name))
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
