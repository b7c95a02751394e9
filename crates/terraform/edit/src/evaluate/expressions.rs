//! Evaluates expressions.

use std::collections::BTreeMap;
use std::rc::Rc;

use hcl_edit::expr::{BinaryOperator, UnaryOperator};
use unclick_model::{Number, Step, Value};

use super::Evaluator;
use super::bodies::elements;
use crate::syntax::{For, Kind, Node, Part};
use crate::traced::{Entry, Hop, Piece, Round, Scope, Shape, Site, Source, Traced, fingerprint, has_unknown};

/// Of expressions within expressions, through all the locals and modules. It keeps the stack small.
const MAX_DEPTH: usize = 200;

/// An error that `try` would catch, with the collection and the key if it lacks one.
pub(super) struct Failure(pub Option<(Traced, Step)>);

pub(super) type Evaluated = Result<Traced, Failure>;

impl Evaluator<'_> {
    /// An error counts as unknown.
    pub(super) fn lenient(&self, scope: &Scope, node: &Rc<Node>) -> Traced {
        self.value(scope, node).unwrap_or_else(|_| Traced::unknown("error", Some(scope.site(node)), Vec::new()))
    }

    pub(super) fn value(&self, scope: &Scope, node: &Rc<Node>) -> Evaluated {
        if self.depth.get() > MAX_DEPTH {
            return Ok(Traced::unknown("deep", Some(scope.site(node)), Vec::new()));
        }
        self.depth.update(|depth| depth + 1);
        let value = self.by_kind(scope, node);
        self.depth.update(|depth| depth - 1);
        value
    }

    fn by_kind(&self, scope: &Scope, node: &Rc<Node>) -> Evaluated {
        let site = scope.site(node);
        match &node.kind {
            Kind::Literal(value) => Ok(Traced::new(Shape::Scalar(value.clone()), Source::Literal(site))),
            Kind::Text(parts, _) => self.text(site, parts),
            Kind::List(items) => {
                let items = items.iter().map(|item| self.entry(&site, item, item)).collect::<Result<Vec<_>, _>>()?;
                Ok(Traced::new(Shape::List(items.into()), Source::Literal(site)))
            }
            Kind::Object(members) => self.object(site, members),
            Kind::Name(_) => self.access(&site, node, &[]),
            Kind::Access(base, steps) => self.access(&site, base, steps),
            Kind::Call { name, arguments, expands_last } => self.call(site, name, arguments, *expands_last),
            Kind::If(parts) => self.choice(site, parts),
            Kind::Unary(operator, inner) => {
                let inner = self.value(scope, inner)?;
                let value = match operator {
                    UnaryOperator::Not => inner.flag().map(|flag| Value::Bool(!flag)),
                    UnaryOperator::Neg => {
                        number(&inner).and_then(|number| Number::from_f64(-number)).map(Value::Number)
                    }
                };
                Ok(computed(value, &format!("{operator:?}"), site, vec![inner]))
            }
            Kind::Binary(operator, [left, right]) => {
                let (left, right) = (self.lenient(scope, left), self.lenient(scope, right));
                Ok(computed(operate(*operator, &left, &right), &format!("{operator:?}"), site, vec![left, right]))
            }
            Kind::For(each) => self.each(site, each),
            Kind::Parentheses(inner) => self.value(scope, inner),
            Kind::Directives(inner) => {
                let inputs = inner.iter().map(|inner| self.lenient(scope, inner)).collect();
                Ok(Traced::unknown(&scope.file.text[node.span.clone()], Some(site), inputs))
            }
        }
    }

    /// The value of an item or a member, which starts with the node `first`.
    fn entry(&self, container: &Site, first: &Node, value: &Rc<Node>) -> Evaluated {
        let Site { scope, node } = container;
        let span = first.span.start..value.span.end;
        let entry = Entry { scope: scope.clone(), span, value: Some(value.clone()), container: Some(node.clone()) };
        Ok(self.value(scope, value)?.through(Hop::Entry(entry)))
    }

    fn object(&self, site: Site, members: &[[Rc<Node>; 2]]) -> Evaluated {
        let pair = |[key, value]: &[Rc<Node>; 2]| Ok([self.value(&site.scope, key)?, self.entry(&site, key, value)?]);
        let pairs = members.iter().map(pair).collect::<Result<Vec<_>, _>>()?;
        Ok(match pairs.iter().map(|[key, value]| Some((key.text()?, value.clone()))).collect() {
            Some(members) => Traced::new(Shape::Map(Rc::new(members)), Source::Literal(site)),
            None => Traced::unknown("object", Some(site), pairs.concat()),
        })
    }

    fn text(&self, site: Site, parts: &[Part]) -> Evaluated {
        if let [Part::Hole(only)] = parts {
            return self.value(&site.scope, only);
        }
        let piece = |part: &Part| match part {
            Part::Text(text) => Ok(Piece::Text(text.clone())),
            Part::Hole(hole) => Ok(Piece::Hole(Some(site.scope.site(hole)), self.value(&site.scope, hole)?)),
        };
        let pieces = parts.iter().map(piece).collect::<Result<_, _>>()?;
        Ok(self.with_document(joined_text(Some(site), pieces)))
    }

    fn choice(&self, site: Site, [condition, yes, no]: &[Rc<Node>; 3]) -> Evaluated {
        let (scope, test) = (&site.scope, self.value(&site.scope, condition)?);
        let Some(flag) = test.flag() else {
            let inputs = vec![test, self.lenient(scope, yes), self.lenient(scope, no)];
            return Ok(Traced::unknown("if", Some(site), inputs));
        };
        let (taken, other) = if flag { (yes, no) } else { (no, yes) };
        let (mut chosen, other) = (self.value(scope, taken)?, self.value(scope, other).ok());
        if other.as_ref().and_then(elements).is_some_and(|elements| elements.is_empty()) {
            chosen = with_elements(chosen, |element| element.through(Hop::Guard(test.clone())));
        }
        // As in `var.size != null ? var.size : 10`.
        if let (Kind::Binary(..), Source::Computed(_, compared)) = (&condition.kind, &*test.source)
            && compared.iter().all(Traced::is_null)
            && let Some(unset) = other.as_ref().filter(|other| other.is_null())
        {
            chosen = chosen.through(Hop::Fallback(unset.clone()));
        }
        Ok(chosen.through(Hop::Choice { condition: test, other }))
    }

    fn each(&self, site: Site, each: &For) -> Evaluated {
        let collection = self.value(&site.scope, &each.collection)?;
        let known = elements(&collection);
        let mut is_known = known.is_some();
        let rounds = known.unwrap_or_else(|| vec![(collection.clone(), collection.clone())]);
        let (mut kept, mut inputs) = (Vec::new(), Vec::new());
        for (key, element) in &rounds {
            let (key, element) =
                (each.key_name.clone().map(|name| (name, key.clone())), (each.value_name.clone(), element.clone()));
            let round = Round {
                names: key.iter().chain([&element]).cloned().collect(),
                key: key.or_else(|| element.1.scalar().map(|_| element.clone())),
                element: Some(element.clone()),
                count: rounds.len(),
                outer: site.scope.round.clone(),
            };
            let scope = Scope { round: Some(round.into()), ..site.scope.clone() };
            let test = each.condition.as_ref().map(|condition| self.value(&scope, condition)).transpose()?;
            if test.as_ref().is_some_and(|test| test.flag() == Some(false)) {
                continue;
            }
            let key = each.key.as_ref().map(|key| self.value(&scope, key)).transpose()?;
            is_known &= test.iter().chain(&key).all(|needed| needed.text().is_some());
            let mut value = self.value(&scope, &each.value)?.through(Hop::MadeFor(element.1));
            if let Some(test) = &test {
                value = value.through(Hop::Guard(test.clone()));
            }
            kept.push((key.as_ref().and_then(Traced::text).unwrap_or_default(), value.clone()));
            inputs.extend(test.into_iter().chain(key).chain([value]));
        }
        let shape = match &each.key {
            _ if !is_known => return Ok(Traced::unknown("for", Some(site), [vec![collection], inputs].concat())),
            None => Shape::List(Rc::new(kept.into_iter().map(|(_, value)| value).collect())),
            Some(_) if !each.groups => Shape::Map(Rc::new(kept.into_iter().collect())),
            Some(_) => {
                let mut groups: BTreeMap<String, Vec<Traced>> = BTreeMap::new();
                kept.into_iter().for_each(|(key, value)| groups.entry(key).or_default().push(value));
                let group =
                    |(key, items): (String, Vec<_>)| (key, Traced::new(Shape::List(items.into()), Source::Mapped));
                Shape::Map(Rc::new(groups.into_iter().map(group).collect()))
            }
        };
        Ok(Traced::new(shape, Source::Mapped))
    }
}

pub(super) fn joined_text(site: Option<Site>, pieces: Vec<Piece>) -> Traced {
    let value = |piece: &Piece| match piece {
        Piece::Text(text) => Traced::constant(&text.as_str().into()),
        Piece::Hole(_, hole) => hole.clone(),
    };
    let values: Vec<Traced> = pieces.iter().map(value).collect();
    let text = values.iter().map(Traced::text).collect::<Option<String>>();
    let shape =
        text.map_or_else(|| Shape::Unknown(fingerprint("text", &values)), |text| Shape::Scalar(Value::String(text)));
    Traced::new(shape, Source::Text(site, pieces))
}

pub(super) fn with_elements(collection: Traced, change: impl Fn(Traced) -> Traced) -> Traced {
    let items = |items: &[Traced]| Rc::new(items.iter().cloned().map(&change).collect());
    let shape = match &collection.shape {
        Shape::List(old) => Shape::List(items(old)),
        Shape::Set(old) => Shape::Set(items(old)),
        Shape::Map(old) => {
            Shape::Map(Rc::new(old.iter().map(|(key, item)| (key.clone(), change(item.clone()))).collect()))
        }
        _ => return collection,
    };
    collection.reshaped(shape)
}

/// The result of an operation that cannot be undone. Without a value, it is unknown.
pub(super) fn computed(value: Option<Value>, what: &str, site: Site, inputs: Vec<Traced>) -> Traced {
    let Some(value) = value else { return Traced::unknown(what, Some(site), inputs) };
    let shape = Traced::of_value(&value, &|_| Source::Computed(Some(site.clone()), Vec::new()), &[]).shape;
    Traced::new(shape, Source::Computed(Some(site), inputs))
}

pub(super) fn number(value: &Traced) -> Option<f64> {
    value.text()?.parse().ok()
}

fn operate(operator: BinaryOperator, left: &Traced, right: &Traced) -> Option<Value> {
    use BinaryOperator::{And, Div, Eq, Greater, GreaterEq, Less, LessEq, Minus, Mod, Mul, NotEq, Or, Plus};
    if let Eq | NotEq = operator {
        let (left, right) = (left.plain(), right.plain());
        return (!has_unknown(&left) && !has_unknown(&right)).then(|| Value::Bool((left == right) == (operator == Eq)));
    }
    if let And | Or = operator {
        let (deciding, flags) = (operator == Or, [left.flag(), right.flag()]);
        return if flags.contains(&Some(deciding)) { Some(deciding) } else { flags[0].and(flags[1]) }.map(Value::Bool);
    }
    let (left, right) = (number(left)?, number(right)?);
    let result = match operator {
        Less => return Some(Value::Bool(left < right)),
        LessEq => return Some(Value::Bool(left <= right)),
        Greater => return Some(Value::Bool(left > right)),
        GreaterEq => return Some(Value::Bool(left >= right)),
        Plus => left + right,
        Minus => left - right,
        Mul => left * right,
        Div => left / right,
        Mod | Eq | NotEq | And | Or => left % right,
    };
    Number::from_f64(result).map(Value::Number)
}
