//! Aligns what an edit has put out of line, and leaves the rest of a file as its author laid it out.

use similar::{Algorithm, DiffTag, capture_diff_slices};

/// The new text, formatted around each change where the old one was. `format` is `terraform fmt`, which keeps lines.
pub fn tidied(old: &str, new: &str, format: impl Fn(&str) -> Option<String>) -> String {
    let lines = |text: &str| text.lines().map(str::to_owned).collect::<Vec<_>>();
    let formatted = |text: &str| {
        Some(lines(&format(&text.replace("\r\n", "\n"))?)).filter(|lines| lines.len() == text.lines().count())
    };
    let (Some(was), Some(is)) = (if old.is_empty() { Some(Vec::new()) } else { formatted(old) }, formatted(new)) else {
        return new.to_owned();
    };
    let (old_lines, mut kept) = (lines(old), new.split_inclusive('\n').map(str::to_owned).collect::<Vec<_>>());
    for (tag, before, after) in
        capture_diff_slices(Algorithm::Myers, &was, &is).iter().map(similar::DiffOp::as_tag_tuple)
    {
        let has_code = |at: &usize| !was[*at].trim().is_empty();
        let neighbours =
            (0..before.start).rev().find(has_code).into_iter().chain((before.end..was.len()).find(has_code));
        if tag != DiffTag::Equal && before.clone().chain(neighbours).all(|at| old_lines[at] == was[at]) {
            for at in after {
                let ending = &kept[at][kept[at].trim_end_matches(['\r', '\n']).len()..];
                kept[at] = format!("{}{ending}", is[at]);
            }
        }
    }
    kept.concat()
}
