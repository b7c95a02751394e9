//! Takes the account, partition and region from data sources, so that the code works in another account.

use regex::Regex;
use unclick_model::program::DataBlock;
use unclick_model::rules::{Ambient, Place, Rules};
use unclick_model::{Body, Expr, Root, Snapshot};

use crate::Error;
use crate::assemble::placement::Placement;
use crate::fold::Scope;

const LABEL: &str = "current";

pub(crate) fn use_ambient_values(
    scope: &mut Scope,
    snapshot: &Snapshot,
    rules: &Rules,
    placement: &Placement,
) -> Result<(), Error> {
    let Scope { units, module } = scope;
    for ambient in &rules.ambient {
        let bodies = units
            .iter_mut()
            .map(|unit| &mut unit.block.body)
            .chain(module.data.iter_mut().map(|block| &mut block.body));
        if substitute(bodies, ambient, snapshot, placement.home)? {
            let earlier = ambient.earlier_attribute.as_ref().filter(|_| !placement.has_region_argument);
            let source = Root::Data { ty: ambient.data.clone(), label: LABEL.into() };
            module.locals.insert(ambient.local.clone(), source.attribute(earlier.unwrap_or(&ambient.attribute)));
            let body = ambient.with.iter().map(|(name, text)| (name.clone(), Expr::text(text))).collect();
            module.data.push(DataBlock { ty: ambient.data.clone(), label: LABEL.into(), body });
        }
    }
    Ok(())
}

/// Puts the ambient's local in place of its value. Returns whether there was any.
pub(crate) fn substitute<'b>(
    bodies: impl Iterator<Item = &'b mut Body>,
    ambient: &Ambient,
    snapshot: &Snapshot,
    region: &str,
) -> Result<bool, Error> {
    let value = match ambient.of {
        Place::Account => &snapshot.account,
        Place::Partition => &snapshot.partition,
        Place::Region => region,
    };
    let pattern = Regex::new(&ambient.within.join("|").replace("{}", &regex::escape(value)))?;
    let local = Root::Local(ambient.local.clone()).whole();
    let mut used = false;
    for expr in bodies.flat_map(Body::values_mut).filter(|_| !value.is_empty()) {
        expr.substitute(|expr| {
            replace(expr.as_text().filter(|text| text.contains(value))?, &pattern, &local).inspect(|_| used = true)
        });
    }
    Ok(used)
}

fn replace(text: &str, pattern: &Regex, local: &Expr) -> Option<Expr> {
    let next = |from: usize| Some(pattern.captures_at(text, from)?.iter().skip(1).flatten().next()?.range());
    let found = std::iter::successors(next(0), |last| next(last.end));
    Expr::splice(text, found.map(|range| (range, local.clone())))
}
