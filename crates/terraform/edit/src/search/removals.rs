//! Proposes to take an element out of a collection, or an argument or a block out of a block.

use std::rc::Rc;

use unclick_model::{Expr, Step};

use super::{Search, Tier, is_invertible};
use crate::draft::{Draft, Old, Style};
use crate::layout::{indentation, indented};
use crate::syntax::{Kind, Syntax};
use crate::traced::{BlockSite, Entry, Hop, Scope, Shape, Site, Source, Traced};

/// The `for_each` of a dynamic block that a flag switches.
pub(super) fn once_if(flag: &str) -> String {
    if flag.contains(" ? ") { format!("({flag}) ? [1] : []") } else { format!("{flag} ? [1] : []") }
}

impl Search<'_> {
    pub(crate) fn remove(&mut self, container: &Traced, key: &Step, value: &Traced) {
        self.give_whole(container, key, None, false);
        self.unjoin(container, value);
        self.remove_entry(value);
        match (&*container.source, key) {
            (Source::Blocks(outer, ..), _) => self.switch_off_block(outer, value),
            (Source::Body(_), _) => self.at_least(Tier::Use, |search| search.set(value, &Expr::Null)),
            _ if is_invertible(container) => self.filter(container, key, value),
            _ => {}
        }
    }

    /// Proposes to drop an argument of `merge` or `concat` whose only element goes, and the call if one is left.
    fn unjoin(&mut self, container: &Traced, value: &Traced) {
        let (Source::Joined(call, _), Some(entry)) = (&*container.source, value.entries().next()) else { return };
        let (Kind::Call { name, arguments, .. }, Some(holder)) = (&call.node.kind, &entry.container) else { return };
        let others: Vec<_> = arguments.iter().filter(|argument| !Rc::ptr_eq(argument, holder)).collect();
        if holder.entries().len() == 1 && others.len() < arguments.len() && ["merge", "concat"].contains(&name.as_str())
        {
            self.offer(Tier::Definition, &call.scope, |draft| match others[..] {
                [only] => draft.rewrite(call, &draft.code_of(&call.scope.site(only))),
                _ => draft.remove(&call.scope, &holder.span, holder.syntax),
            });
        }
    }

    fn remove_entry(&mut self, value: &Traced) {
        value.hops().for_each(|hop| {
            if let Hop::Guard(condition) = hop {
                self.flip(condition)
            }
        });
        for hop in value.hops() {
            match hop {
                Hop::Entry(Entry { scope, span, value, container }) => {
                    let syntax = container.as_ref().or(value.as_ref()).map_or(Syntax::Native, |node| node.syntax);
                    self.offer(Tier::Definition, scope, |draft| draft.remove(scope, span, syntax));
                }
                Hop::MadeFor(element) => {
                    let member = element.hops().find_map(|hop| {
                        if let Hop::Member(container, key) = hop { Some((container, key)) } else { None }
                    });
                    match member {
                        Some((container, key)) => self.remove(container, key, element),
                        None => self.remove_entry(element),
                    }
                }
                _ => {}
            }
        }
    }

    /// Proposes to leave an element out where a collection is used.
    fn filter(&mut self, container: &Traced, key: &Step, value: &Traced) {
        let Some(site) = container.entries().next().and_then(Entry::site) else { return };
        if site.node.is_constant() {
            self.hand_over(&site, container, key);
        }
        let unwanted =
            if container.members().is_some() { Some(Expr::Text(key.bare())) } else { value.scalar().map(Expr::from) };
        let Some(unwanted) = unwanted else { return self.switch_off_item(container, value) };
        let filtered = |draft: &Draft, left_out: &str| {
            let (code, only) =
                (draft.code_of(&site), left_out.strip_prefix('[').and_then(|list| list.strip_suffix(']')));
            let test = |name: &str| {
                only.map_or_else(|| format!("!contains({left_out}, {name})"), |only| format!("{name} != {only}"))
            };
            match container.shape {
                Shape::Map(_) => format!("{{ for key, value in {code} : key => value if {} }}", test("key")),
                Shape::Set(_) => format!("setsubtract({code}, {left_out})"),
                _ => format!("[for item in {code} : item if {}]", test("item")),
            }
        };
        let unwanted = Expr::List(vec![unwanted]);
        self.offer_varied(|draft, style| {
            let name = format!("omitted_{}", draft.purpose.collection_name);
            let left_out = draft.varied(&site.scope, Old::constant("[]"), &unwanted, &name, style)?;
            draft.rewrite(&site, &filtered(draft, &left_out))
        });
    }

    /// Proposes to make a variable of a constant collection, which this caller gives without one element.
    fn hand_over(&mut self, site: &Site, container: &Traced, key: &Step) {
        let mut rest = container.plain();
        match (&mut rest, key) {
            (Expr::List(items), Step::Index(at)) if *at < items.len() => drop(items.remove(*at)),
            (Expr::Map(members), _) => drop(members.remove(&key.bare())),
            _ => return,
        }
        // An empty one would not show the variable's type.
        if rest.children().next().is_some() {
            self.offer_varied(|draft, style| {
                let code = draft.varied(
                    &site.scope,
                    Old::constant(&draft.code_of(site)),
                    &rest,
                    &draft.purpose.collection_name,
                    style,
                )?;
                draft.rewrite(site, &code)
            });
        }
    }

    fn flag(draft: &mut Draft, scope: &Scope, style: Style) -> Option<String> {
        let flag = draft.varied(
            scope,
            Old::constant("true"),
            &Expr::Bool(false),
            &format!("enable_{}", draft.purpose.name),
            style,
        )?;
        (flag != "false").then_some(flag)
    }

    /// Proposes to put an item of a written list under a flag.
    fn switch_off_item(&mut self, list: &Traced, item: &Traced) {
        let Some((site, entry)) = list.site().zip(item.entries().next()) else { return };
        let Kind::List(nodes) = &site.node.kind else { return };
        let Some(at) = nodes.iter().position(|node| node.span == entry.span) else { return };
        self.offer_varied(|draft, style| {
            let (flag, margin) =
                (Self::flag(draft, &site.scope, style)?, indentation(&site.scope.file, site.node.span.start));
            let list = |nodes: &[_]| {
                let items = nodes.iter().map(|node| {
                    format!(
                        "\n{margin}  {},",
                        draft.code_of(&Site { scope: site.scope.clone(), node: Clone::clone(node) })
                    )
                });
                (!nodes.is_empty()).then(|| format!("[{}\n{margin}]", items.collect::<String>()))
            };
            let parts =
                [list(&nodes[..at]), Some(format!("{flag} ? {} : []", list(&nodes[at..=at])?)), list(&nodes[at + 1..])];
            let code = format!("concat({})", parts.into_iter().flatten().collect::<Vec<_>>().join(", "));
            draft.rewrite(site, &code)
        });
    }

    /// Proposes to make a dynamic block of a plain one.
    fn switch_off_block(&mut self, outer: &BlockSite, block: &Traced) {
        let Source::Body(BlockSite { scope, block }) = &*block.source else { return };
        if block.kind == "content" || outer.block.syntax != Syntax::Native {
            return;
        }
        self.offer_varied(|draft, style| {
            let (each, margin) =
                (once_if(&Self::flag(draft, scope, style)?), indentation(&scope.file, block.span.start));
            let content = indented(&scope.file.text[block.braces.clone()], "  ");
            let code = format!(
                "dynamic \"{}\" {{\n{margin}  for_each = {each}\n\n{margin}  content {content}\n{margin}}}",
                block.kind
            );
            draft.edit(scope, block.span.clone(), code)
        });
    }
}
