//! The errors of `validate` and `plan`: those that are about the code, and those that only kept it from being planned.

use serde::Deserialize;

use crate::PlanError;
use crate::difference::{Difference, Kind};
use crate::secrets::Secrets;

const NO_VALUE_ADVICE: &str =
    "Secrets are not in the code: bring secrets.auto.tfvars, or set TF_VAR_ and the variable's name.";

#[derive(Deserialize)]
pub(crate) struct Diagnostic {
    severity: String,
    summary: String,
    #[serde(default)]
    detail: String,
    address: Option<String>,
    range: Option<Range>,
}

#[derive(Deserialize)]
struct Range {
    filename: String,
    start: Position,
}

#[derive(Deserialize)]
struct Position {
    line: usize,
}

#[derive(Default)]
pub(crate) struct SortedDiagnostics {
    pub differences: Vec<Difference>,
    pub errors: Vec<String>,
}

impl Diagnostic {
    /// The errors in what `validate -json` printed.
    pub fn of_validate(printed: &[u8]) -> impl Iterator<Item = Self> {
        #[derive(Deserialize)]
        struct Validation {
            diagnostics: Vec<Diagnostic>,
        }
        serde_json::from_slice::<Validation>(printed)
            .into_iter()
            .flat_map(|validation| validation.diagnostics)
            .filter(Self::is_error)
    }

    /// The errors in what `plan -json` printed: a message on each line, most of which are no diagnostic.
    pub fn of_plan(printed: &[u8]) -> impl Iterator<Item = Self> {
        #[derive(Deserialize)]
        struct Message {
            diagnostic: Diagnostic,
        }
        let messages =
            printed.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice::<Message>(line).ok());
        messages.map(|message| message.diagnostic).filter(Self::is_error)
    }

    fn is_error(&self) -> bool {
        self.severity == "error"
    }

    fn place(&self) -> Option<String> {
        self.range.as_ref().map(|range| format!("{}:{}", range.filename, range.start.line))
    }

    fn message(&self, secrets: &Secrets) -> String {
        secrets.scrub([self.summary.as_str(), &self.detail].join(". ").trim_end_matches(". "))
    }

    /// Gives it as data.
    pub fn as_error(&self, secrets: &Secrets) -> PlanError {
        let address = self.address.as_ref().and_then(|address| address.parse().ok());
        let missing = self.as_difference().filter(|difference| difference.kind == Kind::Missing);
        let lost_import = missing.and_then(|difference| difference.subject.parse().ok());
        PlanError { address, place: self.place(), message: self.message(secrets), lost_import }
    }

    /// Reports it as invalid code.
    pub fn as_invalid(&self, secrets: &Secrets) -> Difference {
        let subject = self.place().or_else(|| self.address.clone()).unwrap_or_else(|| "The code".into());
        Difference { detail: Some(self.message(secrets)), ..Difference::new(Kind::Invalid, subject) }
    }

    /// Terraform and OpenTofu name the resource only in their prose.
    fn as_difference(&self) -> Option<Difference> {
        let between = |start: &str, end: &str| Some(self.detail.split_once(start)?.1.split_once(end)?.0);
        let (kind, address) = match self.summary.as_str() {
            "Cannot import non-existent remote object" => {
                let quoted = between("existing object to ", ", the provider");
                (Kind::Missing, quoted.and_then(|quoted| serde_json::from_str(quoted).ok()))
            }
            summary if summary.to_lowercase().ends_with("instance cannot be destroyed") => {
                let address = between("Resource ", " has ").map(|rest| rest.trim_start_matches("instance "));
                (Kind::Protected, address.map(str::to_owned))
            }
            _ => return None,
        };
        Some(Difference::new(kind, address.or_else(|| self.place()).unwrap_or_else(|| "A resource".into())))
    }

    /// Separates the errors that are about the code from those that only kept it from being planned.
    pub fn sort(all: impl Iterator<Item = Self>, secrets: &Secrets) -> SortedDiagnostics {
        let (mut sorted, mut lacks_values) = (SortedDiagnostics::default(), false);
        for diagnostic in all {
            lacks_values |= diagnostic.summary == "No value for required variable";
            if let Some(difference) = diagnostic.as_difference() {
                sorted.differences.push(difference);
            } else {
                let subject = diagnostic.address.clone().or_else(|| diagnostic.place()).map(|subject| subject + ": ");
                sorted.errors.push(subject.unwrap_or_default() + &diagnostic.message(secrets));
            }
        }
        sorted.errors.sort();
        sorted.errors.dedup();
        sorted.errors.extend(lacks_values.then(|| NO_VALUE_ADVICE.to_owned()));
        sorted
    }
}
