//! Mends what mentions a resource that goes: orderings, outputs, locals, and `import` and `moved` blocks.

use std::rc::Rc;

use unclick_model::{Address, Expr, InstanceKey};

use crate::Editor;
use crate::draft::Draft;
use crate::evaluate::{Resource, identity};
use crate::syntax::{Access, Attribute, Block, Kind, Node, Quoting, Span, Syntax};
use crate::traced::{BlockSite, ModuleInstance, Scope, Site};

/// The arguments that name blocks, and not their values.
const ORDERINGS: [&str; 2] = ["depends_on", "replace_triggered_by"];
const HISTORY: [&str; 3] = ["import", "moved", "removed"];

/// A reference in a module's code.
pub(super) struct Mention {
    pub scope: Scope,
    /// The top-level block.
    pub block: Rc<Block>,
    pub argument: String,
    argument_span: Span,
    argument_value: Rc<Node>,
    pub node: Rc<Node>,
    parent: Option<Rc<Node>>,
}

/// Every reference in a module.
pub(super) fn mentions(instance: &Rc<ModuleInstance>) -> Vec<Mention> {
    let mut found = Vec::new();
    for (file, body) in instance.module.files.iter().filter_map(|file| Some((file, file.body().ok()?))) {
        for block in &body.blocks {
            block.each_attribute(&mut |Attribute { name, span, value }| {
                value.visit(None, &mut |node, parent| {
                    found.extend((node.names().len() > 1).then(|| Mention {
                        scope: Scope::of(instance, file),
                        block: block.clone(),
                        argument: name.clone(),
                        argument_span: span.clone(),
                        argument_value: value.clone(),
                        node: node.clone(),
                        parent: parent.cloned(),
                    }));
                });
            });
        }
    }
    found
}

pub(super) struct Mending<'d, 'e> {
    pub draft: &'d mut Draft<'e>,
    /// Whether an argument that has no other mend becomes null.
    pub gives_null: bool,
}

impl Mending<'_, '_> {
    /// Mends the references that start with some names, but for those in the block that has gone.
    pub fn remove_mentions(&mut self, instance: &Rc<ModuleInstance>, names: &[&str], gone: &Rc<Block>) -> Option<()> {
        let found = mentions(instance).into_iter().filter(|mention| mention.node.names().starts_with(names));
        found
            .filter(|mention| !Rc::ptr_eq(&mention.block, gone) || gone.kind == "locals")
            .try_for_each(|mention| self.mend(&mention))
    }

    fn mend(&mut self, mention: &Mention) -> Option<()> {
        let Mention { scope, block, argument, node, .. } = mention;
        let is_in = |span: &Span| span.start <= node.span.start && node.span.end <= span.end;
        if self.draft.edits.iter().any(|edit| edit.path == scope.file.path && is_in(&edit.span)) {
            return Some(());
        }
        self.draft.editor.may_edit(scope).then_some(())?;
        let mut holder = None;
        mention.argument_value.visit(None, &mut |part, _| {
            let entries = if matches!(part.kind, Kind::Call { .. }) { Vec::new() } else { part.entries() };
            holder = entries
                .iter()
                .find(|entry| is_in(entry))
                .map(|entry| (entry.clone(), entries.len(), part.syntax))
                .or(holder.take());
        });
        let is_ordering = ORDERINGS.contains(&argument.as_str());
        match (block.kind.as_str(), holder) {
            (kind, _) if HISTORY.contains(&kind) => self.draft.remove(scope, &block.span, block.syntax),
            (kind, Some((entry, 2.., syntax))) if is_ordering || kind == "output" => {
                self.draft.remove(scope, &entry, syntax)
            }
            _ if is_ordering => self.draft.remove(scope, &mention.argument_span, block.syntax),
            ("output", _) => {
                self.draft.remove(scope, &block.span, block.syntax)?;
                let editor = self.draft.editor;
                let instances = editor
                    .evaluation
                    .modules
                    .values()
                    .filter(|other| other.module.folder == scope.instance.module.folder);
                instances.filter_map(|other| other.call.as_ref().zip(other.calls.last())).try_for_each(|(call, own)| {
                    self.remove_mentions(&call.scope.instance, &["module", &own.label, block.labels.first()?], block)
                })
            }
            ("locals", Some((entry, 2.., syntax))) => self.draft.remove(scope, &entry, syntax),
            ("locals", _) => {
                self.draft.remove(
                    scope,
                    if block.entries.len() == 1 { &block.span } else { &mention.argument_span },
                    block.syntax,
                )?;
                self.remove_mentions(&scope.instance, &["local", argument], block)
            }
            _ => self.gives_null.then(|| self.draft.replace(&scope.site(node), &Expr::Null))?,
        }
    }
}

/// The `count` of each resource that a block refers to.
pub(super) fn counts_of_used(BlockSite { scope, block }: &BlockSite) -> Vec<Site> {
    let own = mentions(&scope.instance).into_iter().filter(|mention| Rc::ptr_eq(&mention.block, block));
    let count = |mention: Mention| {
        let (file, count) =
            scope.instance.module.get("resource", &mention.node.names()[..2].join("."))?.attribute("count")?;
        Some(scope.in_file(file).site(&count.value))
    };
    own.filter_map(count).collect()
}

fn import_target(mention: &Mention) -> Option<Address> {
    (mention.block.kind == "import" && mention.argument == "to").then_some(())?;
    mention.scope.file.text[mention.node.span.clone()].replace("\\\"", "\"").parse().ok()
}

pub(crate) fn remove_import(draft: &mut Draft, address: &Address) {
    let in_root = draft.editor.evaluation.modules.get(&Vec::new()).into_iter().flat_map(mentions);
    for import in in_root.filter(|mention| import_target(mention).is_some_and(|to| identity(&to) == identity(address)))
    {
        draft.remove(&import.scope, &import.block.span, import.block.syntax);
    }
}

/// Takes out the import of an instance that has gone, and the outputs that name it by its key.
pub(super) fn forget_instance(draft: &mut Draft, resource: &Resource, edited: &Editor) {
    let (Resource { address, site, .. }, editor) = (resource, draft.editor);
    remove_import(draft, address);
    let instance = &site.scope.instance;
    let is_still_declared = edited
        .evaluation
        .modules
        .get(&instance.calls)
        .is_some_and(|now| now.module.get("resource", &site.block.labels.join(".")).is_some());
    let own = address.reference().to_string();
    for mention in mentions(instance)
        .iter()
        .filter(|mention| is_still_declared && address.instance.key.is_some() && mention.block.kind == "output")
    {
        let is_guarded =
            mention.parent.as_ref().is_some_and(|parent| matches!(parent.kind, Kind::Call { .. } | Kind::If(_)));
        let (site, code) = (mention.scope.site(&mention.node), &mention.scope.file.text[mention.node.span.clone()]);
        if code.starts_with(&own) && !is_guarded {
            let keeps_output = editor.is_shared(instance) || address.instance.key == Some(InstanceKey::Index(0));
            if keeps_output {
                draft.rewrite(&site, &format!("try({code}, null)"))
            } else {
                Mending { draft, gives_null: false }.mend(mention)
            };
        }
    }
}

/// Rewrites the references to a block that gets a `count`, so that they give null without it.
pub(super) fn allow_for_count(draft: &mut Draft, resource: &Resource) -> Option<()> {
    let (Resource { address, site, .. }, editor) = (resource, draft.editor);
    let names = [address.ty.as_str(), &address.instance.label];
    let local = mentions(&site.scope.instance);
    for mention in local.iter().filter(|mention| mention.node.names().starts_with(&names)) {
        let Mention { scope, node, parent, .. } = mention;
        let Kind::Access(_, steps) = &node.kind else { continue };
        let Some(Access::Attribute(_, end)) = steps.first() else { continue };
        if ORDERINGS.contains(&mention.argument.as_str())
            || HISTORY.contains(&mention.block.kind.as_str())
            || Rc::ptr_eq(&mention.block, &site.block)
        {
            continue;
        }
        // An output or a local is worked out even where nothing uses it, and a string cannot take null.
        let is_in_text = parent
            .as_ref()
            .is_some_and(|text| matches!(&text.kind, Kind::Text(parts, Quoting::Quotes) if parts.len() > 1));
        if is_in_text && ["output", "locals"].contains(&mention.block.kind.as_str()) && node.syntax == Syntax::Native {
            let span = &parent.as_ref()?.span;
            draft.edit(scope, span.start..span.start, "try(".to_owned())?;
            draft.edit(scope, *end..*end, "[0]".to_owned())?;
            draft.edit(scope, span.end..span.end, ", null)".to_owned())?;
            continue;
        }
        let list = parent
            .as_ref()
            .filter(|list| matches!(list.kind, Kind::List(_)) && list.syntax == node.syntax && steps.len() > 1);
        let (span, opener, closer) = match list {
            Some(list) if list.entries().len() == 1 => {
                draft.edit(scope, list.span.start..node.span.start, String::new())?;
                draft.edit(scope, node.span.end..list.span.end, String::new())?;
                draft.edit(scope, *end..*end, "[*]".to_owned())?;
                continue;
            }
            Some(list) => (&list.span, "compact(", ")"),
            None => (&node.span, "", ""),
        };
        let insertions =
            [(span.start, opener), (node.span.start, "one("), (*end, "[*]"), (node.span.end, ")"), (span.end, closer)];
        insertions
            .into_iter()
            .filter(|(_, text)| !text.is_empty())
            .try_for_each(|(at, text)| draft.edit(scope, at..at, text.to_owned()))?;
    }
    let is_same_block =
        |other: &Address| editor.resource(other).is_some_and(|other| Rc::ptr_eq(&other.site.block, &site.block));
    let in_root = mentions(editor.evaluation.modules.get(&Vec::new())?);
    for import in
        in_root.iter().filter(|mention| import_target(mention).is_some_and(|to| to != *address && is_same_block(&to)))
    {
        draft.edit(&import.scope, import.node.span.end..import.node.span.end, "[0]".to_owned())?;
    }
    // Terraform moves the only instance to index 0 by itself, unless another move names the block.
    let own = names.join(".");
    if local.iter().chain(&in_root).any(|mention| {
        mention.block.kind == "moved" && mention.scope.file.text[mention.node.span.clone()].ends_with(&own)
    }) {
        draft.add_block(
            &site.scope.instance,
            &|block| block.kind == "moved",
            "moved",
            &format!("moved {{\n  from = {own}\n  to   = {own}[0]\n}}"),
        )?;
    }
    Some(())
}
