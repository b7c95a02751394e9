//! Writes a changed copy of a provider block.

use std::collections::BTreeMap;

use hcl::edit::expr::Expression;

use crate::Project;
use crate::block::Block;

/// As `terraform fmt` leaves it, if the values were formatted. Values are copied as they were written.
fn print(block: &Block, indent: &str) -> String {
    let inner = format!("{indent}  ");
    let mut arguments: Vec<_> = block.arguments.iter().map(|(name, value)| (name, value.to_string())).collect();
    arguments.sort_by_key(|(name, _)| *name != "alias");
    let (long, short): (Vec<_>, Vec<_>) = arguments.into_iter().partition(|(_, value)| value.contains('\n'));
    let width = short.iter().map(|(name, _)| name.chars().count()).max().unwrap_or_default();

    let mut paragraphs = vec![
        short.iter().map(|(name, value)| format!("{inner}{name:width$} = {value}\n")).collect::<Vec<_>>().concat(),
    ];
    paragraphs.extend(long.iter().map(|(name, value)| format!("{inner}{name} = {value}\n")));
    paragraphs.extend(block.blocks.iter().map(|nested| print(nested, &inner)));
    paragraphs.retain(|paragraph| !paragraph.is_empty());

    let labels = block.labels.iter().map(|label| Expression::from(label.as_str()).to_string());
    let head = std::iter::once(block.kind.clone()).chain(labels).collect::<Vec<_>>().join(" ");
    format!("{indent}{head} {{\n{}{indent}}}\n", paragraphs.join("\n"))
}

/// By name, the code of its arguments and nested blocks.
fn settings(block: &Block) -> BTreeMap<&str, String> {
    let arguments = block.arguments.iter().map(|(name, value)| (name.as_str(), value.to_string()));
    arguments
        .chain(block.blocks.iter().map(|nested| (nested.name(), print(nested, ""))))
        .filter(|(name, _)| *name != "alias")
        .collect()
}

impl Project {
    /// The settings that an aliased provider block spells otherwise than the default one, each with whether it has it.
    pub fn alias_differences(&self, local_name: &str, alias: &str) -> BTreeMap<String, bool> {
        let of = |alias: &str| self.tree.root().providers.get(&(local_name.to_owned(), alias.to_owned())).map(settings);
        let [usual, own] = ["", alias].map(|alias| of(alias).unwrap_or_default());
        let differing = usual.keys().chain(own.keys()).filter(|name| usual.get(*name) != own.get(*name));
        differing.map(|name| ((*name).to_owned(), own.contains_key(name))).collect()
    }

    /// A copy of the default provider block under an alias, with some arguments set and some settings removed.
    pub fn provider_variant(&self, local_name: &str, alias: &str, set: &[(&str, &str)], without: &[&str]) -> String {
        let mut block = self.default_provider(local_name).cloned().unwrap_or_default();
        (block.kind, block.labels) = ("provider".into(), vec![local_name.into()]);
        block.arguments.retain(|name, _| !without.contains(&name.as_str()));
        block.blocks.retain(|nested| !without.contains(&nested.name()));
        block.arguments.extend(set.iter().chain([&("alias", alias)]).map(|&(name, text)| (name.into(), text.into())));
        print(&block, "")
    }
}
