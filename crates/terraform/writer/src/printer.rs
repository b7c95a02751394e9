//! Formats bodies and expressions. It owns indentation and alignment.

use std::collections::BTreeMap;

use unclick_model::program::Program;
use unclick_model::{Body, Expr, Function, Step, is_identifier};
use unicode_segmentation::UnicodeSegmentation;

use crate::strings::{Part, heredoc, one_line, quote, quoted};

/// A longer text without a final newline is worth a `chomp` around a heredoc.
const MAX_QUOTED_LINES: usize = 3;
/// A list that would be wider than this gets a line for each element.
const MAX_LIST_WIDTH: usize = 80;
const MAX_COMMENT_WIDTH: usize = 100;
const HEREDOC: &str = "<<-";
const KEYWORDS: [&str; 6] = ["for", "if", "in", "null", "true", "false"];

/// One entry of a body or an object.
pub(crate) enum Entry {
    /// A name and the code of its value, already indented if it has several lines.
    Argument(String, String),
    Comment(String),
    /// Finished code, already indented.
    Code(String),
    /// One blank line, unless there is nothing before or after it.
    Gap,
}

pub(crate) struct Printer<'a> {
    pub program: &'a Program,
}

pub(crate) fn indent(depth: usize) -> String {
    "  ".repeat(depth)
}

/// `header { entries }`, where the header stands at `depth`.
pub(crate) fn block(header: &str, entries: &[Entry], depth: usize) -> String {
    let (margin, inside) = (indent(depth), lines(entries, depth + 1));
    if inside.is_empty() {
        format!("{margin}{header} {{}}\n")
    } else {
        format!("{margin}{header} {{\n{inside}{margin}}}\n")
    }
}

/// The entries, with the `=` of neighbouring one-line arguments aligned.
pub(crate) fn lines(entries: &[Entry], depth: usize) -> String {
    let width = |entry: &Entry| match entry {
        Entry::Argument(name, code) if !code.contains('\n') => Some(name.graphemes(true).count()),
        _ => None,
    };
    let margin = indent(depth);
    let (mut out, mut gap) = (String::new(), false);
    for run in entries.chunk_by(|one, next| width(one).is_some() && width(next).is_some()) {
        let widest = run.iter().filter_map(width).max().unwrap_or_default();
        for entry in run {
            let text = match entry {
                Entry::Gap => {
                    gap = !out.is_empty();
                    continue;
                }
                Entry::Argument(name, code) => {
                    format!(
                        "{margin}{name}{} = {code}\n",
                        " ".repeat(width(entry).map_or(0, |name_width| widest - name_width))
                    )
                }
                Entry::Comment(text) => comment(text, depth),
                Entry::Code(code) => code.clone(),
            };
            out.extend([if std::mem::take(&mut gap) { "\n" } else { "" }, &text]);
        }
    }
    out
}

/// A long one gets a line for each sentence.
pub(crate) fn comment(text: &str, depth: usize) -> String {
    let text = one_line(text);
    let lines = if text.len() > MAX_COMMENT_WIDTH { text.split_inclusive(". ").collect() } else { vec![text.as_str()] };
    lines.into_iter().map(|line| [&indent(depth), "# ", line.trim_end(), "\n"].concat()).collect()
}

pub(crate) fn path(steps: &[Step]) -> String {
    let step = |step: &Step| match step {
        Step::Attribute(name) => format!(".{name}"),
        Step::Key(key) => format!("[{}]", quote(key)),
        Step::Index(index) => format!("[{index}]"),
    };
    steps.iter().map(step).collect()
}

/// The blocks that a member stands for, dynamic ones among them, if it is not an argument.
fn nested_blocks(expr: &Expr) -> Option<Vec<&Expr>> {
    let is_block = |expr: &Expr| matches!(expr, Expr::Block(_) | Expr::Dynamic(_));
    match expr {
        Expr::List(items) | Expr::Set(items) if items.iter().any(is_block) => Some(items.iter().collect()),
        _ => is_block(expr).then(|| vec![expr]),
    }
}

fn key(name: &str) -> String {
    if is_identifier(name) && !KEYWORDS.contains(&name) { name.to_owned() } else { quote(name) }
}

impl Printer<'_> {
    fn ordered<'b>(&self, body: &'b Body, first: &[String]) -> Vec<(&'b String, &'b Expr)> {
        let mut members: Vec<_> = body.iter().collect();
        members.sort_by_cached_key(|(name, _)| {
            first.iter().chain(&self.program.leading_keys).position(|key| key == *name).unwrap_or(usize::MAX)
        });
        members
    }

    /// The entries of a block at `depth`: its opening blocks, short arguments, long ones, nested blocks, then tags.
    pub fn body(&self, body: &Body, first: &[String], depth: usize) -> Vec<Entry> {
        self.commented_body(body, &BTreeMap::new(), first, depth)
    }

    /// An argument with a comment stands apart, like a long one.
    pub fn commented_body(
        &self,
        body: &Body,
        comments: &BTreeMap<String, String>,
        first: &[String],
        depth: usize,
    ) -> Vec<Entry> {
        let [mut opening, mut short, mut long, mut nested, mut tags] = [const { Vec::new() }; 5];
        let dialect = &self.program.dialect;
        for (name, expr) in self.ordered(body, first) {
            let mut comment = comments.get(name).map(|text| Entry::Comment(text.clone()));
            if let Some(blocks) = nested_blocks(expr) {
                let group = if dialect.opening_blocks.contains(name) { &mut opening } else { &mut nested };
                for inner in blocks {
                    let code = Entry::Code(self.nested_block(name, inner, depth));
                    group.extend([Some(Entry::Gap), comment.take(), Some(code)].into_iter().flatten());
                }
                continue;
            }
            let code = self.argument(expr, depth);
            let is_long = code.contains('\n') || comment.is_some();
            let group = if *name == dialect.tags {
                &mut tags
            } else if is_long {
                &mut long
            } else {
                &mut short
            };
            group.extend((*name == dialect.tags || is_long).then_some(Entry::Gap).into_iter().chain(comment));
            group.push(Entry::Argument(name.clone(), code));
        }
        opening.extend((!opening.is_empty()).then_some(Entry::Gap));
        [opening, short, long, nested, tags].into_iter().flatten().collect()
    }

    fn nested_block(&self, name: &str, expr: &Expr, depth: usize) -> String {
        match expr {
            Expr::Block(body) => block(name, &self.body(body, &[], depth + 1), depth),
            dynamic => {
                let each = dynamic
                    .children()
                    .take(1)
                    .map(|each| Entry::Argument("for_each".into(), self.expr(each, depth + 1)));
                let content = dynamic
                    .children()
                    .skip(1)
                    .map(|content| Entry::Code(self.nested_block("content", content, depth + 1)));
                block(
                    &format!("dynamic {}", quote(name)),
                    &each.chain([Entry::Gap]).chain(content).collect::<Vec<_>>(),
                    depth,
                )
            }
        }
    }

    /// The instances of a `for_each`, each on one line where it fits.
    pub fn instances(&self, expr: &Expr, depth: usize) -> String {
        let Expr::Map(instances) = expr else { return self.expr(expr, depth) };
        let entries: Vec<Entry> =
            instances.iter().map(|(name, value)| Entry::Argument(key(name), self.compact(value, depth + 1))).collect();
        format!("{{\n{}{}}}", lines(&entries, depth + 1), indent(depth))
    }

    /// Like `expr`, with a short object on one line.
    fn compact(&self, expr: &Expr, depth: usize) -> String {
        if let Expr::Map(members) = expr {
            let member = |(name, value): (&String, &Expr)| format!("{} = {}", key(name), self.expr(value, depth));
            let line = self.ordered(members, &[]).into_iter().map(member).collect::<Vec<_>>().join(", ");
            if (1..=MAX_LIST_WIDTH).contains(&line.len()) && !line.contains('\n') {
                return format!("{{ {line} }}");
            }
        }
        self.expr(expr, depth)
    }

    fn call(&self, function: Function, arguments: &[Expr], depth: usize) -> String {
        let code =
            |expr: &Expr| if function == Function::Merge { self.compact(expr, depth) } else { self.expr(expr, depth) };
        match (function, arguments) {
            (Function::If, [condition, yes, no]) => format!("{} ? {} : {}", code(condition), code(yes), code(no)),
            (Function::Pluck, [block, Expr::Text(attribute)]) => {
                format!("{}({})[*].{attribute}", function.name(), code(block))
            }
            (Function::Element, [set, index, Expr::Text(attribute)]) => {
                format!("{}({})[{}].{attribute}", function.name(), code(set), code(index))
            }
            (Function::Object, _) => {
                let member = |pair: &[Expr]| {
                    let name = match &pair[0] {
                        Expr::Text(name) => key(name),
                        Expr::Concat(_) => code(&pair[0]),
                        computed => format!("({})", code(computed)),
                    };
                    Entry::Argument(name, self.expr(&pair[1], depth + 1))
                };
                let members: Vec<Entry> = arguments.chunks_exact(2).map(member).collect();
                format!("{{\n{}{}}}", lines(&members, depth + 1), indent(depth))
            }
            _ => format!("{}({})", function.name(), arguments.iter().map(code).collect::<Vec<_>>().join(", ")),
        }
    }

    /// The value of an argument that stands apart from its neighbours if it is long, and so may have heredocs.
    fn argument(&self, expr: &Expr, depth: usize) -> String {
        let as_heredoc = |text: &Expr| {
            let mut parts = self.parts(text, depth)?;
            let lacks_newline = matches!(parts.last()?, Part::Text(last) if !last.is_empty() && !last.ends_with('\n'));
            parts.extend(lacks_newline.then_some(Part::Text("\n")));
            let (marker, lines) =
                heredoc(&parts).filter(|(_, lines)| !lacks_newline || lines.len() > MAX_QUOTED_LINES)?;
            let margin = indent(depth + 1);
            let line = |line: &String| [if line.trim().is_empty() { "" } else { &margin }, line, "\n"].concat();
            let code =
                format!("{HEREDOC}{marker}\n{}{}{marker}", lines.iter().map(line).collect::<String>(), indent(depth));
            Some(if lacks_newline { format!("chomp({code}\n{})", indent(depth)) } else { code })
        };
        let special = match expr {
            Expr::Call(function @ Function::Base64Encode, arguments) => {
                arguments.first().and_then(as_heredoc).map(|text| {
                    let end = if text.ends_with(')') { String::new() } else { format!("\n{}", indent(depth)) };
                    format!("{}({text}{end})", function.name())
                })
            }
            Expr::Map(members) => Some(self.object(members, depth, Self::argument)),
            // No comma may follow a heredoc's marker, so only the last item can be one.
            Expr::List(items) => {
                let may_be_heredoc = |at: usize| matches!(items[at], Expr::Map(_)) || at + 1 == items.len();
                let format = |at| if may_be_heredoc(at) { Self::argument } else { Self::expr };
                let codes: Vec<String> = (0..items.len()).map(|at| format(at)(self, &items[at], depth + 1)).collect();
                Some(list(&codes, depth))
            }
            _ => as_heredoc(expr),
        };
        special.unwrap_or_else(|| self.expr(expr, depth))
    }

    fn parts<'e>(&self, expr: &'e Expr, depth: usize) -> Option<Vec<Part<'e>>> {
        let part = |part: &'e Expr| part.as_text().map_or_else(|| Part::Code(self.expr(part, depth)), Part::Text);
        match expr {
            Expr::Text(_) => Some(vec![part(expr)]),
            Expr::Concat(parts) => Some(parts.iter().map(part).collect()),
            _ => None,
        }
    }

    /// An expression that starts on a line at `depth`.
    pub fn expr(&self, expr: &Expr, depth: usize) -> String {
        match expr {
            // The graph has made variables of the stand-ins, and a dynamic block is no value.
            Expr::Null | Expr::Secret(_) | Expr::Unreadable(_) | Expr::Dynamic(_) => "null".into(),
            Expr::Bool(flag) => flag.to_string(),
            Expr::Number(number) => number.to_string(),
            Expr::Text(_) | Expr::Concat(_) => quoted(&self.parts(expr, depth).unwrap_or_default()),
            Expr::List(items) | Expr::Set(items) => self.list(items, depth),
            Expr::Map(members) | Expr::Block(members) => self.object(members, depth, Self::expr),
            Expr::Call(function, arguments) => self.call(*function, arguments, depth),
            Expr::File(path) => quoted(&[Part::Code("path.module".into()), Part::Text(&format!("/{path}"))]),
            Expr::Ref(target) => target.to_string(),
        }
    }

    fn list(&self, items: &[Expr], depth: usize) -> String {
        let codes: Vec<String> = items.iter().map(|item| self.expr(item, depth + 1)).collect();
        list(&codes, depth)
    }

    fn object(&self, members: &Body, depth: usize, format: fn(&Self, &Expr, usize) -> String) -> String {
        let mut entries = Vec::new();
        for (name, expr) in self.ordered(members, &[]) {
            let code = format(self, expr, depth + 1);
            // `fmt` takes a heredoc for one line, and would align it with its neighbours.
            let opens_heredoc = code.split_once('\n').is_some_and(|(first, _)| first.contains(HEREDOC));
            entries.extend(opens_heredoc.then_some(Entry::Gap));
            entries.push(Entry::Argument(key(name), code));
            entries.extend(opens_heredoc.then_some(Entry::Gap));
        }
        if entries.is_empty() { "{}".into() } else { format!("{{\n{}{}}}", lines(&entries, depth + 1), indent(depth)) }
    }
}

/// A list of finished codes, which starts on a line at `depth`.
pub(crate) fn list(codes: &[String], depth: usize) -> String {
    let width: usize = codes.iter().map(|code| code.len() + 2).sum();
    if (width <= MAX_LIST_WIDTH || codes.len() == 1) && !codes.iter().any(|code| code.contains('\n')) {
        return format!("[{}]", codes.join(", "));
    }
    let margin = indent(depth + 1);
    let line = |code: &String| format!("{margin}{code}{}\n", if code.starts_with(HEREDOC) { "" } else { "," });
    format!("[\n{}{}]", codes.iter().map(line).collect::<String>(), indent(depth))
}
