//! Takes the heredocs out before parsing. hcl-edit would end one at a line that only starts with its marker, and would
//! count blank lines in its indentation; Terraform does neither.

use hcl_edit::template::Element;
use unclick_model::is_identifier;

use super::values::Source;
use crate::strings::{Part, quoted};

pub(super) fn as_quoted_strings(hcl: &str) -> Result<String, String> {
    let mut out = String::with_capacity(hcl.len());
    let mut lines = hcl.split_inclusive('\n');
    while let Some(line) = lines.next() {
        let opening = line.trim_end().rsplit_once("<<-");
        match opening.filter(|(before, marker)| is_identifier(marker) && !before.trim_start().starts_with('#')) {
            Some((before, marker)) => {
                let body: Vec<&str> = lines.by_ref().take_while(|line| line.trim() != marker).collect();
                out.extend([before, &requoted(&flush(&body))?, "\n"]);
            }
            None => out.push_str(line),
        }
    }
    Ok(out)
}

fn flush(lines: &[&str]) -> String {
    let is_blank = |line: &str| line.trim().is_empty();
    let indents =
        lines.iter().filter(|line| !is_blank(line)).map(|line| line.len() - line.trim_start_matches(' ').len());
    let margin = indents.min().unwrap_or_default();
    lines.iter().map(|line| if is_blank(line) { line } else { &line[margin..] }).collect()
}

fn requoted(body: &str) -> Result<String, String> {
    let template = hcl_edit::parser::parse_template(body).map_err(|error| error.message().to_owned())?;
    let parts = template.iter().map(|element| match element {
        Element::Literal(text) => Ok(Part::Text(text)),
        Element::Interpolation(hole) => Ok(Part::Code(Source(body).of(&hole.expr).to_owned())),
        Element::Directive(_) => Err("a heredoc has a directive".to_owned()),
    });
    Ok(quoted(&parts.collect::<Result<Vec<_>, _>>()?))
}
