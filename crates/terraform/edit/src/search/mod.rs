//! Proposes the edits that might close a gap, the plainest first. The editor tries them.

mod collections;
mod copies;
mod removals;
mod texts;

use unclick_model::{Expr, Step, Value};

pub(crate) use self::texts::fillings;
use crate::draft::{Draft, Old, Style, Thing, raw};
use crate::evaluate::identity;
use crate::files::TextEdit;
use crate::gaps::{Gap, is_same, typed_like};
use crate::syntax::{Kind, Part};
use crate::traced::{Entry, Hop, Scope, Site, Source, Traced};
use crate::{Editor, Purpose};

/// How much an edit changes the shape of the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tier {
    /// It changes the value where that is defined.
    Definition,
    /// It changes one use of a definition that has others.
    Use,
    /// It adds a variable, a field or a condition.
    Variation,
}

pub(crate) struct Proposal {
    pub tier: Tier,
    pub edits: Vec<TextEdit>,
}

pub(crate) struct Search<'e> {
    editor: &'e Editor,
    purpose: &'e Purpose,
    /// What is proposed now is at least of this tier.
    floor: Tier,
    pub proposals: Vec<Proposal>,
}

impl<'e> Search<'e> {
    pub fn new(editor: &'e Editor, purpose: &'e Purpose) -> Self {
        Self { editor, purpose, floor: Tier::Definition, proposals: Vec::new() }
    }

    /// Proposes an edit whose effect on other root modules cannot be seen from here, so it is not for shared folders.
    pub fn offer(&mut self, tier: Tier, scope: &Scope, build: impl FnOnce(&mut Draft) -> Option<()>) {
        if self.editor.may_edit(scope) {
            self.propose(tier, build);
        }
    }

    /// Proposes an edit in each style, which leaves all other callers as they are.
    pub fn offer_varied(&mut self, build: impl Fn(&mut Draft, Style) -> Option<()>) {
        for style in [Style::AllRounds, Style::Field, Style::Condition] {
            self.propose(Tier::Variation, |draft| build(draft, style));
        }
    }

    pub fn propose(&mut self, tier: Tier, build: impl FnOnce(&mut Draft) -> Option<()>) {
        let mut draft = Draft::new(self.editor, self.purpose);
        if build(&mut draft).is_some() && self.proposals.iter().all(|other| other.edits != draft.edits) {
            self.proposals.push(Proposal { tier: tier.max(self.floor), edits: draft.edits });
        }
    }

    fn at_least(&mut self, tier: Tier, search: impl FnOnce(&mut Self)) {
        let before = self.floor;
        self.floor = before.max(tier);
        search(self);
        self.floor = before;
    }

    pub fn close(&mut self, Gap { within, value, wanted }: &Gap) {
        match (value, within) {
            (Some(value), Some((container, key))) if *wanted == Expr::Null && is_invertible(value) => {
                self.remove(container, key, value)
            }
            (Some(value), _) => {
                self.set(value, wanted);
                // A later map can override it.
                if let Some((container, Step::Key(key) | Step::Attribute(key))) = within
                    && is_invertible(value)
                    && !matches!(*container.source, Source::Body(_))
                {
                    self.at_least(Tier::Use, |search| search.insert_member(container, key, wanted));
                }
                within.iter().for_each(|(container, key)| self.give_whole(container, key, Some(wanted), false));
            }
            (None, Some((list, Step::Index(place)))) => self.insert_item(list, *place, wanted),
            (None, Some((map, key))) => self.insert_member(map, &key.bare(), wanted),
            (None, None) => {}
        }
    }

    /// Proposes to give a value another one.
    pub fn set(&mut self, value: &Traced, wanted: &Expr) {
        for hop in value.hops() {
            match hop {
                Hop::Choice { condition, other: Some(other) } if is_same(other, wanted) => self.flip(condition),
                Hop::Fallback(unset) if *wanted != Expr::Null => self.set(unset, wanted),
                _ => {}
            }
        }
        self.give(value, wanted);
        if !is_invertible(value) {
            return;
        }
        let mut wanted = wanted.clone();
        match &*value.source {
            Source::Literal(site) => {
                wanted = typed_like(&wanted, if let Kind::Literal(old) = &site.node.kind { Some(old) } else { None });
                self.offer(Tier::Definition, &site.scope, |draft| draft.replace(site, &wanted));
            }
            Source::Text(site, pieces) => {
                wanted = typed_like(&wanted, Some(&"text".into()));
                self.set_text(site.as_ref(), pieces, &wanted);
                self.move_secret(value, &wanted);
            }
            Source::Chomped(inner) => {
                return wanted.as_text().iter().for_each(|text| self.set(inner, &Expr::Text(format!("{text}\n"))));
            }
            Source::Encoded(site, ..) => self.offer(Tier::Use, &site.scope, |draft| draft.replace(site, &wanted)),
            Source::Reference(address, path, _) => {
                // A name is linked only here, where the code shows that the argument points at such a resource.
                let mut others =
                    self.editor.facts.resources().filter(|(other, _)| {
                        other.ty == address.ty && identity(other) != identity(&self.purpose.address)
                    });
                let other = others.find(|(_, state)| Expr::from(*state).at(&Step::dotted(path)) == Some(&wanted));
                let thing = other.map(|(other, _)| Thing::Attribute(other.clone(), path.clone()));
                for site in thing.iter().flat_map(|_| whole_references(value).into_iter().rev()) {
                    self.offer(Tier::Definition, &site.scope, |draft| {
                        let code = draft.reach(&site.scope.instance, thing.as_ref()?)?;
                        draft.replace(&site, &raw(code))
                    });
                }
            }
            _ => {}
        }
        self.overwrite(value, &wanted);
    }

    /// Proposes to write a value in place of an expression that passes another on.
    pub fn overwrite(&mut self, value: &Traced, wanted: &Expr) {
        if value.site().is_some_and(|site| site.scope.instance.module.is_fetched)
            && !matches!(*value.source, Source::Reference(..))
        {
            return;
        }
        for site in whole_references(value).into_iter().rev() {
            self.offer(Tier::Use, &site.scope, |draft| draft.replace(&site, wanted));
        }
        let constant = value.site().filter(|site| site.node.is_constant()).cloned();
        let entries: Vec<Site> = value.entries().filter_map(Entry::site).collect();
        for site in constant.into_iter().chain(entries.iter().rev().cloned()) {
            let is_whole = entries.iter().any(|entry| std::rc::Rc::ptr_eq(&entry.node, &site.node));
            self.offer_varied(|draft, style| {
                let code = draft.code_of(&site);
                let old = Old { code: &code, is_constant: site.node.is_constant() };
                let code = draft.varied(&site.scope, old, wanted, &draft.purpose.name, style)?;
                // Without a variation, this would only overwrite a computation.
                (old.is_constant || code.contains(old.code)).then_some(())?;
                draft.rewrite(&site, &if is_whole || !code.contains(" ? ") { code } else { format!("({code})") })
            });
        }
    }

    /// Proposes the other value for a flag.
    pub fn flip(&mut self, condition: &Traced) {
        let Some(flag) = condition.flag() else { return };
        match &*condition.source {
            Source::Computed(Some(site), inputs) if let (Kind::Unary(..), [inner]) = (&site.node.kind, &inputs[..]) => {
                self.flip(inner)
            }
            Source::Computed(Some(site), inputs) if let Kind::Binary(..) = site.node.kind => {
                inputs
                    .iter()
                    .filter(|input| matches!(input.scalar(), Some(Value::Bool(_))))
                    .for_each(|input| self.flip(input));
            }
            _ => self.set(condition, &Expr::Bool(!flag)),
        }
    }

    /// Proposes to give a value where a default stands in for it: to a variable, or to a map that lacks it.
    fn give(&mut self, value: &Traced, wanted: &Expr) {
        for hop in value.hops() {
            match hop {
                Hop::Variable { instance, name, is_given: false, is_sensitive } => {
                    match (&instance.call, self.editor.setup.run.var_files.last()) {
                        (Some(call), _) => {
                            self.offer(Tier::Definition, &call.scope, |draft| {
                                draft.insert_argument(call, name, wanted)
                            });
                            let default = value
                                .site()
                                .filter(|site| site.scope.is_constant)
                                .map(|site| Draft::new(self.editor, self.purpose).code_of(site));
                            self.offer_varied(|draft, style| {
                                let code =
                                    draft.varied(&call.scope, Old::constant(default.as_ref()?), wanted, name, style)?;
                                draft.insert_argument(call, name, &raw(code))
                            });
                        }
                        _ if *is_sensitive => {
                            self.propose(Tier::Definition, |draft| draft.assign_secret(instance, name, wanted))
                        }
                        (_, Some(path)) => {
                            self.propose(Tier::Definition, |draft| draft.assign(instance, path, name, wanted))
                        }
                        _ => {}
                    }
                }
                Hop::Member(container, key) => match (container.members(), key) {
                    (Some(members), Step::Key(key)) if !members.contains_key(key) => {
                        self.insert_member(container, key, wanted)
                    }
                    _ => self.give_whole(container, key, Some(wanted), false),
                },
                _ => {}
            }
        }
    }

    /// Like `give`, for a whole collection with one element changed, added or taken out.
    fn give_whole(&mut self, container: &Traced, key: &Step, element: Option<&Expr>, is_new: bool) {
        let is_default = |hop: &Hop| matches!(hop, Hop::Variable { is_given: false, .. } | Hop::Member(..));
        if !container.hops().any(is_default) {
            return;
        }
        let mut whole = container.plain();
        match (&mut whole, key, element.cloned()) {
            (Expr::Map(members), _, Some(element)) => drop(members.insert(key.bare(), element)),
            (Expr::Map(members), _, None) => drop(members.remove(&key.bare())),
            (Expr::List(items), Step::Index(at), element) if *at + usize::from(!is_new) <= items.len() => {
                items.splice(*at..*at + usize::from(!is_new), element);
            }
            _ => return,
        }
        self.give(container, &whole);
    }

    /// A secret must not take the place of a value in a file that git keeps, so its variable moves to the private one.
    fn move_secret(&mut self, value: &Traced, wanted: &Expr) {
        let hops: Vec<&Hop> = value.hops().collect();
        if let [.., Hop::Variable { instance, name, is_sensitive: true, .. }, Hop::Entry(entry)] = hops[..]
            && instance.call.is_none()
            && !self.editor.is_private(&entry.scope.file)
        {
            self.offer(Tier::Definition, &entry.scope, |draft| {
                draft.assign_secret(instance, name, wanted)?;
                draft.remove(&entry.scope, &entry.span, entry.value.as_ref()?.syntax)
            });
        }
    }
}

/// Whether the code spells the value out, as opposed to computing it or reading it from elsewhere.
pub(crate) fn is_invertible(value: &Traced) -> bool {
    match &*value.source {
        Source::Computed(..) | Source::Data(..) | Source::Input(_) | Source::Length(_) => false,
        Source::Text(..) | Source::Encoded(..) | Source::Reference(..) => true,
        _ => !value.is_unknown(),
    }
}

/// The arguments, members and items on a value's way that are nothing but a reference, the outermost first.
fn whole_references(value: &Traced) -> Vec<Site> {
    let is_reference = |site: &Site| match &site.node.kind {
        Kind::Text(parts, _) => matches!(&parts[..], [Part::Hole(hole)] if !hole.names().is_empty()),
        _ => !site.node.names().is_empty(),
    };
    value.entries().filter_map(Entry::site).filter(is_reference).collect()
}
