//! Folds as much as takes nothing from its pinned address.

use super::scope::Unit;
use super::{Folded, Unfolded, fold_once};
use crate::Options;

/// How far one attempt may change the modules that were written before.
#[derive(Clone, Copy)]
pub(super) struct Latitude {
    pub admission: Admission,
    /// Whether a caller that has lost a resource still shares its module. Otherwise it gets one of its own.
    pub joins_uneven: bool,
}

/// What may enter those modules.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Admission {
    NewCallers,
    NewRoles,
    /// Nor are new modules made.
    Nothing,
}

pub(crate) fn fold(mut unfolded: Unfolded, options: &Options) -> Folded {
    let flat = std::mem::take(&mut unfolded.flat);
    let widest = Latitude { admission: Admission::NewCallers, joins_uneven: true };
    if unfolded.reserved.is_empty() {
        return fold_once(flat, &unfolded, options, widest);
    }
    let attempt = |latitude: Latitude| {
        let folded = fold_once(flat.clone(), &unfolded, options, latitude);
        (harm(&folded, &flat.units, &unfolded), folded)
    };
    let admissions = [Admission::NewCallers, Admission::NewRoles, Admission::Nothing];
    let all = [true, false].map(|joins_uneven| admissions.map(|admission| Latitude { admission, joins_uneven }));
    let mut best = attempt(widest);
    for latitude in all.into_iter().flatten().skip(1) {
        if best.0 > (0, 0) {
            best = std::cmp::min_by_key(best, attempt(latitude), |(harm, _)| *harm);
        }
    }
    best.1
}

/// How many have another's address, and how many have lost their own without need.
fn harm(folded: &Folded, units: &[Unit], unfolded: &Unfolded) -> (usize, usize) {
    let (mut taken, mut lost) = (0, 0);
    for (unit, placed) in units.iter().zip(&folded.addresses) {
        if unit.place.as_ref().is_none_or(|place| place.address(&unit.block.ty) != placed.1) {
            taken += usize::from(unfolded.reserved.contains(placed));
            lost += usize::from(unit.place.is_some() && !folded.unmatched.contains(&unit.id));
        }
    }
    (taken, lost)
}
