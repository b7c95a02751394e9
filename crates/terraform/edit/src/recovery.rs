//! Makes up for what a fresh clone lacks, from what is known of the resources: secrets, and the hashes of packages.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use unclick_model::{Address, Expr, Function, Value};

use crate::align::{counterparts, scalar_text};
use crate::deletion::remove_import;
use crate::draft::Draft;
use crate::evaluate::{identity, parse_document};
use crate::gaps::decoded;
use crate::search::fillings;
use crate::syntax::Kind;
use crate::traced::{Site, Source, Traced};
use crate::{Edited, Editor, Purpose};

/// Visits each unknown value with the attribute's value at its place, and with whether it is only a part of a text.
fn match_up<'t>(value: &'t Traced, known: &Expr, is_part: bool, visit: &mut dyn FnMut(&Traced, &Expr, bool)) {
    let text = scalar_text(known);
    if let (Some(members), Some(known)) =
        (value.members(), known.members().or_else(|| known.children().next()?.members()))
    {
        return members.iter().for_each(|(name, member)| {
            known.get(name).iter().for_each(|known| match_up(member, known, is_part, visit))
        });
    }
    if let Some(items) = value.items() {
        let known = if let Expr::List(items) = known { &items[..] } else { std::slice::from_ref(known) };
        let pairs = counterparts(&items.iter().map(Traced::plain).collect::<Vec<_>>(), known);
        return items
            .iter()
            .zip(pairs)
            .for_each(|(item, at)| at.iter().for_each(|at| match_up(item, &known[*at], is_part, visit)));
    }
    match (&*value.source, value.document().zip(text.as_deref().and_then(parse_document))) {
        _ if !value.is_unknown() || *known == Expr::Null => {}
        (_, Some((document, known))) => match_up(&document, &Expr::from(&known), is_part, visit),
        (Source::Encoded(_, Function::Base64Encode, inner), _) => {
            text.and_then(|text| decoded(&text))
                .iter()
                .for_each(|text| match_up(inner, &Expr::text(text), is_part, visit));
        }
        (Source::Chomped(inner), _) => {
            text.iter().for_each(|text| match_up(inner, &Expr::Text(format!("{text}\n")), is_part, visit))
        }
        (Source::Text(_, pieces), _) => {
            let found = text.and_then(|text| fillings(pieces, &text, |_| false)).unwrap_or_default();
            found.into_iter().for_each(|(hole, text)| match_up(hole, &Expr::Text(text), true, visit));
        }
        _ => visit(value, known, is_part),
    }
}

impl Editor {
    /// The root module's variables that need a value and have none, each with whether it is sensitive.
    pub fn missing_variables(&self) -> Vec<(String, bool)> {
        let is_sensitive =
            |name| self.evaluation.named.get(&(Vec::new(), format!("var.{name}"))).is_some_and(Traced::is_secret);
        self.evaluation.missing.iter().map(|name| (name.clone(), is_sensitive(name))).collect()
    }

    fn each_unknown(&self, visit: &mut dyn FnMut(&Traced, &Expr, bool)) {
        for (address, attributes) in self.facts.resources() {
            self.evaluation
                .resources
                .get(&identity(address))
                .iter()
                .for_each(|resource| match_up(&resource.config, &attributes.into(), false, visit));
        }
    }

    /// The values that the missing variables must have had, where a resource's attributes show them.
    pub fn recovered_variables(&self) -> BTreeMap<String, Value> {
        let mut found = Vec::new();
        self.each_unknown(&mut |value, known, is_part| {
            if let Source::Input(name) = &*value.source
                && *known != Expr::text("")
            {
                found.push((!is_part, name.clone(), known.evaluate(&|_| Value::Null)));
            }
        });
        // The last one wins, and a whole value is surer than a piece of a text.
        found.sort_by_key(|(is_whole, ..)| *is_whole);
        found.into_iter().map(|(_, name, value)| (name, value)).collect()
    }

    /// The edited files for a plan. Where an argument is the hash of a file that is missing, it gets its known value.
    /// `prevent_destroy` is off, so that the plan shows a replacement and does not stop at it.
    /// The import blocks for `lost` go.
    pub fn edited_for_planning(&self, lost: &BTreeSet<Address>) -> Vec<Edited> {
        let mut calls: BTreeMap<(PathBuf, usize), (Site, BTreeMap<String, Expr>)> = BTreeMap::new();
        self.each_unknown(&mut |value, known, _| {
            if let Source::Computed(Some(site), inputs) = &*value.source
                && let (Kind::Call { name, .. }, [path]) = (&site.node.kind, &inputs[..])
                && let Some(path) =
                    path.text().filter(|path| name.starts_with("file") && !self.setup.root.join(path).exists())
            {
                let key = (site.scope.file.path.clone(), site.node.span.start);
                calls.entry(key).or_insert_with(|| (site.clone(), BTreeMap::new())).1.insert(path, known.clone());
            }
        });
        let purpose = Purpose::default();
        let mut draft = Draft::new(self, &purpose);
        for (site, known) in calls.into_values() {
            let path =
                site.node.children().first().map(|path| draft.code_of(&site.scope.site(path))).unwrap_or_default();
            draft.rewrite(
                &site,
                &format!("try({}, {}[{path}])", draft.code_of(&site), self.printer().compact(&Expr::Map(known))),
            );
        }
        for site in self.evaluation.resources.values().map(|resource| &resource.site) {
            let switches = site.block.blocks.iter().filter_map(|block| block.attribute("prevent_destroy"));
            for switch in switches {
                draft.replace(&site.scope.site(&switch.value), &Expr::Bool(false));
            }
        }
        lost.iter().for_each(|address| remove_import(&mut draft, address));
        Self { files: self.files.with(&draft.edits).unwrap_or_else(|| self.files.clone()), ..self.clone() }.edited()
    }
}
