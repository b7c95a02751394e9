//! Builds bodies and values from expressions. It owns their order, and which text is a heredoc.

use std::collections::BTreeMap;

use unclick_model::program::Program;
use unclick_model::{Body, Expr, Function, is_identifier};

use crate::hcl;
use crate::strings::{Part, heredoc};
use crate::tree::{Code, DYNAMIC, Entry, argument, block, comment};

/// A longer text without a final newline is worth a `chomp` around a heredoc.
const MAX_QUOTED_LINES: usize = 3;
/// Within a document, an object with no more members than this stays on one line where it fits.
const MAX_INLINE_MEMBERS: usize = 2;
const KEYWORDS: [&str; 6] = ["for", "if", "in", "null", "true", "false"];

pub(crate) struct Builder<'a> {
    pub program: &'a Program,
}

/// The blocks that a member stands for, dynamic ones among them, if it is not an argument.
fn nested_blocks(expr: &Expr) -> Option<Vec<&Expr>> {
    let is_block = |expr: &Expr| matches!(expr, Expr::Block(_) | Expr::Dynamic(_));
    match expr {
        Expr::List(items) | Expr::Set(items) if items.iter().any(is_block) => Some(items.iter().collect()),
        _ => is_block(expr).then(|| vec![expr]),
    }
}

pub(crate) fn key(name: &str) -> Code {
    if is_identifier(name) && !KEYWORDS.contains(&name) { Code::Bare(name.to_owned()) } else { Code::text(name) }
}

impl Builder<'_> {
    fn ordered<'b>(&self, body: &'b Body, first: &[String]) -> Vec<(&'b String, &'b Expr)> {
        let mut members: Vec<_> = body.iter().collect();
        members.sort_by_cached_key(|(name, _)| {
            first.iter().chain(&self.program.leading_keys).position(|key| key == *name).unwrap_or(usize::MAX)
        });
        members
    }

    /// The entries of a block: its opening blocks, short arguments, long ones, nested blocks, then tags.
    pub fn body(&self, body: &Body, first: &[String]) -> Vec<Entry> {
        self.commented_body(body, &BTreeMap::new(), first)
    }

    /// The arguments of a module call. A map of objects has a line for each, as in a `for_each`.
    pub fn arguments(&self, body: &Body, first: &[String]) -> Vec<Entry> {
        self.laid_out(body, &BTreeMap::new(), first, |builder, expr| {
            let is_of_objects = expr.members().is_some_and(|map| map.values().all(|item| item.members().is_some()));
            if is_of_objects { builder.instances(expr) } else { builder.with_heredocs(expr) }
        })
    }

    /// An argument with a comment stands apart, like a long one.
    pub fn commented_body(&self, body: &Body, comments: &BTreeMap<String, String>, first: &[String]) -> Vec<Entry> {
        self.laid_out(body, comments, first, Self::with_heredocs)
    }

    fn laid_out(
        &self,
        body: &Body,
        comments: &BTreeMap<String, String>,
        first: &[String],
        build: fn(&Self, &Expr) -> Code,
    ) -> Vec<Entry> {
        let [mut opening, mut short, mut long, mut nested, mut tags] = [const { Vec::new() }; 5];
        let dialect = &self.program.dialect;
        for (name, expr) in self.ordered(body, first) {
            let lines = comments.get(name).map(|text| comment(text)).unwrap_or_default();
            let mut above: Vec<Entry> = lines.into_iter().map(Entry::Comment).collect();
            if let Some(blocks) = nested_blocks(expr) {
                let group = if dialect.opening_blocks.contains(name) { &mut opening } else { &mut nested };
                for inner in blocks {
                    group.push(Entry::Gap);
                    group.append(&mut above);
                    group.push(self.nested_block(name, inner));
                }
                continue;
            }
            let code = build(self, expr);
            let is_long = hcl::value(&code, 0).contains('\n') || !above.is_empty();
            let group = if *name == dialect.tags {
                &mut tags
            } else if is_long {
                &mut long
            } else {
                &mut short
            };
            group.extend((*name == dialect.tags || is_long).then_some(Entry::Gap).into_iter().chain(above));
            group.push(argument(name, code));
        }
        opening.extend((!opening.is_empty()).then_some(Entry::Gap));
        [opening, short, long, nested, tags].into_iter().flatten().collect()
    }

    fn nested_block(&self, name: &str, expr: &Expr) -> Entry {
        if let Expr::Block(body) = expr {
            return block(name, &[], self.body(body, &[]));
        }
        let each = expr.children().take(1).map(|each| argument("for_each", self.value(each)));
        let content = expr.children().skip(1).map(|content| self.nested_block("content", content));
        block(DYNAMIC, &[name], each.chain([Entry::Gap]).chain(content))
    }

    /// The instances of a `for_each`, each on one line where it fits.
    pub fn instances(&self, expr: &Expr) -> Code {
        let Expr::Map(instances) = expr else { return self.value(expr) };
        Code::Object(instances.iter().map(|(name, value)| (key(name), self.compact(value))).collect())
    }

    /// Like `value`, but an object stays on one line where it fits.
    pub fn compact(&self, expr: &Expr) -> Code {
        let Expr::Map(members) = expr else { return self.value(expr) };
        Code::Compact(self.members(members, Self::value))
    }

    fn members(&self, members: &Body, build: fn(&Self, &Expr) -> Code) -> Vec<(Code, Code)> {
        self.ordered(members, &[]).into_iter().map(|(name, expr)| (key(name), build(self, expr))).collect()
    }

    fn call(&self, function: Function, arguments: &[Expr]) -> Code {
        let name = function.name();
        match (function, arguments) {
            (Function::If, [condition, yes, no]) => {
                Code::Conditional([condition, yes, no].map(|part| self.value(part)).into())
            }
            (Function::Pluck, [block, Expr::Text(attribute)]) => {
                Code::Expression(format!("{name}({})[*].{attribute}", self.spelt(block)))
            }
            (Function::ByKey, [block, Expr::Text(attribute)]) => {
                Code::Expression(format!("{{ for key, value in {} : key => value.{attribute} }}", self.spelt(block)))
            }
            (Function::Index, [map, key]) => Code::Expression(self.element(map, &self.spelt(key))),
            (Function::Pick, [map, keys]) => {
                Code::Expression(format!("[for key in {} : {}]", self.spelt(keys), self.element(map, "key")))
            }
            (Function::JsonEncode, [document]) => Code::Call(name.into(), vec![self.document(document)]),
            (Function::Element, [set, index, Expr::Text(attribute)]) => {
                Code::Expression(format!("{name}({})[{}].{attribute}", self.spelt(set), self.spelt(index)))
            }
            (Function::Object, _) => {
                let name = |name: &Expr| match name {
                    Expr::Text(name) => key(name),
                    Expr::Concat(_) => self.value(name),
                    computed => Code::Expression(format!("({})", self.spelt(computed))),
                };
                Code::Object(arguments.chunks_exact(2).map(|pair| (name(&pair[0]), self.value(&pair[1]))).collect())
            }
            (Function::Merge, _) => Code::Call(name.into(), arguments.iter().map(|map| self.compact(map)).collect()),
            _ => Code::Call(name.into(), arguments.iter().map(|argument| self.value(argument)).collect()),
        }
    }

    /// One element of a map. An instance's attribute is reached without building the map.
    fn element(&self, map: &Expr, key: &str) -> String {
        match map {
            Expr::Call(Function::ByKey, parts) if let [block, Expr::Text(attribute)] = parts.as_slice() => {
                format!("{}[{key}].{attribute}", self.spelt(block))
            }
            _ => format!("{}[{key}]", self.spelt(map)),
        }
    }

    /// A document such as a policy, with its small objects on one line.
    fn document(&self, expr: &Expr) -> Code {
        let inner = |builder: &Self, expr: &Expr| match builder.document(expr) {
            Code::Object(members) if members.len() <= MAX_INLINE_MEMBERS => Code::Compact(members),
            code => code,
        };
        match expr {
            Expr::List(items) | Expr::Set(items) => Code::List(items.iter().map(|item| inner(self, item)).collect()),
            Expr::Map(members) => Code::Object(self.members(members, inner)),
            _ => self.value(expr),
        }
    }

    /// The value of an argument that stands apart from its neighbours if it is long, and so may have heredocs.
    fn with_heredocs(&self, expr: &Expr) -> Code {
        let special = match expr {
            Expr::Call(function @ Function::Base64Encode, arguments) => {
                let text = arguments.first().and_then(|text| self.heredoc(text));
                text.map(|text| Code::Call(function.name().into(), vec![text]))
            }
            Expr::Map(members) => Some(Code::Object(self.members(members, Self::with_heredocs))),
            // No comma may follow a heredoc's marker, so only the last item can be one.
            Expr::List(items) => {
                let may_be_heredoc = |at: usize| matches!(items[at], Expr::Map(_)) || at + 1 == items.len();
                let build = |at| if may_be_heredoc(at) { Self::with_heredocs } else { Self::value };
                Some(Code::List((0..items.len()).map(|at| build(at)(self, &items[at])).collect()))
            }
            _ => self.heredoc(expr),
        };
        special.unwrap_or_else(|| self.value(expr))
    }

    fn heredoc(&self, text: &Expr) -> Option<Code> {
        let mut parts = self.parts(text)?;
        let lacks_newline = matches!(parts.last()?, Part::Text(last) if !last.is_empty() && !last.ends_with('\n'));
        parts.extend(lacks_newline.then(|| Part::Text("\n".into())));
        let (marker, lines) = heredoc(&parts).filter(|(_, lines)| !lacks_newline || lines.len() > MAX_QUOTED_LINES)?;
        let code = Code::Heredoc(parts, marker, lines);
        Some(if lacks_newline { Code::Call("chomp".into(), vec![code]) } else { code })
    }

    fn parts(&self, expr: &Expr) -> Option<Vec<Part>> {
        let part = |part: &Expr| match part {
            Expr::Text(text) => Part::Text(text.clone()),
            _ => Part::Hole(format!("${{{}}}", self.spelt(part))),
        };
        match expr {
            Expr::Text(_) => Some(vec![part(expr)]),
            Expr::Concat(parts) => Some(parts.iter().map(part).collect()),
            _ => None,
        }
    }

    /// An expression as HCL, to be a part of other code. A further line is indented, so it sets no heredoc's margin.
    pub fn spelt(&self, expr: &Expr) -> String {
        hcl::value(&self.value(expr), 1)
    }

    /// A value with no heredoc in it.
    pub fn value(&self, expr: &Expr) -> Code {
        match expr {
            // The graph has made variables of the stand-ins, and a dynamic block is no value.
            Expr::Null | Expr::Secret(_) | Expr::Unreadable(_) | Expr::Dynamic(_) => Code::Literal("null".into()),
            Expr::Bool(flag) => Code::Literal(flag.to_string()),
            Expr::Number(number) => Code::Literal(number.to_string()),
            Expr::Text(_) | Expr::Concat(_) => Code::Text(self.parts(expr).unwrap_or_default()),
            Expr::List(items) | Expr::Set(items) => Code::List(items.iter().map(|item| self.value(item)).collect()),
            Expr::Map(members) | Expr::Block(members) => Code::Object(self.members(members, Self::value)),
            Expr::Call(function, arguments) => self.call(*function, arguments),
            Expr::File(path) => Code::Text(vec![Part::Hole("${path.module}".into()), Part::Text(format!("/{path}"))]),
            Expr::Ref(target) => Code::Expression(target.to_string()),
        }
    }
}
