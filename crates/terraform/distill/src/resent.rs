//! Finds the unreadable values that an edit of something else would overwrite with blanks.

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};
use unclick_model::{Body, Expr, Ignored, Resent, Step, Value};

use crate::Hints;
use crate::hints::lists;
use crate::masks::is_kept_mask;

/// Enough to notice an edit, and short enough to read.
const CHECKSUM_BYTES: usize = 6;

/// `state` must have been through `as_terraform`, since Terraform checks the sum against its own.
pub fn resent(config: &Body, ignored: &[Ignored], state: &Value, hints: &Hints) -> Option<Resent> {
    let is_ignored = |name: &str| ignored.iter().flat_map(|group| &group.paths).any(|path| *path == Step::path(name));
    // A value with a random stand-in is ignored, so setting its variable would not change what is sent.
    let is_blank = |expr: &Expr| matches!(expr, Expr::Unreadable(unset) if **unset != Expr::random());
    // Providers send a block whole. A blank in place of a mask must not be built afresh either.
    let is_required = |expr: &Expr| matches!(expr, Expr::Unreadable(unset) if **unset != Expr::Null);
    let is_held = |(name, expr): &(&String, &Expr)| {
        let is_sent =
            !is_ignored(name) && (expr.blocks().is_some() || is_required(expr) || !hints.resent_with.is_empty());
        let is_ignored_and_sent = **expr == Expr::Unreadable(Expr::random().into()) && !hints.resent_with.is_empty();
        is_ignored_and_sent
            || expr.any(&is_kept_mask)
            || expr.any(&is_blank) && (is_sent || lists(&hints.masked, &[name]))
    };
    let holders: Vec<String> = config.iter().filter(is_held).map(|(name, _)| name.clone()).collect();
    // A sum in git would let anyone test guesses at a secret that can be read.
    let has_secret =
        |name: &String| config.get(name).is_some_and(|expr| expr.any(&|inner| matches!(inner, Expr::Secret(_))));
    // Providers often send a required argument with every update.
    let is_always_sent = holders.iter().any(|name| is_required(&config[name]));
    let written = config.keys().filter(|name| is_always_sent && !hints.all_tags.starts_with(*name));
    let edited = hints.resent_with.iter().chain(written).filter(|name| has_argument(state, name) && !is_ignored(name));
    let arguments: BTreeSet<&String> = holders.iter().chain(edited).filter(|name| !has_secret(name)).collect();
    let values = Value::List(arguments.iter().map(|name| state.get(name).clone()).collect());
    let sum = Sha256::digest(values.json_encode());
    let checksum = sum[..CHECKSUM_BYTES].iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().concat();
    let arguments: Vec<String> = arguments.into_iter().cloned().collect();
    (!holders.is_empty() && !arguments.is_empty()).then_some(Resent { holders, arguments, checksum })
}

/// The catalogue's list serves several versions of the provider.
fn has_argument(state: &Value, name: &str) -> bool {
    matches!(state, Value::Map(members) if members.contains_key(name))
}
