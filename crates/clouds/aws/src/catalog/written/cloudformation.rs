//! The short forms of an entry's `cloudformation` section.

use unclick_cloudformation::Schema;

use super::{Entries, File, Map, Section, Tree, inherited};

const SECTION: Section = Section {
    prefix: "cloudformation.",
    settings: "base64 cannot_write decoded defaults download if_built implied keep note off omit pairs rename secret \
        set unreadable",
    lists: "cases details",
    fetches: "cases.download.url details",
    retired: &[
        ("only", "cloudformation_only"),
        ("inline", "in_parent"),
        ("identifier", "identity"),
        ("physical_ids", "known_as"),
        ("settings", "cases"),
        ("ignore", "omit"),
        ("lacks", "cannot_write"),
        ("cases.ignore", "omit"),
        ("cases.lacks", "cannot_write"),
    ],
};

/// Expands the section, if the entry has one.
pub(super) fn expand(file: &File, entry: &mut Map, written: &Tree, all: Entries) -> Result<(), String> {
    let only = entry.shift_remove("cloudformation_only");
    // A section of another kind is refused when the long form is read.
    let Tree::Map(section) = entry.entry("cloudformation".into()).or_insert(Tree::Map(Map::new())) else {
        return Ok(());
    };
    file.expand_section(section, &SECTION)?;
    section.extend(only.map(|only| ("only".into(), only)));
    if let Some(name) = written.text_at("cloudformation.type").and_then(name_property) {
        section.entry("name".into()).or_insert(Tree::Text(name.into()));
    }
    let fault = |fault| Err(format!("cloudformation.in_parent: {fault}"));
    match section.shift_remove("in_parent") {
        None | Some(Tree::Flag(false)) => return Ok(()),
        Some(_) if section.contains_key("type") || section.contains_key("under") => {
            return fault("it takes the place of `type` and `under`");
        }
        Some(Tree::Flag(true)) => {}
        Some(property @ Tree::Text(_)) => section.extend([("under".into(), property)]),
        Some(_) => return fault("it is neither `true` nor a property"),
    }
    let Some((_, ty)) = inherited(written, "cloudformation.type", all) else {
        return fault("it needs one parent that has a CloudFormation type");
    };
    section.extend([("type".into(), Tree::Text(ty)), ("inline".into(), Tree::Flag(true))]);
    Ok(())
}

/// The property that names a resource by its schema: `QueueName` or else `Name` for a `Queue`, if it can be set.
pub fn name_property(ty: &str) -> Option<&'static str> {
    let (schema, noun) = (Schema::of(ty)?, ty.rsplit("::").next()?);
    let (name, _) = [&format!("{noun}Name"), "Name"].into_iter().find_map(|name| schema.properties().property(name))?;
    (!schema.is_read_only(&[name])).then_some(name)
}
