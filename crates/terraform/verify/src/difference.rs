//! One way in which a plan is more than an import, and what to make of it.

use serde::Serialize;
use unclick_diff::Setting;

/// One thing that a plan would do besides importing, or an error in the code.
#[derive(Debug, Serialize)]
pub struct Difference {
    pub(crate) kind: Kind,
    /// The resource's address, or else a place in the code.
    pub(crate) subject: String,
    /// The id by which it is imported, if it is.
    pub(crate) import_id: Option<String>,
    /// `old` is live, and `new` is what an apply would make of it.
    pub(crate) settings: Vec<ChangedSetting>,
    /// What else there is to say of this one.
    pub(crate) detail: Option<String>,
    pub(crate) advice: &'static str,
}

/// A setting as the plan spells it, and as people would rather read it.
#[derive(Debug, Serialize)]
pub(crate) struct ChangedSetting {
    #[serde(flatten)]
    pub planned: Setting,
    /// The text within it, if it is a document in base64.
    #[serde(skip)]
    pub decoded: Option<Setting>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Update,
    Replace,
    Create,
    Delete,
    Forget,
    /// The id of an import block names nothing.
    Missing,
    /// `prevent_destroy` stopped the plan.
    Protected,
    Invalid,
}

impl Kind {
    /// The words after a count of this kind.
    pub fn label(self) -> &'static str {
        match self {
            Self::Update => "to change",
            Self::Replace => "to replace",
            Self::Create => "to create",
            Self::Delete => "to destroy",
            Self::Forget => "to forget",
            Self::Missing => "missing",
            Self::Protected => "protected",
            Self::Invalid => "invalid",
        }
    }
}

impl Difference {
    pub(crate) fn new(kind: Kind, subject: String) -> Self {
        let advice = match kind {
            Kind::Update => {
                "The resource changed since the scan, or the code did. To keep the live value, put it in the code, or \
                 import again. If something else keeps changing it, list it in ignore_changes."
            }
            Kind::Replace => {
                "Do not apply this. These settings cannot change in place: put the live values in the code, or import again."
            }
            Kind::Create => {
                "No import block names it, and no state holds it. If it exists, restore its import block; if not, delete its code."
            }
            Kind::Delete => {
                "The state holds it and the code does not. Restore its code, or add a moved block if it was renamed, or \
                 a removed block to leave it running."
            }
            Kind::Forget => "A removed block lets go of it. The resource itself stays.",
            Kind::Missing => {
                "It was deleted since the scan, or these credentials are for another account. Import again, or delete its \
                 code and its import block."
            }
            Kind::Protected => {
                "It holds data, and the plan would destroy it. Keep prevent_destroy, and undo what replaces it."
            }
            Kind::Invalid => "Mend the code there. No plan can be made until then.",
        };
        Self { kind, subject, import_id: None, settings: Vec::new(), detail: None, advice }
    }

    /// Describes it for people, without the advice, which many share.
    pub fn lines(&self) -> Vec<String> {
        let (sign, verb) = match self.kind {
            Kind::Update => ("~", "would be changed (live -> code)"),
            Kind::Replace => ("!", "would be destroyed and made again (live -> code)"),
            Kind::Create => ("+", "would be created"),
            Kind::Delete => ("-", "would be destroyed"),
            Kind::Forget => ("-", "would leave the state"),
            Kind::Missing => ("?", "does not exist, so it cannot be imported"),
            Kind::Protected => ("!", "is saved only by prevent_destroy"),
            Kind::Invalid => ("!", "is not valid"),
        };
        let id = self.import_id.as_ref().map(|id| format!(" ({id})")).unwrap_or_default();
        let detail = self.detail.iter().flat_map(|detail| detail.lines()).map(|line| format!("    {line}"));
        let settings =
            self.settings.iter().flat_map(|setting| setting.decoded.as_ref().unwrap_or(&setting.planned).lines());
        [format!("{sign} {}{id} {verb}", self.subject)].into_iter().chain(settings).chain(detail).collect()
    }

    /// What the user can do about it.
    pub fn advice(&self) -> &'static str {
        self.advice
    }
}
