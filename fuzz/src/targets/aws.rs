//! What AWS sends, and the catalogue's queries over it.

use unclick_aws_api::fuzzing::read_pages;
use unclick_catalog::query::{Query, Template, from_json, to_json};

use crate::input::{parts, texts};

/// The parts: `SERVICE OPERATION STATUS` with a header on each further line, and the bodies of two pages.
pub fn reply(bytes: &[u8]) {
    let [head, first, second] = parts(bytes);
    let head = String::from_utf8_lossy(head);
    let mut lines = head.lines();
    let words: Vec<&str> = lines.next().unwrap_or_default().split(' ').collect();
    let [service, operation, status] = words[..] else { return };
    let headers: Vec<_> = lines.filter_map(|line| line.split_once(": ")).collect();
    let read = |bodies: &[&[u8]]| read_pages(service, operation, status, &headers, bodies);
    let outcome = read(&[first, second]);

    // XML reads every kind of line break as one.
    if let (Some(Ok(output)), Ok(text)) = (outcome, str::from_utf8(first))
        && text.starts_with("<?xml")
        && !text.contains('\r')
        && output.as_object().is_some_and(|members| members.values().all(|member| !member.is_string()))
    {
        assert_eq!(read(&[text.replace('\n', "\r\n").as_bytes(), second]).unwrap().unwrap(), output);
    }
}

/// The parts: a query or a template, and the JSON that it is applied to.
pub fn query(bytes: &[u8]) {
    let Some([source, subject]) = texts(bytes).filter(|[source, _]| is_within_limits(source)) else { return };
    let Ok(subject) = serde_json::from_str(subject) else { return };
    let _ = fill(source, &subject);
    if let Ok(found) = find(source, &subject)
        && !source.contains(['{', '}'])
    {
        assert_eq!(fill(&format!("{{{source}}}"), &subject), Ok(found));
    }
}

/// Queries come only from the built-in catalogue. `jmespath` limits neither their nesting nor the step of a slice.
fn is_within_limits(query: &str) -> bool {
    query.len() <= 200 && query.split(|character: char| !character.is_ascii_digit()).all(|digits| digits.len() < 10)
}

fn find(query: &str, subject: &serde_json::Value) -> Result<serde_json::Value, String> {
    Ok(to_json(&Query::try_from(query.to_owned())?.find(&from_json(subject.clone()))?))
}

fn fill(template: &str, subject: &serde_json::Value) -> Result<serde_json::Value, String> {
    Template::try_from(serde_json::Value::from(template))?.fill(&from_json(subject.clone()))
}
