//! What a file holds, in neither syntax yet.

use crate::strings::{Part, one_line};

pub(crate) const DYNAMIC: &str = "dynamic";
const MAX_COMMENT_WIDTH: usize = 100;

/// One entry of a file or a block.
pub(crate) enum Entry {
    Argument(String, Code),
    Block(Block),
    /// One line. Directly above a block, it belongs to that block.
    Comment(String),
    /// One blank line, unless there is nothing before or after it.
    Gap,
}

pub(crate) struct Block {
    pub kind: String,
    pub labels: Vec<String>,
    pub entries: Vec<Entry>,
}

/// The value of an argument.
pub(crate) enum Code {
    /// Null, a boolean or a number, which both syntaxes spell alike.
    Literal(String),
    /// Finished HCL, such as a reference.
    Expression(String),
    /// An address or a key, which Terraform does not evaluate.
    Bare(String),
    Type(String),
    /// A value whose strings Terraform does not read as templates.
    Constant(Box<Code>),
    Text(Vec<Part>),
    /// Its text, and the marker and lines that spell it.
    Heredoc(Vec<Part>, String, Vec<String>),
    List(Vec<Code>),
    /// One line among the elements of a list.
    Comment(String),
    Object(Vec<(Code, Code)>),
    /// An object that stays on one line in HCL where it fits.
    Compact(Vec<(Code, Code)>),
    Call(String, Vec<Code>),
    /// `a ? b : c`
    Conditional(Box<[Code; 3]>),
}

impl Block {
    /// Its kind, or for a dynamic block the kind that it makes.
    pub fn name(&self) -> &str {
        self.labels.first().filter(|_| self.kind == DYNAMIC).unwrap_or(&self.kind)
    }
}

impl Code {
    /// Makes a string with no interpolation.
    pub fn text(text: &str) -> Self {
        Self::Text(vec![Part::Text(text.to_owned())])
    }

    /// The comments among the elements of a list.
    pub fn comments(&self) -> impl Iterator<Item = &str> {
        let items = if let Self::List(items) = self { items.as_slice() } else { &[] };
        items.iter().filter_map(|item| if let Self::Comment(line) = item { Some(line.as_str()) } else { None })
    }

    /// Marks it as standing where Terraform reads no template.
    pub fn constant(self) -> Self {
        Self::Constant(self.into())
    }
}

pub(crate) fn argument(name: &str, code: Code) -> Entry {
    Entry::Argument(name.to_owned(), code)
}

pub(crate) fn block(kind: &str, labels: &[&str], entries: impl IntoIterator<Item = Entry>) -> Entry {
    let labels = labels.iter().map(|&label| label.to_owned()).collect();
    Entry::Block(Block { kind: kind.to_owned(), labels, entries: entries.into_iter().collect() })
}

/// The lines of a comment. A long one gets a line for each sentence.
pub(crate) fn comment(text: &str) -> Vec<String> {
    let text = one_line(text);
    let lines = if text.len() > MAX_COMMENT_WIDTH { text.split_inclusive(". ").collect() } else { vec![text.as_str()] };
    lines.into_iter().map(|line| line.trim_end().to_owned()).collect()
}
