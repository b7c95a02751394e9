//! One resource type in the catalogue, in the long form. `docs/catalogue.md` describes the form that people write.

use std::collections::BTreeMap;
use std::fmt::Debug;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use unclick_model::rules::{OneOrMany, TypeRules};
use unclick_model::selection::{Brings, Tagging};
use unclick_model::{Format, Pattern, glob_matches};

use crate::query::{Query, Template};
use crate::{Asked, Recognition};

/// By type.
pub type Entries<S> = BTreeMap<String, Entry<S>>;

/// What an entry says for a cloud's own output format.
pub trait Section: Default + DeserializeOwned {
    /// What `general.yaml` says for that format.
    type Common: Debug + Default + DeserializeOwned;

    /// What the format calls the type, if it has it.
    fn type_name(&self) -> Option<&str> {
        None
    }

    /// Whether Terraform writes the type within its parent, so that the entry serves this format alone.
    fn is_only(&self) -> bool {
        false
    }

    /// The queries that decide which of its settings apply.
    fn conditions(&self) -> impl Iterator<Item = &Query> {
        std::iter::empty()
    }
}

/// For a cloud that has no format of its own.
#[derive(Debug, Default, Deserialize)]
pub struct NoSection;

impl Section for NoSection {
    type Common = Self;
}

/// How one resource type is listed, imported and written.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, bound = "S: Section")]
#[expect(clippy::struct_excessive_bools, reason = "the catalogue's own flags")]
pub struct Entry<S> {
    #[serde(skip)]
    pub ty: String,
    /// The catalogue file that holds it.
    #[serde(skip)]
    pub service: String,
    #[serde(skip)]
    pub origin: Origin,
    /// Listed once for the account. A child takes this from its parent.
    #[serde(default)]
    pub global: bool,
    /// The types under each of whose items it is listed.
    #[serde(default)]
    pub parent: OneOrMany<String>,
    /// Whether it is also listed under its own items, to any depth.
    #[serde(default)]
    pub nests: bool,
    /// Whether it shares its parent's fate when that is skipped.
    #[serde(default)]
    pub part: bool,
    /// Whether it is selected with its parent, though it is no part of it.
    #[serde(default)]
    pub companion: bool,
    /// With this, one call lists the children of every parent, and this gives an item's parent by its import id.
    pub belongs_to: Option<Template>,
    pub list: Fetch,
    /// Further calls for each item. What each finds becomes the member that it names.
    #[serde(default)]
    pub details: Vec<Fetch>,
    /// Items for which this fails are another entry's, or no resource at all.
    pub only: Option<Query>,
    pub id: Template,
    /// By the provider's names for them, the parts of an id in which one can hold the separator.
    #[serde(default)]
    pub identity: BTreeMap<String, Template>,
    /// By a glob for the provider's error, why it cannot import an item and what the user can do.
    #[serde(default)]
    pub cannot_import: BTreeMap<String, Template>,
    /// Likewise, where the cause is the item's present state. That is a problem, and no note.
    #[serde(default)]
    pub cannot_read: BTreeMap<String, Template>,
    /// The region of an item that a global call lists.
    pub region: Option<Template>,
    /// The calls that the provider makes to import, read and plan one, including those that only some need.
    #[serde(default)]
    pub reads: Vec<Call>,
    #[serde(default)]
    pub skip: Vec<Skip>,
    /// Why it is skipped unless `--resources` names it.
    pub when_named: Option<String>,
    /// Facts for other entries, which find these texts in `_marks.NAME`.
    #[serde(default)]
    pub marks: BTreeMap<String, Query>,
    /// What its items made, which is skipped.
    #[serde(default)]
    pub owns: Vec<Owned>,
    /// By type, the ids of what it uses in the partition's global region.
    #[serde(default)]
    pub follows: BTreeMap<String, Query>,
    /// By default reading shows them, and a part or companion without `arn` has only its parent's.
    pub tags: Option<Tagging>,
    /// What the tagging API lists it as.
    pub arn: Option<Template>,
    /// What others may refer to it by, where that does not hold its id or the id's last part.
    pub known_as: Option<Query>,
    #[serde(default)]
    pub brings: Brings,
    #[serde(default)]
    pub managed: Recognition,
    #[serde(default)]
    pub cloudformation: S,
    #[serde(default, alias = "cases")]
    pub settings: Vec<Settings>,
    #[serde(default)]
    pub code: TypeRules,
}

impl<S> Entry<S> {
    /// The service that lists it, or its catalogue file if no call does.
    pub(crate) fn api(&self) -> &str {
        self.list.call.as_ref().map_or(&self.service, |call| &call.service)
    }
}

impl<S: Section> Entry<S> {
    /// Whether the format writes it.
    pub fn is_for(&self, format: Format) -> bool {
        match format {
            Format::Terraform => !self.cloudformation.is_only() && self.origin != Origin::CloudFormation,
            Format::CloudFormation => self.origin != Origin::ListResource,
        }
    }

    /// Whether it was made up for a type that has no entry.
    pub fn is_long_tail(&self) -> bool {
        matches!(self.origin, Origin::ListResource | Origin::CloudFormation)
    }

    /// The reasons to skip an item that apply to this scan.
    pub fn skips(&self, asked: Asked) -> impl Iterator<Item = &Skip> {
        let (with_secrets, is_named) = (asked.secrets, asked.types.contains(&self.ty));
        self.skip.iter().filter(move |skip| !(skip.secret && with_secrets || skip.unless.is_some() && is_named))
    }

    /// Whether `--with-secrets` imports more of it.
    pub fn holds_secrets(&self) -> bool {
        self.skip.iter().any(|skip| skip.secret)
    }
}

/// Where an entry comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    #[default]
    BuiltIn,
    /// The folder that `--catalog` names.
    Users,
    /// Made for a Terraform type that the provider lists.
    ListResource,
    /// Made for a CloudFormation type, after which it is named.
    CloudFormation,
}

/// A call, and what to take from its reply.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fetch {
    #[serde(rename = "as", default)]
    pub member: String,
    #[serde(rename = "when", alias = "if")]
    pub condition: Option<Query>,
    /// Without one, `items` looks in the parent.
    pub call: Option<Call>,
    pub with: Option<Template>,
    /// The one region that serves the call, for a global service whose endpoint rules do not say so.
    #[serde(rename = "region", alias = "in")]
    pub served_in: Option<String>,
    /// Whether many items make this very call, so that one reply serves them all.
    #[serde(default)]
    pub shared: bool,
    /// Makes a listing once for each of these, as `_each`.
    #[serde(default)]
    pub each: Vec<String>,
    /// Likewise, for each that another call or a query finds.
    pub each_of: Option<Box<Fetch>>,
    /// Without one, the whole reply.
    pub items: Option<Query>,
    /// Errors that mean "there is none".
    #[serde(default)]
    pub absent: Refusals,
    /// Errors that mean that the account cannot use the service.
    #[serde(default)]
    pub disabled: Refusals,
}

/// Error codes, or where a code has several meanings, globs for `Code: message`.
#[derive(Debug, Default, Deserialize)]
pub struct Refusals(Vec<String>);

impl Refusals {
    /// Whether it names no error.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `said` is the code with its message.
    pub fn include(&self, code: &str, said: &str) -> bool {
        self.0.iter().any(|pattern| pattern == code || glob_matches(pattern, said))
    }
}

/// An operation, written `service:Operation`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Call {
    pub service: String,
    pub operation: String,
}

impl std::fmt::Display for Call {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}:{}", self.service, self.operation)
    }
}

impl TryFrom<String> for Call {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (service, operation) = text.split_once(':').ok_or_else(|| format!("{text:?} is not service:Operation"))?;
        Ok(Self { service: service.to_owned(), operation: operation.to_owned() })
    }
}

/// Which items are not imported, and why.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Skip {
    pub when: Query,
    pub because: Template,
    /// Whether `--with-secrets` lifts it.
    #[serde(default)]
    pub secret: bool,
    pub unless: Option<Unless>,
    pub lookup: Option<Lookup>,
}

/// What else lifts a skip.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Unless {
    /// `--resources` names the type.
    Named,
}

/// Resources that an item made, and of which their own listings show nothing.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Owned {
    /// Globs for their types.
    pub types: OneOrMany<String>,
    /// Finds their import ids, or the last parts of those.
    pub ids: Query,
    pub because: Template,
}

impl Owned {
    /// Whether the type is among its own.
    pub fn covers(&self, ty: &str) -> bool {
        self.types.iter().any(|glob| glob_matches(glob, ty))
    }
}

/// The data source through which code reaches a skipped item.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lookup {
    #[serde(alias = "type")]
    pub data: String,
    pub name: Template,
    #[serde(alias = "with")]
    pub arguments: BTreeMap<String, Template>,
    pub gives: BTreeMap<String, Template>,
    /// What no other item of the type may have too, since the data source would then find both.
    pub unique: Option<Template>,
}

/// What the provider cannot be asked about a type's arguments.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Settings {
    pub when: Option<Query>,
    /// Left out, because the cloud assigns them or another argument says the same.
    #[serde(alias = "assigned")]
    pub omit: Vec<Pattern>,
    /// Only in a file of version 1, and moved to `omit` as that is read.
    pub restated: Vec<Pattern>,
    /// Arguments whose setting another type owns.
    pub elsewhere: BTreeMap<Pattern, OneOrMany<String>>,
    pub defaults: BTreeMap<Pattern, Template>,
    pub keep: Vec<Pattern>,
    pub supply: BTreeMap<Pattern, Template>,
    /// By top-level argument or block, the true value of what the provider's import reads wrongly.
    pub misread: BTreeMap<String, Template>,
    /// Values that only Terraform keeps, and that the first apply records with no call to the cloud.
    pub recorded: BTreeMap<String, Template>,
    pub unreadable: Vec<Pattern>,
    pub masked: Vec<Pattern>,
    /// The arguments whose edit makes the provider send the unreadable and masked values again.
    pub resent_with: Vec<String>,
    pub verbatim: Vec<Pattern>,
    pub sparse_json: Vec<Pattern>,
    pub base64: Vec<Pattern>,
    pub secret: Vec<Pattern>,
    pub public: Vec<Pattern>,
    pub moved: Option<Moved>,
    /// How to change an ignored argument, where it takes more than to stop ignoring it.
    pub to_change: BTreeMap<String, String>,
    pub download: Option<Download>,
    /// By top-level argument, a comment for the code.
    pub comment: BTreeMap<String, Template>,
    /// A live setting that the provider cannot express or read.
    pub note: Option<Template>,
    /// A setting that the cloud hides from this login.
    pub hidden: Option<Template>,
    /// Why the type cannot express the item, which is then only named.
    pub cannot_write: Option<Template>,
}

/// Arguments that a controller changes.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Moved {
    pub arguments: Vec<String>,
    pub because: String,
}

/// A file to save beside the code, and the argument that takes its path.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Download {
    pub argument: Pattern,
    pub extension: String,
    pub url: Fetch,
}
