//! Diagnostics and attribute paths, from the wire's form to the model's.

use unclick_model::{Block, Diagnostic, Severity, Step, Type};

use crate::error::Error;
use crate::wire;

/// Sorted and without repeats, because providers give them in a different order on each run.
pub fn read(diagnostics: Vec<wire::Diagnostic>, block: &Block) -> Vec<Diagnostic> {
    if diagnostics.is_empty() {
        return Vec::new();
    }
    let ty = block.ty();
    let convert = |diagnostic: wire::Diagnostic| Diagnostic {
        severity: if diagnostic.severity == wire::SEVERITY_WARNING { Severity::Warning } else { Severity::Error },
        path: path(diagnostic.path.unwrap_or_default(), &ty),
        summary: diagnostic.summary,
        detail: diagnostic.detail,
    };
    let mut diagnostics: Vec<_> = diagnostics.into_iter().map(convert).collect();
    diagnostics.sort();
    diagnostics.dedup();
    diagnostics
}

/// The warnings, provided that there is no error.
pub fn check(diagnostics: Vec<wire::Diagnostic>, block: &Block) -> Result<Vec<Diagnostic>, Error> {
    let (errors, warnings): (Vec<_>, Vec<_>) = read(diagnostics, block).into_iter().partition(Diagnostic::is_error);
    if errors.is_empty() { Ok(warnings) } else { Err(Error::Diagnostics(errors)) }
}

/// A path into a value of type `root`. It ends at the first set: the provider's order of elements is not ours.
pub fn path(path: wire::Path, root: &Type) -> Vec<Step> {
    let mut steps = Vec::new();
    let mut ty = root;
    for step in path.steps.into_iter().map_while(step) {
        ty = match (ty, &step) {
            (Type::Set(_), _) => break,
            (Type::List(element), Step::Index(_)) | (Type::Map(element), Step::Key(_)) => element,
            (Type::Object(members), Step::Attribute(name)) => members.get(name).unwrap_or(&Type::Dynamic),
            (Type::Tuple(elements), Step::Index(index)) => elements.get(*index).unwrap_or(&Type::Dynamic),
            _ => &Type::Dynamic,
        };
        steps.push(step);
    }
    steps
}

fn step(step: wire::Step) -> Option<Step> {
    let index = step.index.and_then(|index| usize::try_from(index).ok());
    step.attribute.map(Step::Attribute).or(step.key.map(Step::Key)).or(index.map(Step::Index))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn name(name: &str) -> wire::Step {
        wire::Step { attribute: Some(name.into()), ..Default::default() }
    }

    fn index(index: i64) -> wire::Step {
        wire::Step { index: Some(index), ..Default::default() }
    }

    fn diagnostic(severity: i32, summary: &str) -> wire::Diagnostic {
        wire::Diagnostic { severity, summary: summary.into(), ..Default::default() }
    }

    #[test]
    fn a_path_ends_at_the_first_set() {
        let object = |name: &str, ty| Type::Object([(name.to_owned(), ty)].into());
        let ty = object("rule", Type::List(object("match", Type::Set(object("port", Type::Number).into())).into()));
        let steps = vec![name("rule"), index(0), name("match"), index(3), name("port")];
        let expected = [Step::Attribute("rule".into()), Step::Index(0), Step::Attribute("match".into())];
        assert_eq!(path(wire::Path { steps }, &ty), expected);
    }

    #[test]
    fn diagnostics_are_sorted_with_errors_first_and_told_once() {
        let given = vec![diagnostic(2, "a"), diagnostic(1, "c"), diagnostic(0, "b"), diagnostic(1, "c")];
        let summaries: Vec<_> = read(given, &Block::default()).into_iter().map(|found| found.summary).collect();
        assert_eq!(summaries, ["b", "c", "a"]);
    }

    #[test]
    fn only_errors_fail_a_call() {
        assert_eq!(check(vec![diagnostic(2, "old")], &Block::default()).unwrap().len(), 1);
        let error = check(vec![diagnostic(2, "old"), diagnostic(1, "denied")], &Block::default()).unwrap_err();
        assert_eq!(error.to_string(), "denied");
    }
}
