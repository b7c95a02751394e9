//! What the catalogue tells the crates that know nothing of any one cloud.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::dialect::Dialect;
use crate::{Key, Pattern};

/// Everything that linking, ordering and naming need.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Rules {
    #[serde(skip)]
    pub types: BTreeMap<String, TypeRules>,
    pub dialect: Dialect,
    /// The orderings that a profile can name.
    pub orderings: BTreeMap<String, Wait>,
    pub ambient: Vec<Ambient>,
    pub systems: SystemRules,
    pub membership: MembershipRules,
    /// A regular expression for the values that the cloud assigns, such as `vpc-0a1b2c3d`.
    pub assigned_ids: String,
    /// Ids that become a variable when what they name is not imported: the variable's suffix, and a regular expression.
    /// Its group `name`, if it has one, names the thing. The suffix `*` stands for the argument that holds the id.
    pub foreign_ids: BTreeMap<String, String>,
    /// The argument that places a resource in another region than the provider's. Empty in a cloud without regions.
    pub region_argument: String,
    /// The environment variables from which the provider takes its region. The first that is set counts.
    pub region_variables: Vec<String>,
    /// The import id of such a resource, from `{id}` and `{region}`.
    pub regional_import_id: String,
    /// The provider's first major version with those two. An earlier one needs a configuration for each region,
    /// and without this, every version does.
    pub region_argument_since: Option<u64>,
    /// The provider's argument that lists the accounts whose credentials it accepts. Empty if it has none.
    pub allowed_accounts_argument: String,
    /// For a provider without that: the data source that tells which account the credentials are for.
    pub account_check: Option<AccountCheck>,
    /// By type.
    pub echoes: BTreeMap<String, Echo>,
    /// The order of the arguments and JSON keys that come first. The others follow by name.
    pub leading_keys: Vec<String>,
    /// What a label says in place of a value, such as `anywhere` for `0.0.0.0/0`.
    pub label_words: BTreeMap<String, String>,
    /// The same for the number in an argument whose name ends with `port`.
    pub port_words: BTreeMap<String, String>,
    /// The words that a label which is too long loses first.
    pub filler_words: Vec<String>,
    pub selection: crate::selection::SelectionRules,
}

impl Rules {
    /// Whether resources take a region argument in this version of the provider.
    pub fn has_region_argument(&self, provider_version: &str) -> bool {
        let major = provider_version.split('.').next().and_then(|major| major.parse::<u64>().ok());
        self.region_argument_since.is_some_and(|since| major.is_none_or(|major| major >= since))
    }

    /// The id under which a provider that is configured for the region `home` finds the resource.
    pub fn import_id(&self, key: &Key, home: &str) -> String {
        match &key.region {
            Some(region) if region != home => {
                self.regional_import_id.replace("{region}", region).replace("{id}", &key.id)
            }
            _ => key.id.clone(),
        }
    }
}

/// A data source whose postcondition stops a plan that is made with another account's credentials.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AccountCheck {
    pub data: String,
    /// Its arguments.
    #[serde(default)]
    pub with: BTreeMap<String, String>,
    pub attribute: String,
}

/// An attribute in which the provider repeats an argument, and which snapshots leave out.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Echo {
    pub attribute: String,
    pub of: String,
}

/// What grouping into systems and cutting into modules need.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct SystemRules {
    /// The keys of the tags that name a resource's application, and its environment; the most telling first.
    pub application_tags: Vec<String>,
    pub environment_tags: Vec<String>,
    /// The spellings of each environment.
    pub environments: Vec<Vec<String>>,
    /// The values of an environment's tag which say that a resource is for all of them.
    pub all_environments: Vec<String>,
    /// The types that stand for people. Their names tell of no application, and they join nothing together.
    pub people: Vec<String>,
    /// What a service puts before the part of a name that a person chose.
    pub conventional_prefixes: Vec<String>,
    /// The types and files that many systems share, and that therefore join none to another.
    pub foundations: Vec<String>,
    /// The files that nearly everything refers to, and that a diagram therefore draws apart.
    #[serde(default)]
    pub ground: Vec<String>,
    pub modules: Vec<ModuleRules>,
    /// Words after the provider's in a type's name that an input or output can do without, such as `iam`.
    pub service_words: Vec<String>,
    /// Words that a description writes in capitals.
    pub acronyms: Vec<String>,
    /// As `type.argument`, what a module that is made of one system lets its caller set.
    pub tunable: Vec<Pattern>,
}

/// What it takes, besides `SystemRules`, to tell whether a resource belongs to a project's systems.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct MembershipRules {
    /// The keys of further tags whose value the resources of one system share.
    pub tags: Vec<String>,
    /// Globs for `key=value` in lower case, which say that a tool manages the resource.
    pub tool_tags: Vec<String>,
    /// Words that the names of unrelated resources share.
    pub generic_words: Vec<String>,
    /// The arguments that only grant access. What they name may well be another system's.
    pub grants: Vec<String>,
}

/// For a type that is never changed, but followed by a new revision.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Revisions {
    /// The attribute that all the revisions of one thing share.
    pub of: String,
    /// The attribute that counts them.
    pub number: String,
    /// The arguments that only Terraform keeps, and that an import therefore cannot read.
    #[serde(default)]
    pub kept: Vec<String>,
}

/// One of the modules that look-alike systems are written as. The catalogue lists the lowest layer first.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModuleRules {
    pub name: String,
    pub files: Vec<String>,
    /// What it holds, in words.
    pub holds: String,
    #[serde(default)]
    pub kind: ModuleKind,
}

/// When a module is written, and what else goes in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ModuleKind {
    /// It is written if it shares few values with the others, and otherwise joins a workload.
    #[default]
    Ordinary,
    /// It is written unless it has only a few resources.
    Foundation,
    /// It takes in the ordinary modules that are entangled with it.
    Workload,
    /// It is never written. Its resources go with those that use them, as a role goes with its function.
    Support,
}

/// How another root module finds a resource, through the data source of the same name.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lookup {
    /// Its arguments, each with the resource's attribute that gives the value.
    #[serde(alias = "with")]
    pub by: BTreeMap<String, String>,
    /// The attributes in which it agrees with the resource.
    pub gives: Vec<String>,
}

/// A value that depends on where the code is applied, and comes from a data source.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ambient {
    pub of: Place,
    pub local: String,
    pub data: String,
    /// The data source's arguments.
    #[serde(default)]
    pub with: BTreeMap<String, String>,
    pub attribute: String,
    /// What a provider without the region argument calls the attribute, if that differs.
    pub earlier_attribute: Option<String>,
    /// Regular expressions for where it may be replaced. `({})` marks the value.
    pub within: Vec<String>,
}

/// The part of a deployment's location that an `Ambient` value stands for.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Place {
    Account,
    Partition,
    Region,
}

/// What the catalogue says about naming, linking and ordering one type.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct TypeRules {
    /// The file that holds it, without `.tf`.
    pub file: String,
    /// Its place among the catalogue's types, which is its place in that file.
    #[serde(skip)]
    pub rank: usize,
    /// Templates for its label; the first that can be filled wins. `{a|b}` is the first of two arguments that is
    /// set, and an argument that refers to a resource gives that resource's label. `{a#2}` is its first two
    /// words and `{a#-1}` its last. A flag that is on gives its own name, and `{<type}` gives the words that
    /// the labels of its users of that type share. The later templates also tell namesakes apart.
    pub label: Vec<String>,
    /// Words that only repeat the type, such as `sg`.
    pub words: Vec<String>,
    /// For a type that comes one per zone: the argument that holds the zone or refers to what is in it, `_parent`, or
    /// `<type` for its users of that type.
    pub zone: Option<String>,
    /// The arguments that hold its address range. A label calls that range after it, wherever it stands.
    pub ranges: Vec<String>,
    /// Arguments that come first.
    pub first: Vec<String>,
    /// Attributes whose values the cloud assigned, besides its locator and an `id` that looks assigned.
    pub identifiers: Vec<String>,
    /// Like identifiers, but of something else that it made. They yield to that thing's own.
    pub provides: Vec<String>,
    /// As `set.attribute`, what the cloud assigned to each element of a set. Any resource that has the value will do.
    pub elements: Vec<String>,
    /// Attributes that many resources share. They link only next to another reference to the same resource.
    pub beside: Vec<String>,
    /// Whether `LOCATOR/more` is a part of it, and not another resource with a longer name.
    pub subpaths: bool,
    /// What each argument points at: `type.attribute`, or text with such names in braces. The type may be `_parent`,
    /// and `{*}` is any text.
    pub links: BTreeMap<Pattern, OneOrMany<String>>,
    /// For a top-level argument that is an expression over names, a regular expression whose group is each of them.
    pub names_within: BTreeMap<String, String>,
    /// Arguments that only mention a resource, which need not exist yet. They give way first in a cycle.
    pub mentions: Vec<String>,
    pub waits: Vec<Wait>,
    /// What its name in a template ends with, such as `SecurityGroup`.
    #[serde(skip)]
    pub noun: String,
    pub holds_data: bool,
    /// The attribute that has its name, for a profile's link to refer to. For a type without an `id`, it stands in.
    pub name_attribute: Option<String>,
    /// Whether those that wait for it cannot even be planned before it exists.
    pub is_needed_to_plan: bool,
    pub lookup: Option<Lookup>,
    pub revision: Option<Revisions>,
    /// Attributes that people look up. Root modules have them as outputs, and modules hand them out unasked.
    pub outputs: Vec<String>,
    /// Derived from the rest of its entry.
    #[serde(skip)]
    pub ties: crate::selection::Ties,
}

/// In a label's hole, it stands before an attribute that is no argument.
pub const FROM_STATE: &str = "_state.";

/// In a label's hole or a `zone`, it stands before the type of the resources that refer to this one.
pub const USERS: char = '<';

/// An ordering that no reference implies.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wait {
    /// The types to wait for.
    #[serde(rename = "for", default)]
    pub types: OneOrMany<String>,
    /// The references to follow, by type, to the resource that those also refer to. `<type` follows one backwards.
    /// Without any, it waits for all of them in its region.
    #[serde(default)]
    pub via: Vec<OneOrMany<String>>,
    /// Whether the resource's own parent counts only if `via` reaches nothing else.
    #[serde(default)]
    pub beyond_parent: bool,
    /// Values that the state must have. A path may lead through lists, and a text may be a glob.
    #[serde(rename = "when", alias = "if", default)]
    pub condition: BTreeMap<String, serde_json::Value>,
    /// Where CloudFormation orders the two by itself, and `DependsOn` would make each wait for the other.
    #[serde(default)]
    pub terraform_only: bool,
    pub because: String,
}

/// A catalogue value that may be written alone or as a list.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
pub enum OneOrMany<T> {
    One(T),
    Many(Vec<T>),
}

impl<T> Default for OneOrMany<T> {
    fn default() -> Self {
        Self::Many(Vec::new())
    }
}

impl<T> std::ops::Deref for OneOrMany<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        match self {
            Self::One(item) => std::slice::from_ref(item),
            Self::Many(items) => items,
        }
    }
}

/// One piece of a template: text, or what stood in braces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    Text(&'a str),
    Hole(&'a str),
}

impl<'a> Piece<'a> {
    /// What stood in braces, unless this is plain text.
    pub fn hole(self) -> Option<&'a str> {
        if let Self::Hole(hole) = self { Some(hole) } else { None }
    }
}

/// Splits a catalogue template such as `{cluster}/{name}`.
pub fn pieces(template: &str) -> Vec<Piece<'_>> {
    let mut found = Vec::new();
    let mut rest = template;
    while let Some((text, (hole, after))) =
        rest.split_once('{').and_then(|(text, on)| Some((text, on.split_once('}')?)))
    {
        found.extend([Piece::Text(text), Piece::Hole(hole)]);
        rest = after;
    }
    found.push(Piece::Text(rest));
    found.retain(|piece| *piece != Piece::Text(""));
    found
}
