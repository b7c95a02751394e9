//! Walks a reply and its schema together, and keeps account of what finds no place.

use std::collections::BTreeSet;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde_json::{Map, Value as Json, json};
use unclick_model::{Body, Expr, Function, Number, Pattern, Value};

use super::{ProjectionRules, is_at, is_blank, is_named};
use crate::{Schema, Shape};

pub(super) struct Conformer<'a> {
    pub schema: Schema,
    pub shaping: &'a ProjectionRules,
    pub path: Vec<String>,
    pub unplaced: BTreeSet<String>,
}

impl Conformer<'_> {
    pub fn structure(&mut self, members: Map<String, Json>, shape: Shape) -> Body {
        let (mut body, required) = (Body::new(), shape.required());
        for (name, member) in members {
            let property = shape.property(&name);
            self.path.push(property.map_or(name, |(name, _)| name.to_owned()));
            match property {
                _ if self.is_left_out(&member) || self.schema.is_read_only(&self.path) => {}
                Some((name, inner)) => {
                    // An empty `Value` is what its name is set to.
                    let is_needed = required.contains(&name) || name == "Value" || self.is_in(&self.shaping.keep);
                    body.extend(self.property(member, inner, is_needed).map(|expr| (name.to_owned(), expr)));
                }
                None => self.lose(&member),
            }
            self.path.pop();
        }
        for pattern in &self.shaping.unreadable {
            if let Some((name, parent)) = pattern.names().split_last()
                && parent.iter().map(String::as_str).eq(self.path.iter().map(String::as_str))
            {
                // A required property cannot fall back on `AWS::NoValue`.
                let hole =
                    Expr::Unreadable(if required.contains(&&**name) { Expr::text("") } else { Expr::Null }.into());
                let is_list = shape.property(name).is_some_and(|(_, inner)| inner.element().is_some());
                body.insert(name.clone(), if is_list { Expr::List(vec![hole]) } else { hole });
            }
        }
        body
    }

    fn property(&mut self, json: Json, shape: Shape, is_needed: bool) -> Option<Expr> {
        let expr = self.value(json, shape)?;
        let plain = expr.evaluate(&|_| Value::Unknown).to_json();
        let is_default =
            || !self.shaping.keeps_defaults && shape.default().is_some_and(|default| holds(&plain, default));
        (!self.is_left_out(&plain) && (is_needed || !(is_blank(&expr) || is_default()))).then_some(expr)
    }

    fn value(&mut self, json: Json, shape: Shape) -> Option<Expr> {
        let members = shape.members();
        match (json, shape.element()) {
            (Json::Null, _) => None,
            (json, Some(element)) => Some(self.list(json, element, shape.is_unordered())),
            (Json::String(text), _) if shape.takes("object") => match serde_json::from_str(&text) {
                Ok(document @ Json::Object(_)) => self.value(document, shape),
                _ if members.len() == 1 && !shape.takes("string") => self.value(json!({members[0].0: text}), shape),
                _ => self.scalar(text, shape),
            },
            (Json::Object(inner), _) if !members.is_empty() => Some(Expr::Block(self.structure(inner, shape))),
            (json @ Json::Object(_), _) if shape.takes("object") => Some(self.document(json.into())),
            (json, _) if members.len() == 1 => self.value(json!({members[0].0: json}), shape),
            (Json::Object(inner), _) => self.only_member(inner, shape),
            (Json::Array(mut items), _) if items.len() < 2 => self.value(items.pop()?, shape),
            (json @ Json::Array(_), _) => {
                self.lose(&json);
                None
            }
            (Json::String(text), _) => self.scalar(text, shape),
            (json, _) => Some(Expr::from(&Value::from(json))),
        }
    }

    fn list(&mut self, json: Json, element: Shape, is_unordered: bool) -> Expr {
        let items = match json {
            Json::Array(items) => items,
            // CloudFront wraps each list with its length.
            Json::Object(mut wrapper) if wrapper.contains_key("Quantity") => {
                let items = wrapper.remove("Items");
                self.lose(&Json::Object(wrapper));
                return self.list(items.unwrap_or(json!([])), element, is_unordered);
            }
            only => vec![only],
        };
        let pairs = &self.shaping.pairs;
        let drops_pairs = !pairs.is_empty() && !self.shaping.keeps_defaults;
        let is_unset = |item: &Json| {
            let key = ["Key", "name"].iter().find_map(|key| item[key].as_str()).filter(|_| drops_pairs);
            let value = ["Value", "value"].iter().find_map(|value| item.get(value)).unwrap_or(&Json::Null);
            key.is_some_and(|key| is_nothing(value) || pairs.get(key).is_some_and(|default| holds(value, default)))
        };
        let items = items.into_iter().filter(|item| !is_unset(item)).filter_map(|item| self.value(item, element));
        let items = items.filter(|item| item.as_text().is_some() || !is_blank(item)).collect();
        let is_ordered = self.is_named_in(&self.shaping.ordered);
        if !is_ordered && (is_unordered || self.is_unordered()) { Expr::Set(items) } else { Expr::List(items) }
    }

    /// APIs wrap a lone value in a structure, as `{InstanceId: ..}`, where a template gives it bare.
    fn only_member(&mut self, members: Map<String, Json>, shape: Shape) -> Option<Expr> {
        let mut kept: Vec<Json> = Vec::new();
        for (name, member) in members {
            self.path.push(name);
            kept.extend((!is_nothing(&member) && !self.is_left_out(&member)).then_some(member));
            self.path.pop();
        }
        self.value(Json::Array(kept), shape)
    }

    fn scalar(&mut self, text: String, shape: Shape) -> Option<Expr> {
        let decoded = || BASE64.decode(&text).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        if self.is_in(&self.shaping.decoded) {
            let plain = decoded();
            self.unplaced.extend(plain.is_none().then(|| self.path.join(".")));
            return plain.map(Expr::Text);
        }
        if self.is_in(&self.shaping.base64)
            && let Some(script) = decoded()
            && !script.is_empty()
            && !script.contains('\0')
        {
            return Some(Expr::call(Function::Base64Encode, Expr::Text(script)));
        }
        if shape.takes("string") {
            return Some(Expr::Text(text));
        }
        match text.to_lowercase().as_str() {
            "" => None,
            "true" | "enabled" if shape.takes("boolean") => Some(Expr::Bool(true)),
            "false" | "disabled" if shape.takes("boolean") => Some(Expr::Bool(false)),
            _ => Some(Number::parse(&text).map_or(Expr::Text(text), Expr::Number)),
        }
    }

    /// What the schema leaves open, such as a policy, is written as it is.
    fn document(&mut self, value: Value) -> Expr {
        match value {
            Value::Map(members) => {
                let member = |(name, member): (String, Value)| {
                    self.path.push(name.clone());
                    let expr = self.document(member);
                    self.path.pop();
                    (name, expr)
                };
                Expr::Map(members.into_iter().map(member).collect())
            }
            Value::List(items) => {
                let items = items.into_iter().map(|item| self.document(item)).collect();
                if self.is_unordered() { Expr::Set(items) } else { Expr::List(items) }
            }
            scalar => Expr::from(&scalar),
        }
    }

    fn lose(&mut self, json: &Json) {
        if self.is_setting(json) {
            self.unplaced.insert(self.path.join("."));
        }
    }

    fn is_setting(&mut self, json: &Json) -> bool {
        let shaping = self.shaping;
        let name = self.path.last().map_or("", String::as_str);
        // Where a query picks members out of a structure, the others still count.
        let is_used_whole = shaping.used.contains(name) && !has_member_in(json, &shaping.used);
        if is_used_whole || self.is_left_out(json) || shaping.irrelevant.iter().any(|glob| is_named(glob, name)) {
            return false;
        }
        match json {
            Json::Array(items) => items.iter().any(|item| self.is_setting(item)),
            Json::Object(members) => members.iter().any(|(name, member)| {
                self.path.push(name.clone());
                let is_setting = self.is_setting(member);
                self.path.pop();
                is_setting
            }),
            Json::String(text) => !text.is_empty() && !shaping.own_values.contains(text) && !is_timestamp(text),
            other => !other.is_null(),
        }
    }

    fn is_left_out(&self, json: &Json) -> bool {
        let ProjectionRules { ignore, off, defaults, .. } = self.shaping;
        let is_off = || [json!(false), json!(0)].iter().any(|zero| holds(json, zero));
        let is_default =
            || defaults.iter().any(|(pattern, default)| is_at(pattern, &self.path) && holds(json, default));
        self.is_in(ignore) || !self.shaping.keeps_defaults && (self.is_in(off) && is_off() || is_default())
    }

    fn is_in(&self, patterns: &[Pattern]) -> bool {
        patterns.iter().any(|pattern| is_at(pattern, &self.path))
    }

    fn is_unordered(&self) -> bool {
        self.is_named_in(&self.shaping.unordered)
    }

    fn is_named_in(&self, globs: &[String]) -> bool {
        self.path.last().is_some_and(|name| globs.iter().any(|glob| is_named(glob, name)))
    }
}

/// Whether `json` is the default. A structure may have more members than that.
fn holds(json: &Json, default: &Json) -> bool {
    let as_text = |json: &Json| json.as_str().map_or_else(|| Value::from(json.clone()).json_encode(), str::to_owned);
    match (json, default) {
        (Json::Object(members), Json::Object(wanted)) => wanted.iter().all(|(name, default)| {
            members.iter().any(|(key, member)| key.eq_ignore_ascii_case(name) && as_text(member) == as_text(default))
        }),
        _ => as_text(json) == as_text(default),
    }
}

fn has_member_in(json: &Json, names: &BTreeSet<String>) -> bool {
    match json {
        Json::Array(items) => items.iter().any(|item| has_member_in(item, names)),
        Json::Object(members) => members.keys().any(|name| names.contains(name)),
        _ => false,
    }
}

fn is_nothing(json: &Json) -> bool {
    json.is_null() || *json == ""
}

/// Such as `2026-01-31T09:00:00Z`. It tells when something happened.
fn is_timestamp(text: &str) -> bool {
    let form = text.chars().take(19).map(|c| if c.is_ascii_digit() { '0' } else { c });
    form.eq("0000-00-00T00:00:00".chars())
}
