//! Keeps files with secrets out of a project's repository.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use unclick_model::glob_matches;

use crate::console;
use unclick_disk::read_text;

const MAX_BYTES: u64 = 16 << 20;

/// Adds a line to the folder's `.gitignore` for each name that it does not cover. No existing line changes.
pub fn cover(folder: &Path, names: &[String]) -> Result<()> {
    let path = folder.join(".gitignore");
    let cannot = || format!("cannot add to {}", path.display());
    let text = if path.exists() && !names.is_empty() {
        read_text(&path, MAX_BYTES).with_context(cannot)?
    } else {
        String::new()
    };
    let lacking: Vec<String> = names.iter().filter(|name| !covers(&text, name)).map(|name| pattern(name)).collect();
    if lacking.is_empty() {
        return Ok(());
    }
    let end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let start = if text.is_empty() || text.ends_with('\n') { "" } else { end };
    let lines = [start, "# These hold secrets.", end, &lacking.join(end), end].concat();
    OpenOptions::new()
        .create(true)
        .append(true)
        .open(&path)
        .and_then(|mut file| file.write_all(lines.as_bytes()))
        .with_context(cannot)?;
    console::say(&format!("Listed {} in {}", lacking.join(" and "), path.display()));
    Ok(())
}

/// The last line that matches decides. One that uses more than `*` is not understood, which costs a needless line.
fn covers(text: &str, name: &str) -> bool {
    let matches = |line: &&str| {
        let glob = line.trim_start_matches('!').trim_start_matches("**/").trim_start_matches('/');
        glob_matches(glob, name) || *line == pattern(name)
    };
    text.lines().map(str::trim_end).rfind(matches).is_some_and(|line| !line.starts_with('!'))
}

/// A `*` in the name stays a wildcard.
fn pattern(name: &str) -> String {
    let escaped = |own: char| match own {
        '\\' | '[' | '?' | ' ' => format!("\\{own}"),
        '\n' | '\r' => "?".to_owned(),
        _ => own.to_string(),
    };
    name.chars().map(escaped).fold("/".to_owned(), |line, piece| line + &piece)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_not_covered_is_added_and_once() {
        let folder = tempfile::tempdir().unwrap();
        let before = "*.tfstate\r\n*.tfvars\r\n!secrets.*";
        std::fs::write(folder.path().join(".gitignore"), before).unwrap();
        let names = ["a.tfstate", "secrets.auto.tfvars", "my [1].json"].map(String::from);
        (0..2).for_each(|_| cover(folder.path(), &names).unwrap());
        assert_eq!(
            std::fs::read_to_string(folder.path().join(".gitignore")).unwrap(),
            format!("{before}\r\n# These hold secrets.\r\n/secrets.auto.tfvars\r\n/my\\ \\[1].json\r\n")
        );
    }
}
