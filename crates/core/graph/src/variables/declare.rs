//! Names and declares variables, and makes one of each value that names something outside the code.

use std::collections::HashMap;

use heck::ToPascalCase;
use unclick_model::program::{Source, Variable};
use unclick_model::{Body, Expr, Finding, Root};

use crate::Error;
use crate::load::node::{Graph, Node};
use crate::load::words::Namespace;
use crate::name::labels::MAIN;
use crate::variables::outsiders::{Outsider, Outsiders};

#[derive(Default)]
pub(crate) struct Variables {
    pub declared: Vec<Variable>,
    pub findings: Vec<Finding>,
    names: Namespace,
    /// Whether they are a template's parameters, whose names have only letters and digits.
    pub are_parameters: bool,
}

impl Variables {
    /// Parameters share their names with the template's resources, which are in `taken`.
    pub fn parameters(taken: Namespace) -> Self {
        Self { names: taken, are_parameters: true, ..Self::default() }
    }

    pub fn avoiding(taken: impl IntoIterator<Item = String>) -> Self {
        Self { names: Namespace::of(taken), ..Self::default() }
    }

    /// Declares it, under another name if its own is taken, and returns a reference to it.
    pub fn add(&mut self, variable: Variable) -> Expr {
        let name = self.claim(&variable.name);
        self.declared.push(Variable { name: name.clone(), ..variable });
        Root::Variable(name).whole()
    }

    fn spelt(&self, name: &str) -> String {
        if self.are_parameters { name.to_pascal_case() } else { name.to_owned() }
    }

    fn claim(&mut self, wanted: &str) -> String {
        self.names.claim_joined(&self.spelt(wanted), if self.are_parameters { "" } else { "_" })
    }

    /// A label such as `dev` is `bare`: it names only the resource's system, so the noun must say what it is.
    pub fn name_for(&mut self, node: &Node, name: &str, is_bare: bool) -> String {
        let noun = node.rules.words.first().map_or(node.noun(), String::as_str);
        let owner = match node.label.as_str() {
            MAIN => noun.to_owned(),
            label if is_bare && !name.starts_with(noun) => format!("{label}_{noun}"),
            label => label.to_owned(),
        };
        let short = if owner.ends_with(name) { owner.clone() } else { format!("{owner}_{name}") };
        let wanted = if self.names.is_free(&self.spelt(&short)) && short != name {
            short
        } else {
            format!("{owner}_{noun}_{name}")
        };
        self.claim(&wanted)
    }

    /// `order` gives the nodes that are written, in the order in which they get to name a variable.
    pub fn for_foreign_ids(&mut self, graph: &mut Graph, order: &[usize]) -> Result<(), Error> {
        let outsiders = Outsiders::new(graph)?;
        let mut search = Search { outsiders: &outsiders, path: Vec::new(), places: HashMap::new(), found: Vec::new() };
        let mut bodies: Vec<(usize, Body)> = Vec::new();
        for at in order {
            let node = &graph.nodes[*at];
            let mut body = node.body.clone();
            search.members(&mut body, node);
            bodies.push((*at, body));
        }
        let mut counts: HashMap<&str, usize> = HashMap::new();
        search.found.iter().for_each(|(outsider, _)| *counts.entry(&outsider.kind).or_default() += 1);
        let declare = |(outsider, user): &(Outsider, &Node)| {
            let name = self.declare(outsider, user, counts[outsider.kind.as_str()] == 1);
            (stand_in(search.places[outsider]), Root::Variable(name).whole())
        };
        let variables: HashMap<Expr, Expr> = search.found.iter().map(declare).collect();
        for (at, mut body) in bodies.into_iter().filter(|_| !variables.is_empty()) {
            let mut name = |expr: &mut Expr| {
                if let Some(variable) = matches!(expr, Expr::Ref(_)).then(|| variables.get(expr)).flatten() {
                    *expr = variable.clone();
                }
            };
            body.values_mut().for_each(|expr| expr.rewrite(&mut name));
            graph.nodes[at].body = body;
        }
        Ok(())
    }

    /// Returns the variable's name, which is just its kind if it is the only one of that.
    fn declare(&mut self, outsider: &Outsider, user: &Node, is_alone: bool) -> String {
        let Outsider { value, kind, name: own, what, skipped } = outsider;
        let own: Vec<&str> =
            own.iter().map(String::as_str).filter(|word| !kind.split('_').any(|of| of == *word)).collect();
        let name = match own.first() {
            _ if is_alone => self.claim(kind),
            Some(first) if first.starts_with(char::is_alphabetic) => self.claim(&format!("{}_{kind}", own.join("_"))),
            _ => self.name_for(user, kind, false),
        };
        let why = skipped.as_ref().map(|reason| format!(" It is not imported: {reason}.")).unwrap_or_default();
        self.declared.push(given(name.clone(), format!("{what} that {} uses.{why}", user.address()), value));
        name
    }
}

/// One whose text is committed with the code.
pub(crate) fn given(name: String, description: String, text: &str) -> Variable {
    Variable { name, description, ty: "string".into(), sensitive: false, source: Source::Given(Expr::text(text)) }
}

/// A reference to a variable that has no name yet, since a name depends on what else is found.
fn stand_in(place: usize) -> Expr {
    Root::Variable(format!("#{place}")).whole()
}

/// The walk that puts a stand-in for each value that names something outside the code.
struct Search<'g> {
    outsiders: &'g Outsiders<'g>,
    path: Vec<String>,
    /// Each with the first node that uses it.
    found: Vec<(Outsider, &'g Node<'g>)>,
    places: HashMap<Outsider, usize>,
}

impl<'g> Search<'g> {
    fn members(&mut self, members: &mut Body, node: &'g Node) {
        for (key, member) in members {
            self.path.push(key.clone());
            self.expr(member, node, true);
            self.path.pop();
        }
    }

    fn expr(&mut self, expr: &mut Expr, node: &'g Node, is_whole: bool) {
        match expr {
            Expr::Text(text) => {
                let unselected = || is_whole.then(|| self.outsiders.unselected(node, &self.path, text)).flatten();
                let found = match self.outsiders.by_id(text).or_else(unselected) {
                    Some(outsider) => vec![self.outsiders.without_account(outsider)],
                    None => self.outsiders.accounts_in(text),
                };
                let (mut parts, mut done) = (Vec::new(), 0);
                for (start, outsider) in found {
                    parts.push(Expr::text(&text[done..start]));
                    done = start + outsider.value.len();
                    parts.push(self.note(outsider, node));
                }
                if done > 0 {
                    *expr = Expr::concat(parts.into_iter().chain([Expr::text(&text[done..])]));
                }
            }
            Expr::Map(members) | Expr::Block(members) => self.members(members, node),
            Expr::Concat(parts) => parts.iter_mut().for_each(|part| self.expr(part, node, false)),
            _ => expr.children_mut().for_each(|child| self.expr(child, node, is_whole)),
        }
    }

    fn note(&mut self, outsider: Outsider, user: &'g Node) -> Expr {
        stand_in(*self.places.entry(outsider).or_insert_with_key(|outsider| {
            self.found.push((outsider.clone(), user));
            self.found.len() - 1
        }))
    }
}
