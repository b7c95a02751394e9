//! Recognises the values that name something which the code does not hold.

use std::collections::{HashMap, HashSet};

use regex::{Regex, RegexSet};
use unclick_model::dialect::Dialect;
use unclick_model::selection::UnselectedValue;
use unclick_model::{Kind, Neighbour, glob_matches};

use crate::Error;
use crate::load::node::{Boundary, Graph, Node, PARENT};
use crate::load::words::words;

/// A value that names something outside the code, and so becomes a variable.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ExternalValue {
    pub value: String,
    /// How the variable's name ends, such as `role_arn`.
    pub kind: String,
    /// The words of the thing's own name, if the value shows it.
    pub name: Vec<String>,
    /// What it is, as the start of a sentence.
    pub what: String,
    /// Why it is not imported, if that is known.
    pub skipped: Option<String>,
}

impl ExternalValue {
    fn new(value: &str, kind: &str, name: &str, what: &str) -> Self {
        Self { value: value.to_owned(), kind: kind.to_owned(), name: words(name), what: what.to_owned(), skipped: None }
    }
}

const EXISTING: &str = "An existing resource";
const UNSELECTED: &str = "An unselected resource";

pub(crate) struct ExternalValueFinder<'g> {
    graph: &'g Graph<'g>,
    /// Each of `ids` on its own, with its kind.
    id_kinds: Vec<(Regex, &'g String)>,
    ids: RegexSet,
    /// By id, why something is skipped.
    reasons: HashMap<&'g str, &'g str>,
    /// Empty unless the snapshot is narrowed.
    unselected: Vec<(Regex, &'g UnselectedValue)>,
    builtin_names: Regex,
    /// What stayed text though its resource is there, as in a cycle: identifiers, and names with their type.
    own_identifiers: HashSet<&'g str>,
    own_names: HashSet<(&'g str, &'g str)>,
    other_accounts: Option<Regex>,
}

impl<'g> ExternalValueFinder<'g> {
    /// Compiles the catalogue's patterns for ids, and indexes what the scan skipped.
    pub fn new(graph: &'g Graph) -> Result<Self, Error> {
        let (rules, boundary) = (graph.rules, &graph.boundary);
        let whole =
            |pattern: &str| format!("^(?:{})$", pattern.replace("{account}", &regex::escape(&boundary.account)));
        // A narrow scan does not see all that a whole one skips, and both must give the same code.
        let skips = graph.findings.iter().filter(|finding| finding.kind == Kind::Skipped && !boundary.narrowed);
        let unselected = rules.selection.unselected.iter().filter(|_| boundary.narrowed);
        let present = || graph.nodes.iter().filter(|node| boundary.narrowed && !node.is_lookup);
        let accounts: Vec<String> = boundary.neighbours.accounts.iter().map(|id| regex::escape(id)).collect();
        Ok(Self {
            graph,
            id_kinds: rules
                .foreign_ids
                .iter()
                .map(|(kind, pattern)| Ok((Regex::new(&whole(pattern))?, kind)))
                .collect::<Result<_, Error>>()?,
            ids: RegexSet::new(rules.foreign_ids.values().map(|pattern| whole(pattern)))?,
            reasons: skips.filter_map(|finding| Some((finding.id.as_deref()?, finding.reason.as_str()))).collect(),
            unselected: unselected
                .map(|value| Ok((Regex::new(&whole(&value.matches))?, value)))
                .collect::<Result<_, Error>>()?,
            builtin_names: Regex::new(&whole(&rules.selection.builtin_names))?,
            own_identifiers: present()
                .flat_map(|node| graph.identifiers(node).map(|(_, value)| value.as_str()))
                .collect(),
            own_names: present()
                .flat_map(|node| node.attributes.values().map(|value| (node.key.ty.as_str(), value.as_str())))
                .collect(),
            other_accounts: (!accounts.is_empty())
                .then(|| Regex::new(&format!(r"(?-u:\b)(?:{})(?-u:\b)", accounts.join("|"))))
                .transpose()?,
        })
    }

    /// What `text`, which stands at `path`, is the id of. Its value may be only the start of `text`.
    pub fn by_id(&self, path: &[String], text: &str) -> Option<ExternalValue> {
        if let Some(neighbour) = self.graph.boundary.neighbours.values.get(text) {
            return Some(of_neighbour(neighbour, &self.graph.boundary.account, &self.graph.rules.dialect));
        }
        let (pattern, kind) =
            &self.id_kinds[self.ids.matches(text).iter().next().filter(|_| text != self.graph.boundary.account)?];
        let kind = &if *kind == "*" { kind_at(path) } else { (*kind).clone() };
        let name = pattern.captures(text)?.name("name").map_or("", |name| name.as_str());
        let skipped = self.reasons.get(text).map(|reason| (*reason).to_owned());
        Some(ExternalValue { skipped, ..ExternalValue::new(text, kind, name, EXISTING) })
    }

    /// Whether it is an id whose form does not tell what it is of.
    pub fn is_named_by_argument(&self, text: &str) -> bool {
        self.ids.matches(text).iter().next().is_some_and(|at| self.id_kinds[at].1 == "*")
    }

    /// What the selection left out, given the whole of the value at `path` in `node`. Likewise only its start.
    pub fn unselected(&self, node: &Node, path: &[String], text: &str) -> Option<ExternalValue> {
        if !self.graph.boundary.narrowed || text.is_empty() {
            return None;
        }
        let applies = |rule: &UnselectedValue| rule.at.is_empty() || rule.at.iter().any(|at| at.matches(path));
        let by_form = self.unselected.iter().filter(|(_, rule)| applies(rule)).find_map(|(pattern, rule)| {
            let (groups, mut kind) = (pattern.captures(text)?, String::new());
            groups.expand(&rule.variable, &mut kind);
            let name = groups.name("name").map_or("", |name| name.as_str());
            let value = groups.name("rest").map_or(text, |rest| &text[..rest.start()]);
            Some(ExternalValue::new(value, &words(&kind).join("_"), name, UNSELECTED))
        });
        by_form.or_else(|| self.by_link(node, path, text)).filter(|ExternalValue { value, .. }| {
            let is_pattern = value.contains(['*', '?', '$']);
            !is_pattern && !self.own_identifiers.contains(value.as_str()) && !self.builtin_names.is_match(value)
        })
    }

    fn by_link(&self, node: &Node, path: &[String], text: &str) -> Option<ExternalValue> {
        // A path with a wildcard, such as a variable called BUCKET, only may hold a name.
        let (_, links) = node.rules.links.iter().find(|(pattern, _)| pattern.names() == path)?;
        let rules = &self.graph.rules.selection;
        let targets = links.iter().filter(|link| !link.contains('{')).filter_map(|link| link.split_once('.'));
        let types: Vec<&str> = targets
            .filter(|(_, attribute)| rules.linked_names.iter().any(|glob| glob_matches(glob, attribute)))
            .filter_map(|(ty, _)| if ty == PARENT { Some(node.rules.ties.parents.first()?.as_str()) } else { Some(ty) })
            .collect();
        let is_there = types.iter().any(|ty| self.own_names.contains(&(*ty, text)));
        // The links of a document or an expression are for the names within it.
        let is_document = node.rules.names_within.contains_key(path.first()?) || text.contains(['{', '"', '\n']);
        let is_name = !is_document && !node.dialect.is_locator(text) && !self.graph.is_assigned(text);
        let kind = format!("{}_name", without_provider(types.first()?));
        (is_name && !is_there).then(|| ExternalValue::new(text, &kind, text, UNSELECTED))
    }

    /// Of what a selection left out, only the part after the account's id and the kind is a variable, with where that starts.
    /// The code gets the rest as it does for everything else.
    pub fn without_account(&self, external_value: ExternalValue) -> (usize, ExternalValue) {
        let Boundary { account, narrowed, .. } = &self.graph.boundary;
        let after = external_value.value.split_once(account.as_str()).filter(|_| *narrowed).map(|(_, after)| after);
        let after = after.map(|after| after.strip_prefix(':').unwrap_or(after));
        let name = after.map(|after| after.split_once(['/', ':']).map_or(after, |(_, name)| name));
        let Some(name) = name.filter(|name| !name.is_empty()) else { return (0, external_value) };
        let kind = match external_value.kind.rsplit_once('_') {
            Some((noun, "arn" | "url")) => {
                format!("{noun}_{}", if self.graph.assigned.is_match(name) { "id" } else { "name" })
            }
            _ => external_value.kind.clone(),
        };
        let (start, value) = (external_value.value.len() - name.len(), name.to_owned());
        (start, ExternalValue { value, kind, ..external_value })
    }

    /// The ids of the other accounts in `text`, each with where it starts.
    pub fn accounts_in(&self, text: &str) -> Vec<(usize, ExternalValue)> {
        let found = self.other_accounts.iter().flat_map(|pattern| pattern.find_iter(text));
        let external_value =
            |id: &str| ExternalValue::new(id, "other_account_id", "", &format!("The id of the account {id}"));
        found.map(|id| (id.start(), external_value(id.as_str()))).collect()
    }
}

/// `subnet_id` at `fixed_ip.subnet_id`, `network_id` at `network.uuid`, and `security_group_id` at `security_group_ids`.
fn kind_at(path: &[String]) -> String {
    let nouns = |name: &String| {
        let mut nouns = words(name);
        nouns.pop_if(|last| ["id", "ids", "uuid"].contains(&last.as_str()));
        nouns.first().is_some_and(|first| first.starts_with(char::is_alphabetic)).then(|| nouns.join("_"))
    };
    format!("{}_id", path.iter().rev().find_map(nouns).as_deref().unwrap_or("resource"))
}

fn without_provider(ty: &str) -> &str {
    ty.split_once('_').map_or(ty, |(_, rest)| rest)
}

fn of_neighbour(
    Neighbour { account, key, name, attribute, value }: &Neighbour,
    own: &str,
    dialect: &Dialect,
) -> ExternalValue {
    let kind = words(&format!("{}_{attribute}", without_provider(&key.ty))).join("_");
    let whose = if account == own { "the".to_owned() } else { format!("account {account}'s") };
    let what = format!("The {attribute} of {whose} {} {}", key.ty, name.as_ref().unwrap_or(&key.id));
    ExternalValue::new(value, &kind, dialect.short_name(name.as_deref().unwrap_or_default()), &what)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_whose_form_tells_nothing_is_named_after_its_argument() {
        let kind = |dotted: &str| kind_at(&dotted.split('.').map(str::to_owned).collect::<Vec<_>>());
        let paths = ["fixed_ip.subnet_id", "network.uuid", "security_group_ids", "metadata.2nd", "uuid"];
        assert_eq!(paths.map(kind), ["subnet_id", "network_id", "security_group_id", "metadata_id", "resource_id"]);
    }
}
