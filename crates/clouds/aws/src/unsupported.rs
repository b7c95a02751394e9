//! What the catalogue has and the provider cannot import: a type in an earlier version, or an item past its limits.

use semver::Version;
use unclick_model::{Finding, Kind, glob_matches};
use unclick_plugin::Error;

use crate::discover::Item;

/// How SDKv2 and the plugin framework say so.
const NO_IMPORT: [&str; 2] = ["doesn't support import", "Resource Import Not Implemented"];

/// None if the import failed for another reason.
pub(crate) fn unsupported(error: &Error, version: &Version, tested: &Version) -> Option<Finding> {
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

/// None unless the item's entry explains this error.
pub(crate) fn known_limit(error: &Error, item: &Item) -> Result<Option<Finding>, String> {
    let said = error.to_string();
    let reason = item.entry.cannot_import.iter().find(|(glob, _)| glob_matches(glob, &said));
    reason.map(|(_, reason)| Ok(Finding::new(Kind::Inexpressible, reason.fill_text(&item.subject)?))).transpose()
}

#[cfg(test)]
mod tests {
    use unclick_model::{Diagnostic, Severity};

    use super::*;

    fn reason(error: &Error) -> Option<String> {
        unsupported(error, &Version::new(5, 100, 0), &Version::new(6, 46, 0)).map(|finding| finding.reason)
    }

    fn said(summary: &str) -> Error {
        let (severity, summary) = (Severity::Error, summary.into());
        Error::Diagnostics(vec![Diagnostic { severity, path: Vec::new(), summary, detail: String::new() }])
    }

    #[test]
    fn a_missing_type_or_importer_names_the_version() {
        let missing = Error::UnknownType { kind: "resource type", name: "aws_new".into() };
        assert_eq!(reason(&missing).unwrap(), "version 5.100.0 of the provider has no such type; upgrade it to 6.46.0");
        let refused = reason(&said("resource aws_old doesn't support import")).unwrap();
        assert!(refused.starts_with("version 5.100.0 of the provider cannot import this type"), "{refused}");
        assert_eq!(reason(&said("reading the queue: timeout")), None);
    }
}
