//! Secrets that the cloud returns as asterisks.

use std::sync::LazyLock;

use regex::Regex;
use unclick_model::Expr;

/// A whole value, or the password of a URL.
static MASK: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"^(\*{4,})$|://[^/@:]*:(\*{4,})@").ok());

/// Makes each mask an unreadable value, which is the mask or blank while it is not set. Returns whether there was any.
pub fn unmask(expr: &mut Expr, keeps_mask: bool) -> bool {
    let mut is_masked = false;
    expr.replace(&mut |expr| {
        let text = expr.as_text().filter(|text| text.contains('*'))?;
        let mask = MASK.as_ref()?.captures(text)?.iter().skip(1).flatten().next()?;
        let unset = Expr::Unreadable(Expr::text(if keeps_mask { mask.as_str() } else { "" }).into());
        is_masked = true;
        Some(Expr::concat([Expr::text(&text[..mask.start()]), unset, Expr::text(&text[mask.end()..])]))
    });
    is_masked
}

pub(crate) fn is_kept_mask(expr: &Expr) -> bool {
    matches!(expr, Expr::Unreadable(unset) if unset.as_text().is_some_and(|text| text.starts_with('*')))
}
