//! The variables, locals and data sources that a module's resources use, for a new block to use for the same values.

use std::collections::{BTreeMap, BTreeSet};

use unclick_model::rules::Rules;
use unclick_model::{Body, Expr, Function, Instance};

use crate::Editor;
use crate::draft::raw;
use crate::evaluate::{DATA, Resource};
use crate::syntax::{Kind, Node, Part, Syntax};
use crate::traced::{Source, Traced, has_unknown};

#[derive(Default)]
pub(super) struct Idioms {
    /// By their text, the starts of names that come from a variable or a local.
    prefixes: BTreeMap<String, Expr>,
    /// By their code, the maps that tags are made of.
    tags: BTreeMap<String, Body>,
    /// By type, argument and value, the code that gives it.
    arguments: BTreeMap<(String, String, Expr), String>,
    /// By value, the code that gives the id of something outside the project.
    outside: BTreeMap<String, String>,
}

impl Idioms {
    pub fn of(editor: &Editor, calls: &[Instance], rules: &Rules) -> Self {
        let named = |node: &Node| match (&node.names()[..], &node.kind) {
            ([kind @ ("var" | "local"), name], Kind::Access(_, steps)) if steps.len() == 1 => {
                let code = format!("{kind}.{name}");
                let value = editor.evaluation.named.get(&(calls.to_vec(), code.clone()))?;
                (!value.is_secret() && !has_unknown(&value.plain())).then_some((code, value))
            }
            _ => None,
        };
        let (mut idioms, mut seen) = (Self::default(), BTreeSet::new());
        let is_here = |resource: &&Resource| resource.address.calls == calls && !resource.address.ty.starts_with(DATA);
        for resource in editor
            .evaluation
            .resources
            .values()
            .filter(is_here)
            .filter(|resource| seen.insert(resource.address.block()))
        {
            let mut own = Self::default();
            own.add_data_sources(resource);
            for attribute in &resource.site.block.attributes {
                if let Some((code, value)) = named(&attribute.value) {
                    own.arguments.insert((resource.address.ty.clone(), attribute.name.clone(), value.plain()), code);
                }
            }
            resource.site.block.each_attribute(&mut |attribute| {
                let is_tags = is_tags(&attribute.name, rules);
                attribute.value.visit(None, &mut |node, parent| {
                    let found = named(node);
                    match found.as_ref().map(|(code, value)| (code, value.plain())) {
                        Some((code, Expr::Map(tags))) if is_tags && !tags.is_empty() => {
                            own.tags.extend([(code.clone(), tags)])
                        }
                        Some((code, Expr::Text(text)))
                            if parent.is_none() && rules.dialect.is_naming(&attribute.name) =>
                        {
                            own.prefixes.entry(text).or_insert_with(|| raw(code));
                        }
                        _ if is_tags || rules.dialect.is_naming(&attribute.name) => own.add_prefixes(node, &named),
                        _ => {}
                    }
                    own.outside.extend(found.and_then(|(code, value)| Some((value.text()?, code))));
                });
            });
            idioms.absorb(own, editor.facts.of(&resource.address).map(Expr::from).as_ref());
        }
        idioms
    }

    /// Takes those of one resource that its live values bear out. A variable may have another value than its files give.
    fn absorb(&mut self, mut own: Self, live: Option<&Expr>) {
        if let Some(live) = live {
            let has = |test: &dyn Fn(&str) -> bool| live.any(&|part| part.as_text().is_some_and(test));
            own.prefixes.retain(|start, _| has(&|text| text.starts_with(start)));
            own.tags.retain(|_, tags| {
                tags.iter()
                    .all(|(key, value)| live.any(&|part| part.members().and_then(|all| all.get(key)) == Some(value)))
            });
            own.arguments.retain(|(_, name, value), _| live.at(name) == Some(value));
            own.outside.retain(|value, _| has(&|text| text.contains(value)));
        }
        for (start, code) in own.prefixes {
            self.prefixes.entry(start).or_insert(code);
        }
        self.tags.extend(own.tags);
        self.arguments.extend(own.arguments);
        self.outside.extend(own.outside);
    }

    fn add_prefixes<'t>(&mut self, node: &Node, named: &impl Fn(&Node) -> Option<(String, &'t Traced)>) {
        let Kind::Text(parts, _) = &node.kind else { return };
        let (mut text, mut code) = (String::new(), Vec::new());
        for part in parts {
            match part {
                Part::Text(piece) => {
                    text.push_str(piece);
                    code.push(Expr::text(piece));
                }
                Part::Hole(hole) => {
                    let Some((name, value)) = named(hole).and_then(|(name, value)| Some((name, value.text()?))) else {
                        return;
                    };
                    text.push_str(&value);
                    code.push(raw(name));
                    self.prefixes.entry(text.clone()).or_insert_with(|| Expr::concat(code.clone()));
                }
            }
        }
    }

    fn add_data_sources(&mut self, resource: &Resource) {
        resource.config.visit(&mut |part| {
            let (Source::Data(_, _, Some(site)), Some(text)) = (&*part.source, part.text()) else { return };
            let is_plain = site.node.children().len() == 1 && site.node.names().first() == Some(&"data");
            if is_plain && site.node.syntax == Syntax::Native && site.scope.instance.calls == resource.address.calls {
                self.outside.entry(text).or_insert_with(|| site.scope.file.text[site.node.span.clone()].to_owned());
            }
        });
    }

    /// The code by which the module's resources refer to something outside the project.
    pub fn outside(&self, value: &Expr) -> Option<Expr> {
        self.outside.get(value.as_text()?).map(raw)
    }

    /// Puts the neighbours' code in place of the values that it gives.
    pub fn apply(&self, ty: &str, body: &mut Body, rules: &Rules) {
        for (name, value) in body.iter_mut() {
            match self.arguments.get(&(ty.to_owned(), name.clone(), value.clone())) {
                Some(code) => *value = raw(code),
                None => self.apply_within(name, value, rules),
            }
        }
    }

    fn apply_within(&self, name: &str, value: &mut Expr, rules: &Rules) {
        let opens = rules.dialect.opening_blocks.iter().any(|block| block == name);
        match value {
            Expr::Text(_) if rules.dialect.is_naming(name) => self.use_prefix(value),
            Expr::Map(tags) if is_tags(name, rules) => {
                let gives = |common: &Body| common.iter().all(|(key, value)| tags.get(key) == Some(value));
                let best = self.tags.iter().filter(|(_, common)| gives(common)).max_by_key(|(_, common)| common.len());
                tags.retain(|key, _| best.is_none_or(|(_, common)| !common.contains_key(key)));
                tags.get_mut(&rules.selection.name_tag).into_iter().for_each(|name| self.use_prefix(name));
                if let Some((code, _)) = best {
                    *value = if tags.is_empty() {
                        raw(code)
                    } else {
                        Expr::Call(Function::Merge, vec![raw(code), value.clone()])
                    };
                }
            }
            Expr::List(blocks) if opens => blocks.iter_mut().for_each(|block| self.apply_within(name, block, rules)),
            Expr::Block(members) if opens => {
                members.iter_mut().for_each(|(name, member)| self.apply_within(name, member, rules))
            }
            _ => {}
        }
    }

    /// The start of the resource's name that a variable or a local gives.
    pub fn name_prefix(&self, body: &Body, rules: &Rules) -> Option<String> {
        let names = body.iter().filter(|(name, _)| rules.dialect.is_naming(name)).map(|(_, value)| value);
        let tag = body.get(&rules.dialect.tags).and_then(|tags| tags.at(&rules.selection.name_tag));
        names.chain(tag).find_map(|name| self.prefix_of(name.as_text()?)).map(|(text, _)| text.clone())
    }

    fn prefix_of(&self, text: &str) -> Option<(&String, &Expr)> {
        let ends = text.match_indices(['-', '_', '/', '.']).map(|(at, _)| at).chain([text.len()]);
        ends.filter(|end| *end > 0).rev().find_map(|end| self.prefixes.get_key_value(&text[..end]))
    }

    fn use_prefix(&self, value: &mut Expr) {
        let Some(text) = value.as_text() else { return };
        if let Some((start, code)) = self.prefix_of(text) {
            *value = Expr::concat([code.clone(), Expr::text(&text[start.len()..])]);
        }
    }
}

fn is_tags(argument: &str, rules: &Rules) -> bool {
    rules.selection.tags.iter().any(|path| path.rsplit('.').next() == Some(argument))
}
