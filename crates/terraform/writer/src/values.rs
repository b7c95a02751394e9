//! Reads a file of variables' values.

use hcl_edit::Span;

/// Each name, with its value as the file spells it. None if the text is not such a file.
pub fn values_in(text: &str) -> Option<Vec<(String, String)>> {
    let body = hcl_edit::parser::parse_body(text).ok()?;
    let entry = |structure: &hcl_edit::structure::Structure| {
        let attribute = structure.as_attribute()?;
        Some((attribute.key.as_str().to_owned(), text.get(attribute.value.span()?)?.to_owned()))
    };
    body.iter().map(entry).collect()
}
