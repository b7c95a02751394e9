//! Takes a deleted resource out of the template, or out of this stack alone, and mends what names it.

use std::collections::BTreeSet;

use unclick_changes::{Change, Kind as ChangeKind, Resolution};
use unclick_cloudformation::Node;
use unclick_template::{Document, Entry, Item, Kind, Scope, SubPiece, Template, mentions, sub_pieces};

use crate::Site;
use crate::compare::{Difference, GONE, Verdict};
use crate::edit::{Operation, Switch, free_name};
use crate::proof::{WAITS_FOR, changed, output_key};
use crate::run::{Progress, Refusal, Syncer};
use crate::values::{Action, below, copied, has_unknown, literal, texts};

fn children(item: &Item) -> Vec<(String, &Item)> {
    match &item.kind {
        Kind::List(items) => items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect(),
        _ => item.entries().iter().map(|entry| (entry.key.clone(), &entry.value)).collect(),
    }
}

/// A stand-in for each attribute of a deleted resource that the templates use, and that is no longer known.
pub(crate) fn attributes(templates: &[&Document], deleted: &BTreeSet<String>, scope: &Scope) -> Vec<(String, String)> {
    let mut pending: Vec<&Item> = templates.iter().filter(|_| !deleted.is_empty()).map(|one| one.root()).collect();
    let mut paths = BTreeSet::new();
    while let Some(item) = pending.pop() {
        match item.call().map(|(function, argument)| (function, argument.as_list())) {
            Some(("Fn::GetAtt", path)) => {
                paths.insert(path.iter().filter_map(Item::text).collect::<Vec<_>>().join("."));
            }
            Some(("Fn::Sub", [pattern, ..])) => {
                paths.extend(sub_pieces(pattern.text().unwrap_or_default()).into_iter().filter_map(
                    |piece| match piece {
                        SubPiece::Name(name, attribute) => Some([name, attribute].concat()),
                        SubPiece::Text(_) => None,
                    },
                ));
            }
            _ => {}
        }
        pending.extend(children(item).into_iter().map(|(_, child)| child));
    }
    let is_lost = |path: &String| {
        path.split_once('.').is_some_and(|(name, _)| deleted.contains(name)) && !scope.values.contains_key(path)
    };
    paths.into_iter().filter(is_lost).map(|path| (path.clone(), format!("{GONE}${{{path}}}"))).collect()
}

/// Resources that are deleted together, since the others need the first.
struct Group<'a> {
    names: &'a [String],
    /// The condition under which they stay for other stacks.
    condition: Option<String>,
}

impl Group<'_> {
    fn has(&self, name: &str) -> bool {
        self.names.iter().any(|own| own == name)
    }

    fn is_named_in(&self, item: &Item) -> bool {
        mentions(item).into_iter().any(|name| self.has(name))
    }

    /// The first function in the item that names one of them, and that the condition does not guard.
    fn first_mention<'t>(&self, at: Vec<String>, item: &'t Item) -> Option<(Vec<String>, &'t Item)> {
        match item.call().map(|(function, argument)| (function, argument.as_list())) {
            Some(("Fn::If", [condition, _, otherwise])) if condition.text() == self.condition.as_deref() => {
                self.first_mention(below(&at, &["Fn::If", "2"]), otherwise)
            }
            Some(("Ref" | "Fn::GetAtt" | "Fn::Sub", _)) => self.is_named_in(item).then_some((at, item)),
            _ => children(item).into_iter().find_map(|(step, child)| self.first_mention(below(&at, &[&step]), child)),
        }
    }

    fn outputs<'t>(&self, template: &'t Document) -> Vec<&'t Entry> {
        template.section("Outputs").iter().filter(|entry| self.is_named_in(&entry.value)).collect()
    }
}

impl Syncer<'_> {
    /// Returns the deletions that could not be written.
    pub fn delete_all(&self, progress: &mut Progress) -> Vec<(Change, Site)> {
        let document = progress.code.template.clone();
        let Ok(template) = Template::of(&document) else { return Vec::new() };
        let (mut refused, mut done) = (Vec::new(), BTreeSet::new());
        for resource in template.in_order().into_iter().filter(|resource| self.deleted.contains(resource.name)) {
            let is_due = |name: &&str| {
                self.deleted.contains(*name)
                    && progress.meaning.contains_key(*name)
                    && self.is_own(&progress.code.template, name)
            };
            if !is_due(&resource.name) || !(self.is_wanted)(resource.name) || done.contains(resource.name) {
                continue;
            }
            let dependants = template.with_dependants(&[resource.name]).into_iter().map(|dependant| dependant.name);
            let names: Vec<String> = dependants.filter(is_due).map(str::to_owned).collect();
            let change = |name: &String, result| Change::new(name, ChangeKind::Deleted, result);
            let site = |name: &str| Site::Template(below(&[], &["Resources", name]));
            match self.delete(progress, &names) {
                Ok(after) => {
                    *progress = after;
                    progress.written.extend(names.iter().map(|name| (change(name, Resolution::Written), site(name))));
                }
                Err(Refusal { result, reason, site: place }) => refused.extend(names.iter().map(|name| {
                    (
                        Change { reason: Some(reason.clone()), ..change(name, result) },
                        place.clone().unwrap_or_else(|| site(name)),
                    )
                })),
            }
            done.extend(names);
        }
        refused
    }

    fn delete(&self, progress: &Progress, names: &[String]) -> Result<Progress, Refusal> {
        let (template, mut group) = (&progress.code.template, Group { names, condition: None });
        self.refuse_conflicts(progress, &group)?;
        let mut gone: BTreeSet<String> = names.iter().cloned().collect();
        gone.extend(group.outputs(template).iter().map(|entry| output_key(&entry.key)));
        let remove = |before: &Progress, operations: &[Operation]| {
            self.attempt(before, operations, &|after| {
                gone.iter().all(|key| !after.meaning.contains_key(key))
                    && changed(&before.meaning, &after.meaning).into_iter().all(|key| gone.contains(key))
            })
        };
        if let Some(after) = self.flips(progress, &names[0]).iter().find_map(|flip| remove(progress, flip).ok()) {
            return Ok(after);
        }
        let mut progress = progress.clone();
        if progress.others.iter().any(|other| names.iter().any(|name| other.contains_key(name))) {
            let switch = Switch::new(template, &format!("Create{}", names[0]), &format!("Creates{}", names[0]), true);
            progress = self.keeping_meaning(&progress, &switch.operations)?;
            group.condition = Some(switch.condition);
        }
        progress = self.mend_values(progress, &group)?;
        progress = self.keeping_meaning(&progress, &waits(&progress.code.template, &group))?;
        remove(&progress, &removals(&progress.code.template, &group))
    }

    /// The edits that turn over a flag of the resource's own condition.
    fn flips(&self, progress: &Progress, name: &str) -> Vec<Vec<Operation>> {
        let (resource, verdict) = (name.to_owned(), Verdict::Drift);
        let (path, names, setting, code, is_secret) = Default::default();
        let whole = Difference { resource, path, names, setting, code, action: Action::Remove, verdict, is_secret };
        let declared = progress.code.template.declared("Resources", name);
        let flips = declared
            .and_then(|own| own.get("Condition")?.text())
            .map(|own| self.editor(progress, &whole, None).flips(own));
        flips.into_iter().flatten().map(|candidate| candidate.operations).collect()
    }

    fn keeping_meaning(&self, before: &Progress, operations: &[Operation]) -> Result<Progress, Refusal> {
        self.attempt(before, operations, &|after| after.meaning == before.meaning)
    }

    fn refuse_conflicts(&self, Progress { code, scope, meaning, .. }: &Progress, group: &Group) -> Result<(), Refusal> {
        let conflict = |reason: String| Err(Refusal::new(Resolution::Conflict, reason));
        let visible = |template: &Document, name, scope| {
            unclick_template::as_returned(&template.properties(name, scope).to_string())
        };
        let hidden = crate::Code { secrets: crate::Values::new(), ..code.clone() };
        let [mut own, mut deployed] = [self.stack.scope_of(&hidden), self.stack.scope.clone()];
        [&mut own, &mut deployed].into_iter().for_each(|scope| scope.values.extend(self.gone.clone()));
        for name in group.names {
            if visible(&code.template, name, &own) != visible(self.stack.processed, name, &deployed) {
                return conflict(format!("The code of {name} was edited since the last deployment."));
            }
        }
        for entry in code.template.section("Resources").iter().filter(|entry| meaning.contains_key(&entry.key)) {
            let was_named =
                self.stack.original.declared("Resources", &entry.key).is_some_and(|old| group.is_named_in(old));
            if group.is_named_in(&entry.value) && !was_named {
                return conflict(format!("{} uses it, in an edit that is not yet deployed.", entry.key));
            }
        }
        let outputs = group
            .outputs(&code.template)
            .into_iter()
            .filter(|entry| code.template.exists(&entry.value, scope) != Some(false));
        match outputs.into_iter().find_map(|entry| Some((&entry.key, self.stack.importers.get(&entry.key)?))) {
            Some((output, importer)) => Err(Refusal {
                site: Some(Site::Template(below(&[], &["Outputs", output]))),
                ..Refusal::new(
                    Resolution::NotEditable,
                    format!("The stack {importer} imports the output {output}, so change that stack first."),
                )
            }),
            None => Ok(()),
        }
    }

    /// Gives the other resources the live values, or else the ids, in place of their references.
    fn mend_values(&self, mut progress: Progress, group: &Group) -> Result<Progress, Refusal> {
        let condition = group.condition.as_deref();
        loop {
            let template = &progress.code.template;
            let names_it = |difference: &&Difference| {
                let item = template.at(&self.editor(&progress, difference, None).path_in_text());
                let is_insertion = matches!(difference.action, Action::Insert(_));
                difference.verdict == Verdict::Drift
                    && !is_insertion
                    && item.is_some_and(|item| group.is_named_in(item))
            };
            let Some(next) = progress.pending.values().flatten().find(names_it) else { break };
            progress = self.write(&progress, next, condition)?;
        }
        loop {
            let template = &progress.code.template;
            let mut others = template.section("Resources").iter().filter(|entry| !group.has(&entry.key));
            let mention =
                others.find_map(|entry| group.first_mention(below(&[], &["Resources", &entry.key]), &entry.value));
            let Some((at, item)) = mention else { return Ok(progress) };
            let value = template.evaluate(item, &progress.scope);
            if has_unknown(&value) || texts(&value).iter().any(|text| text.contains(GONE)) {
                let reason = format!("{} uses a value of it that is no longer known.", at[1]);
                return Err(Refusal {
                    site: Some(Site::Template(at)),
                    ..Refusal::new(Resolution::NotEditable, reason)
                });
            }
            let node = condition.map_or(literal(&value), |name| Node::either(name, copied(item), literal(&value)));
            progress = self.keeping_meaning(&progress, &[Operation::Set(at, node)])?;
        }
    }
}

/// Takes them out of each `DependsOn`, which may not name a resource that does not exist.
fn waits(template: &Document, group: &Group) -> Vec<Operation> {
    let mut operations = Vec::new();
    for Entry { key, value, .. } in template.section("Resources").iter().filter(|entry| !group.has(&entry.key)) {
        let (at, all) = (below(&[], &["Resources", key]), value.get("DependsOn").map_or(&[][..], Item::as_list));
        let named = all.iter().enumerate().filter_map(|(index, item)| Some((index, item.text()?)));
        let named: Vec<(usize, &str)> = named.filter(|(_, name)| group.has(name)).collect();
        if !named.is_empty() && named.len() == all.len() {
            operations.push(Operation::Remove(below(&at, &["DependsOn"])));
        } else {
            operations.extend(
                named.iter().rev().map(|(index, _)| Operation::Remove(below(&at, &["DependsOn", &index.to_string()]))),
            );
        }
        // A reference orders them as well, in the stacks that have both.
        let Some(condition) = group.condition.as_ref().filter(|_| !named.is_empty()) else { continue };
        let (at, new) = (
            below(&at, &["Metadata", WAITS_FOR]),
            named.iter().map(|(_, name)| Node::only_if(condition, Node::reference(name))),
        );
        match template.at(&at) {
            Some(_) => operations.extend(new.map(|node| Operation::Insert(at.clone(), usize::MAX, node))),
            None => operations.push(Operation::Set(at, Node::List(new.collect()))),
        }
    }
    operations
}

/// Removes the resources and their outputs, or puts them under the condition.
fn removals(template: &Document, group: &Group) -> Vec<Operation> {
    let outputs = group.outputs(template).into_iter().map(|entry| below(&[], &["Outputs", &entry.key]));
    let paths = group.names.iter().map(|name| below(&[], &["Resources", name])).chain(outputs);
    let Some(condition) = &group.condition else { return paths.map(Operation::Remove).collect() };
    let under_condition = |at: Vec<String>| {
        let at = below(&at, &["Condition"]);
        let Some(own) = template.at(&at).and_then(Item::text) else {
            return vec![Operation::Set(at, Node::text(condition))];
        };
        let both = free_name(template, &format!("{own}And{condition}"));
        let operands = [own, condition].map(|name| Node::call("Condition", Node::text(name)));
        let definition =
            Operation::Set(below(&[], &["Conditions", &both]), Node::call("And", Node::List(operands.into())));
        vec![definition, Operation::Set(at, Node::text(both))]
    };
    paths.flat_map(under_condition).collect()
}
