//! What counts as a setting: whatever either configuration writes. The side that leaves it out has it in its state.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use unclick_model::{Block, Body, Expr, Function};

use crate::tree::{Members, Node, Reader};

/// How one argument or kind of nested block is written, on any side and in any of the blocks around it.
#[derive(Default)]
pub(crate) struct SettingsShape {
    /// None for an argument.
    members: Option<BTreeMap<String, SettingsShape>>,
    is_set: bool,
    is_base64: bool,
}

impl SettingsShape {
    /// Collects every argument and nested block that any of the configurations writes.
    pub fn of<'a>(configs: impl IntoIterator<Item = &'a Body>) -> Self {
        let mut outline = Self::default();
        configs.into_iter().for_each(|config| outline.add(config));
        outline
    }

    fn add(&mut self, body: &Body) {
        let members = self.members.get_or_insert_default();
        for (name, expr) in body {
            let member = members.entry(name.clone()).or_default();
            member.is_set |= matches!(expr, Expr::Set(_));
            member.is_base64 |= matches!(expr, Expr::Call(Function::Base64Encode, _));
            expr.blocks().into_iter().flatten().for_each(|block| member.add(block));
        }
    }

    /// Drops what the schema lacks, and returns its dotted paths.
    pub fn limit_to(&mut self, schema: &Block) -> Vec<String> {
        let mut dropped = Vec::new();
        self.members.get_or_insert_default().retain(|name, member| {
            let nested = schema.blocks.get(name);
            if let Some(nested) = nested.filter(|_| member.members.is_some()) {
                dropped.extend(member.limit_to(&nested.block).iter().map(|path| format!("{name}.{path}")));
            }
            let is_known = nested.is_some() || schema.attributes.contains_key(name);
            dropped.extend((!is_known).then(|| name.clone()));
            is_known
        });
        dropped
    }

    /// One side's settings in one block.
    pub fn settings(&self, config: Option<&Body>, state: Option<&Body>, reader: &Reader) -> Members {
        let setting = |(name, member): (&String, &Self)| {
            let [written, live] = [config, state].map(|body| body.and_then(|body| body.get(name)));
            member.value(written, live, reader).filter(|node| !node.is_blank()).map(|node| (name.clone(), node))
        };
        self.members.iter().flatten().filter_map(setting).collect()
    }

    fn value(&self, written: Option<&Expr>, live: Option<&Expr>, reader: &Reader) -> Option<Node> {
        let expr = written.or(live)?;
        let node = match (expr, bodies(expr).filter(|_| self.members.is_some())) {
            (Expr::Map(members), None) if members.is_empty() => return None,
            (Expr::Text(text), _) if self.is_base64 => {
                let decoded = BASE64.decode(text).ok().and_then(|bytes| String::from_utf8(bytes).ok());
                reader.node(&Expr::Text(decoded.unwrap_or_else(|| text.clone())))
            }
            (_, None) => reader.node(expr),
            (_, Some(nested)) => {
                let written = if written.is_some() { nested } else { Vec::new() };
                let pairs = pair(&written, live.and_then(bodies).unwrap_or_default());
                let mut blocks = pairs.into_iter().map(|[config, state]| self.settings(config, state, reader));
                match expr {
                    Expr::Block(_) | Expr::Map(_) => Node::Object(blocks.next()?),
                    _ => Node::List(blocks.map(Node::Object).collect()),
                }
            }
        };
        Some(match node {
            Node::List(items) if self.is_set => Node::set(items),
            other => other,
        })
    }
}

/// The objects that a value is or lists. A state has maps where a configuration has blocks.
pub(crate) fn bodies(expr: &Expr) -> Option<Vec<&Body>> {
    let items = match expr {
        Expr::List(items) | Expr::Set(items) => items.as_slice(),
        single => std::slice::from_ref(single),
    };
    items.iter().map(Expr::members).collect()
}

/// Each written block with its state. They come in the same order, but a block of defaults may be unwritten.
fn pair<'a>(written: &[&'a Body], live: Vec<&'a Body>) -> Vec<[Option<&'a Body>; 2]> {
    if written.len() >= live.len() {
        let states = live.into_iter().map(Some).chain(std::iter::repeat(None));
        return written.iter().zip(states).map(|(config, state)| [Some(*config), state]).collect();
    }
    let mut waiting = written.iter().copied().peekable();
    let pairs = live.into_iter().map(|state| [waiting.next_if(|config| agrees(config, state)), Some(state)]).collect();
    if waiting.peek().is_none() { pairs } else { pair(written, Vec::new()) }
}

/// Whether the plain values in a block are those of this state.
fn agrees(config: &Body, state: &Body) -> bool {
    let is_plain = |expr: &Expr| matches!(expr, Expr::Text(_) | Expr::Number(_) | Expr::Bool(_));
    config.iter().all(|(name, expr)| !is_plain(expr) || state.get(name) == Some(expr))
}
