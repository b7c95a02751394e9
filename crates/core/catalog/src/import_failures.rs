//! What a failed import means, where that does not depend on the cloud.

use semver::Version;
use unclick_model::{Finding, Kind, glob_matches};
use unclick_plugin::Error;

use crate::Item;

/// How SDKv2 and the plugin framework say so.
const NO_IMPORT: [&str; 2] = ["doesn't support import", "Resource Import Not Implemented"];

/// For a type that this version cannot import. None if the import failed for another reason.
pub fn unsupported(error: &Error, version: &Version, tested: &Version) -> Option<Finding> {
    let lack = match error {
        Error::UnknownType { .. } => "has no such type",
        Error::Diagnostics(_) if NO_IMPORT.iter().any(|words| error.to_string().contains(words)) => {
            "cannot import this type"
        }
        _ => return None,
    };
    let remedy = if version < tested { format!("; upgrade it to {tested}") } else { String::new() };
    Some(Finding::new(Kind::Inexpressible, format!("version {version} of the provider {lack}{remedy}")))
}

/// For an error that nothing else explains. `said` is its text without what differs from run to run.
pub fn unreadable(error: &Error, said: &str) -> Finding {
    let reason = match error {
        Error::Hung { .. } => format!("{said}; --read-timeout allows longer"),
        _ => format!("the provider cannot read it: {said}"),
    };
    Finding::new(Kind::Unreadable, reason)
}

/// For a read that needs a call which the gate refused.
pub fn refused(why: &str) -> Finding {
    Finding::new(Kind::Unreadable, format!("the provider cannot read it, because {why}"))
}

/// None unless the item's entry explains this error.
pub fn known_limit<S>(error: &Error, item: &Item<S>) -> Result<Option<Finding>, String> {
    let said = error.to_string();
    let limits = [(Kind::Inexpressible, &item.entry.cannot_import), (Kind::Unreadable, &item.entry.cannot_read)];
    let mut reasons = limits.into_iter().flat_map(|(kind, reasons)| reasons.iter().map(move |reason| (kind, reason)));
    let found = reasons.find(|(_, (glob, _))| glob_matches(glob, &said));
    found.map(|(kind, (_, reason))| Ok(Finding::new(kind, reason.fill_text(&item.subject)?))).transpose()
}

#[cfg(test)]
mod tests {
    use unclick_model::{Diagnostic, Severity};

    use super::*;

    fn error(summary: &str) -> Error {
        let diagnostic =
            Diagnostic { severity: Severity::Error, path: Vec::new(), summary: summary.into(), detail: String::new() };
        Error::Diagnostics(vec![diagnostic])
    }

    #[test]
    fn a_missing_type_or_importer_names_the_version() {
        let reason = |error| Some(unsupported(&error, &Version::new(5, 100, 0), &Version::new(6, 46, 0))?.reason);
        let missing = Error::UnknownType { kind: "resource type", name: "aws_new".into() };
        assert_eq!(reason(missing).unwrap(), "version 5.100.0 of the provider has no such type; upgrade it to 6.46.0");
        let refused = reason(error("resource aws_old doesn't support import")).unwrap();
        assert!(refused.starts_with("version 5.100.0 of the provider cannot import this type"), "{refused}");
        assert_eq!(reason(error("reading the queue: timeout")), None);
    }
}
