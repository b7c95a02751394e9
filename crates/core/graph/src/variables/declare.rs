//! Names and declares variables, and makes one of each value that names something outside the code.

use std::collections::HashMap;

use heck::ToPascalCase;
use unclick_model::program::{Source, Variable};
use unclick_model::{Body, Expr, Finding, Root};

use crate::Error;
use crate::load::node::{Graph, Node};
use crate::load::tally::counted;
use crate::load::words::Namespace;
use crate::name::labels::MAIN;
use crate::variables::external::{ExternalValue, ExternalValueFinder};

#[derive(Default)]
pub(crate) struct Variables {
    pub declared: Vec<Variable>,
    pub findings: Vec<Finding>,
    names: Namespace,
    /// Those that carry an attribute of a node, by the node and the attribute.
    carriers: HashMap<(usize, String), Expr>,
    /// Whether they are a template's parameters, whose names have only letters and digits.
    pub are_parameters: bool,
}

impl Variables {
    /// Starts a set of CloudFormation parameters, which must avoid the resources' names in `taken`.
    pub fn parameters(taken: Namespace) -> Self {
        Self { names: taken, are_parameters: true, ..Self::default() }
    }

    /// Starts a set of Terraform variables, which must avoid the names in `taken`.
    pub fn avoiding(taken: impl IntoIterator<Item = String>) -> Self {
        Self { names: Namespace::of(taken), ..Self::default() }
    }

    /// Declares it, under another name if its own is taken, and returns a reference to it.
    pub fn add(&mut self, variable: Variable) -> Expr {
        let name = self.claim(&variable.name);
        self.declared.push(Variable { name: name.clone(), ..variable });
        Root::Variable(name).whole()
    }

    /// The variable for an attribute of the node `at`, which the code cannot refer to. `what` describes the node.
    pub fn carrying(&mut self, at: usize, node: &Node, attribute: String, what: &str) -> Expr {
        if let Some(known) = self.carriers.get(&(at, attribute.clone())) {
            return known.clone();
        }
        let (noun, last) = (node.noun(), attribute.rsplit('.').next().unwrap_or_default());
        // A zone's `zone_id` says what it is of already.
        let name = format!("{}_{noun}_{}", node.label, last.strip_prefix(&format!("{noun}_")).unwrap_or(last));
        let variable = self.add(given(name, format!("The {attribute} of {what}."), node.attribute(&attribute)));
        self.carriers.entry((at, attribute)).or_insert(variable).clone()
    }

    fn in_output_case(&self, name: &str) -> String {
        if self.are_parameters { name.to_pascal_case() } else { name.to_owned() }
    }

    fn claim(&mut self, wanted: &str) -> String {
        self.names.claim_joined(&self.in_output_case(wanted), if self.are_parameters { "" } else { "_" })
    }

    /// Names a variable after a node and a noun. A `bare` label, such as `dev`, names only the resource's system.
    pub fn name_for(&mut self, node: &Node, name: &str, is_bare: bool) -> String {
        let noun = node.rules.words.first().map_or(node.noun(), String::as_str);
        let owner = match node.label.as_str() {
            MAIN => noun.to_owned(),
            label if is_bare && !name.starts_with(noun) => format!("{label}_{noun}"),
            label => label.to_owned(),
        };
        let short = if owner.ends_with(name) { owner.clone() } else { format!("{owner}_{name}") };
        let wanted = if self.names.is_free(&self.in_output_case(&short)) && short != name {
            short
        } else {
            format!("{owner}_{noun}_{name}")
        };
        self.claim(&wanted)
    }

    /// Makes a variable of each id of something outside the code. Nodes get to name one in the order of `order`.
    pub fn for_foreign_ids(&mut self, graph: &mut Graph, order: &[usize]) -> Result<(), Error> {
        let finder = ExternalValueFinder::new(graph)?;
        let (path, places, found, kinds) = Default::default();
        let mut search = Search { finder: &finder, path, found, places, kinds };
        let with_stand_ins = |at: &usize| Some((*at, search.members(&graph.nodes[*at].body, &graph.nodes[*at])?));
        let bodies: Vec<(usize, Body)> = order.iter().filter_map(with_stand_ins).collect();
        let counts = counted(search.found.iter().map(|(external_value, _)| external_value.kind.as_str()));
        let declare = |(external_value, user): &(ExternalValue, &Node)| {
            let name = self.declare(external_value, user, counts[external_value.kind.as_str()] == 1);
            (placeholder(search.places[external_value]), Root::Variable(name).whole())
        };
        let variables: HashMap<Expr, Expr> = search.found.iter().map(declare).collect();
        for (at, mut body) in bodies {
            let name = |expr: &Expr| expr.root().and_then(|_| variables.get(expr).cloned());
            body.values_mut().for_each(|expr| expr.substitute(name));
            graph.nodes[at].body = body;
        }
        Ok(())
    }

    /// Declares a variable and returns its name, which is just its kind if it is the only one of that.
    fn declare(&mut self, external_value: &ExternalValue, user: &Node, is_alone: bool) -> String {
        let ExternalValue { value, kind, name: name_words, what, skipped } = external_value;
        let name_words: Vec<&str> =
            name_words.iter().map(String::as_str).filter(|word| !kind.split('_').any(|of| of == *word)).collect();
        let name = match name_words.first() {
            _ if is_alone => self.claim(kind),
            Some(first) if first.starts_with(char::is_alphabetic) => {
                self.claim(&format!("{}_{kind}", name_words.join("_")))
            }
            _ => self.name_for(user, kind, false),
        };
        let why = skipped.as_ref().map(|reason| format!(" It is not imported: {reason}.")).unwrap_or_default();
        self.declared.push(given(name.clone(), format!("{what} that {} uses.{why}", user.address()), value));
        name
    }
}

/// One whose text is committed with the code.
pub(crate) fn given(name: String, description: String, text: &str) -> Variable {
    Variable {
        name,
        description,
        ty: "string".into(),
        sensitive: false,
        source: Source::Given(Expr::text(text)),
        validation: None,
    }
}

/// A reference to a variable that has no name yet, since a name depends on what else is found.
fn placeholder(place: usize) -> Expr {
    Root::Variable(format!("#{place}")).whole()
}

/// The walk that puts a stand-in for each value that names something outside the code. It copies only what has one.
struct Search<'g> {
    finder: &'g ExternalValueFinder<'g>,
    path: Vec<String>,
    /// Each with the first node that uses it.
    found: Vec<(ExternalValue, &'g Node<'g>)>,
    places: HashMap<ExternalValue, usize>,
    kinds: HashMap<String, String>,
}

impl<'g> Search<'g> {
    fn members(&mut self, members: &Body, node: &'g Node) -> Option<Body> {
        let mut copy = None;
        for (key, member) in members {
            self.path.push(key.clone());
            if let Some(changed) = self.expr(member, node, true) {
                copy.get_or_insert_with(|| members.clone()).insert(key.clone(), changed);
            }
            self.path.pop();
        }
        copy
    }

    fn expr(&mut self, expr: &Expr, node: &'g Node, is_whole: bool) -> Option<Expr> {
        match expr {
            Expr::Text(text) => {
                let unselected = || is_whole.then(|| self.finder.unselected(node, &self.path, text)).flatten();
                let found = match self.finder.by_id(&self.path, text).or_else(unselected) {
                    Some(external_value) => vec![self.finder.without_account(external_value)],
                    None => self.finder.accounts_in(text),
                };
                let stand_ins = found
                    .into_iter()
                    .map(|(start, external)| (start..start + external.value.len(), self.note(external, node)));
                Expr::splice(text, stand_ins)
            }
            Expr::Map(members) => self.members(members, node).map(Expr::Map),
            Expr::Block(members) => self.members(members, node).map(Expr::Block),
            _ => {
                let (is_whole, mut copy) = (is_whole && !matches!(expr, Expr::Concat(_)), None);
                for (at, child) in expr.children().enumerate() {
                    if let Some(changed) = self.expr(child, node, is_whole) {
                        *copy.get_or_insert_with(|| expr.clone()).children_mut().nth(at)? = changed;
                    }
                }
                copy
            }
        }
    }

    fn note(&mut self, mut external_value: ExternalValue, user: &'g Node) -> Expr {
        // An id that is named after its argument has one variable, however many arguments hold it.
        if self.finder.is_named_by_argument(&external_value.value) {
            let first = self.kinds.entry(external_value.value.clone()).or_insert_with(|| external_value.kind.clone());
            external_value.kind.clone_from(first);
        }
        placeholder(*self.places.entry(external_value).or_insert_with_key(|external_value| {
            self.found.push((external_value.clone(), user));
            self.found.len() - 1
        }))
    }
}
