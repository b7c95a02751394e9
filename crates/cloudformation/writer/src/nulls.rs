//! A template may hold no null, and an event pattern or a state machine may need one. Such a document becomes text.

use unclick_model::{Body, Expr, Value};

use crate::Shape;

/// Returns the properties that have no form as text, and so lose their nulls.
pub(crate) fn write_as_text(body: &mut Body, shape: Shape) -> Vec<String> {
    let is_null = |expr: &Expr| *expr == Expr::Null;
    let mut lost = Vec::new();
    for (name, mut expr) in std::mem::take(body) {
        let inner = shape.property(&name).map(|(_, inner)| inner).filter(|_| expr.any(&is_null));
        let takes_text = |name: &String| shape.property(name).is_some_and(|(_, property)| property.takes("string"));
        let as_text = || [name.clone(), format!("{name}String")].into_iter().find(takes_text);
        match (&mut expr, inner) {
            (_, None) => {}
            (Expr::Map(_), Some(_)) if as_text().is_some() => {
                body.extend(as_text().map(|name| (name, encoded(&expr))));
                continue;
            }
            (Expr::Block(members), Some(inner)) => lost.extend(write_as_text(members, inner)),
            (Expr::List(items) | Expr::Set(items), Some(inner))
                if items.iter().all(|item| matches!(item, Expr::Block(_))) =>
            {
                for item in items {
                    if let (Expr::Block(members), Some(element)) = (item, inner.element()) {
                        lost.extend(write_as_text(members, element));
                    }
                }
            }
            (other, Some(_)) => {
                other.rewrite(&mut |node| match node {
                    Expr::Map(members) => members.retain(|_, member| !is_null(member)),
                    Expr::List(items) | Expr::Set(items) => items.retain(|item| !is_null(item)),
                    _ => {}
                });
                lost.push(name.clone());
            }
        }
        body.insert(name, expr);
    }
    lost
}

/// As JSON, with its references still in it.
fn encoded(expr: &Expr) -> Expr {
    let quoted = |text: &str| Value::from(text).json_encode();
    let enclosed = |open: &str, parts: Vec<Expr>, close: &str| {
        let separated =
            parts.into_iter().enumerate().flat_map(|(at, part)| [Expr::text(if at > 0 { ", " } else { "" }), part]);
        Expr::concat([Expr::text(open)].into_iter().chain(separated).chain([Expr::text(close)]))
    };
    match expr {
        Expr::Map(members) | Expr::Block(members) => {
            let member =
                |(key, value): (&String, &Expr)| Expr::concat([Expr::Text(quoted(key) + ": "), encoded(value)]);
            enclosed("{", members.iter().map(member).collect(), "}")
        }
        Expr::List(items) | Expr::Set(items) => enclosed("[", items.iter().map(encoded).collect(), "]"),
        Expr::Null | Expr::Bool(_) | Expr::Number(_) | Expr::Text(_) => {
            Expr::Text(expr.evaluate(&|_| Value::Unknown).json_encode())
        }
        other => {
            let parts = if let Expr::Concat(parts) = other { parts.clone() } else { vec![other.clone()] };
            let escaped = |part: Expr| match part.as_text().map(quoted) {
                Some(text) => Expr::text(&text[1..text.len() - 1]),
                None => part,
            };
            enclosed("\"", vec![Expr::concat(parts.into_iter().map(escaped))], "\"")
        }
    }
}
