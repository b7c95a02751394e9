//! Names for the variables, fields and outputs that an edit adds.

use heck::ToSnakeCase;
use unclick_model::{Address, Step};

use crate::evaluate::DATA;

/// Labels and arguments that say nothing without the resource's type.
const PLAIN_LABELS: [&str; 3] = ["this", "main", "default"];
const PLAIN_ARGUMENTS: [&str; 6] = ["tags", "description", "name", "policy", "labels", "annotations"];

/// What an edit is for.
#[derive(Default)]
pub(crate) struct Purpose {
    pub address: Address,
    /// For a variable that holds the value, and for one that holds the collection which it is in.
    pub name: String,
    pub collection_name: String,
    /// For a field in an element of a `for_each`.
    pub field: String,
    /// The value, and its collection, as a description calls them.
    pub subject: String,
    pub collection_subject: String,
    /// What tells a new file from an old one of its kind.
    pub file_suffix: String,
    /// Whether a new element must be written out, and not copied from a neighbour.
    pub avoids_copies: bool,
}

impl Purpose {
    /// For the setting at a path, or with an empty one for the whole resource.
    pub fn of(address: &Address, path: &[Step]) -> Self {
        let names: Vec<String> = path.iter().filter(|step| !matches!(step, Step::Index(_))).map(Step::bare).collect();
        let outer = if matches!(path.last(), Some(Step::Index(_))) {
            &names[..]
        } else {
            &names[..names.len().saturating_sub(1)]
        };
        let field = |names: &[String]| match names {
            [.., tags, key] if tags == "tags" => format!("{key} tag"),
            _ => names.last().cloned().unwrap_or_default(),
        };
        let name = |names: &[String]| {
            let label = telling_label(address);
            let is_plain =
                label.is_empty() || names.first().is_none_or(|first| PLAIN_ARGUMENTS.contains(&first.as_str()));
            identifier(&format!("{label} {} {}", if is_plain { noun(address) } else { "" }, field(names)))
        };
        let block = format!("{}.{}", address.ty, address.instance.label);
        let subject =
            |names: &[String]| if names.is_empty() { block.clone() } else { format!("{} of {block}", names.join(".")) };
        Self {
            address: address.clone(),
            name: name(&names),
            collection_name: name(outer),
            field: if names.is_empty() { "enabled".to_owned() } else { identifier(&field(&names)) },
            subject: subject(&names),
            collection_subject: subject(outer),
            file_suffix: name(&[]),
            avoids_copies: false,
        }
    }
}

/// A resource's label, unless it says nothing.
pub(crate) fn telling_label(address: &Address) -> &str {
    Some(address.instance.label.as_str()).filter(|label| !PLAIN_LABELS.contains(label)).unwrap_or_default()
}

/// The end of a resource's type, such as `queue` or `security_group`.
pub(crate) fn noun(address: &Address) -> &str {
    let ty = address.ty.trim_start_matches(DATA).trim_end_matches("_v1").trim_end_matches("_v2");
    let starts: Vec<usize> = ty.match_indices('_').map(|(at, _)| at + 1).collect();
    let needs_two = ["_group", "_rule", "_set", "_map", "_definition", "_instance", "_cluster"]
        .iter()
        .any(|ending| ty.ends_with(ending));
    let start = starts.iter().rev().nth(usize::from(needs_two)).or(starts.first());
    &ty[start.copied().unwrap_or_default()..]
}

/// Words as a name in snake case, without a word twice in a row.
pub(crate) fn identifier(words: &str) -> String {
    let snake = words.replace(|character: char| !character.is_ascii_alphanumeric(), " ").to_snake_case();
    let mut words: Vec<&str> = snake.split('_').filter(|word| !word.is_empty()).collect();
    words.dedup();
    let name = words.join("_");
    if name.starts_with(|first: char| first.is_ascii_alphabetic()) {
        name
    } else {
        format!("value_{name}").trim_end_matches('_').to_owned()
    }
}
