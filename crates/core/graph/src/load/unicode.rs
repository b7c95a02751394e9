//! Terraform composes accents in every string that it reads, so a text with separate ones cannot be written as it is.

use std::collections::{BTreeSet, HashSet};

use unclick_model::{Expr, Finding, FormatError, Kind, Secrets, Snapshot};
use unclick_secrets::settings_with;
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// A note for each setting that has such a text. The provider may have composed it already, and then only the API's own
/// reply shows it.
pub(crate) fn normalization_notes(snapshot: &Snapshot, secrets: Option<&Secrets>) -> Result<Vec<Finding>, FormatError> {
    let mut findings = Vec::new();
    for resource in &snapshot.resources {
        let values = secrets.and_then(|secrets| secrets.values.get(&resource.key.to_string()));
        let reply = resource.reply.as_ref().filter(|reply| !is_nfc(reply.json()));
        if reply.is_none()
            && is_nfc(resource.config.json())
            && values.iter().all(|values| values.values().all(|value| is_nfc(value)))
        {
            continue;
        }
        let mut composed: HashSet<String> = HashSet::new();
        if let Some(reply) = reply {
            reply.read()?.visit(&mut |part| {
                let words = part.as_text().into_iter().flat_map(|text| text.split(['"', '\n']));
                composed.extend(words.filter(|text| !is_nfc(text)).map(|text| text.nfc().collect()));
            });
        }
        let differs = |text: &str| !is_nfc(text) || composed.iter().any(|form| text.contains(form));
        let settings: BTreeSet<String> = settings_with(&resource.config.read()?, &|part| match part {
            Expr::Text(text) => differs(text),
            Expr::Secret(name) => values.and_then(|values| values.get(name)).is_some_and(|value| differs(value)),
            _ => false,
        });
        findings.extend(settings.into_iter().map(|setting| {
            let reason = format!(
                "{setting} has accents as separate characters (decomposed Unicode), which Terraform joins to their \
                 letters whenever it sends the value"
            );
            Finding { setting: Some(setting), ..Finding::new(Kind::Inexpressible, reason).about(&resource.key) }
        }));
    }
    Ok(findings)
}
