//! The unified diff of a file, in the form that both `git apply` and `patch -p1` take.
//!
//! It has no `diff --git` line, since git would then take its paths from the top of the repository, and silently skip
//! them in any other folder.

use std::path::{Path, PathBuf};

use similar::udiff::UnifiedHunkHeader;
use similar::{Algorithm, capture_diff_slices, group_diff_ops};

use crate::EditedFile;

const CONTEXT_LINES: usize = 3;

impl EditedFile {
    /// The diff that makes the edit when it is applied in the current folder. None if the file's text is not shown.
    pub fn diff(&self) -> Option<String> {
        let [before, after] = self.texts.as_ref()?;
        // Only a line feed ends a line for the programs that apply it.
        let [old, new] = [before, after].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let hunks = group_diff_ops(capture_diff_slices(Algorithm::Patience, &old, &new), CONTEXT_LINES);
        if hunks.is_empty() {
            return Some(String::new());
        }
        let path = from_here(&self.path);
        let is_new = before.is_empty() && !std::fs::metadata(&self.path).is_ok_and(|file| file.len() == 0);
        let source = if is_new { "/dev/null".to_owned() } else { quoted(&format!("a/{path}")) };
        let mut diff = format!("--- {source}\n+++ {}\n", quoted(&format!("b/{path}")));
        for hunk in &hunks {
            diff.extend([&UnifiedHunkHeader::new(hunk).to_string(), "\n"]);
            for change in hunk.iter().flat_map(|operation| operation.iter_changes(&old, &new)) {
                let line = change.value();
                let end = if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
                diff.extend([&change.tag().to_string(), line, end]);
            }
        }
        Some(diff)
    }
}

/// The plain way from the current folder, since git refuses a path that is absolute or has `.`, `..` or a link in it.
fn from_here(path: &str) -> String {
    let real = Path::new(path).ancestors().find_map(|existing| {
        let rest = Path::new(path).strip_prefix(existing).ok()?;
        Some(Path::new(".").join(existing).canonicalize().ok()?.join(rest))
    });
    let below = |real: PathBuf| Some(real.strip_prefix(Path::new(".").canonicalize().ok()?).ok()?.to_owned());
    let Some(relative) = real.and_then(below) else { return path.trim_start_matches('/').to_owned() };
    let names = relative.components().map(|name| name.as_os_str().to_string_lossy());
    names.collect::<Vec<_>>().join("/")
}

/// A name as git writes it in a header.
fn quoted(name: &str) -> String {
    let is_special = |character: char| character.is_control() || matches!(character, '"' | '\\');
    if !name.contains(is_special) {
        // The tab tells `patch` where a name with spaces ends.
        return if name.contains(' ') { format!("{name}\t") } else { name.to_owned() };
    }
    let escaped = |character: char| match character {
        '"' | '\\' => format!("\\{character}"),
        _ if character.is_control() => {
            character.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect::<Vec<_>>().concat()
        }
        _ => character.to_string(),
    };
    format!("\"{}\"", name.chars().map(escaped).collect::<String>())
}
