//! Keeps files with secrets out of a repository, also one that is made later. No line of a `.gitignore` ever changes.

use std::fs::OpenOptions;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::read_bytes;

/// The name of git's ignore file.
pub const FILE: &str = ".gitignore";
const MAX_BYTES: u64 = 16 << 20;

/// The bytes of a folder's `.gitignore`, which git does not decode either. Empty if there is none.
pub fn read(folder: &Path) -> io::Result<Vec<u8>> {
    match read_bytes(&folder.join(FILE), MAX_BYTES) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        read => read,
    }
}

/// What to add to `old` so that it has the effect of the `patterns`, and ignores the `paths`. A `*` in a path stays a
/// wildcard, and a `/` at its end makes it a folder.
pub fn addition(old: &[u8], patterns: &[&str], paths: &[String]) -> String {
    let old = String::from_utf8_lossy(old);
    let mut lines: Vec<String> = old.trim_start_matches('\u{feff}').lines().map(str::to_owned).collect();
    let count = lines.len();
    let wanted = patterns.iter().map(|pattern| (pattern.trim_start_matches("**/"), (*pattern).to_owned()));
    let mut rules = parsed(&lines);
    for (path, line) in wanted.chain(paths.iter().map(|path| (path.as_str(), anchored(path)))) {
        let is_ignored = rules.matched_path_or_any_parents(path.trim_end_matches('/'), path.ends_with('/')).is_ignore();
        if !is_ignored {
            lines.push(line);
            rules = parsed(&lines);
        }
    }
    if lines.len() == count {
        return String::new();
    }
    let end = if old.contains("\r\n") { "\r\n" } else { "\n" };
    let start = if old.is_empty() || old.ends_with('\n') { "" } else { end };
    [start, "# These may hold secrets.", end, &lines[count..].join(end), end].concat()
}

/// Makes git ignore `paths`. Call it before they are written.
pub fn cover(folder: &Path, paths: &[String]) -> io::Result<()> {
    let addition = addition(&read(folder)?, &[], paths);
    if addition.is_empty() {
        return Ok(());
    }
    OpenOptions::new().create(true).append(true).open(folder.join(FILE))?.write_all(addition.as_bytes())
}

fn parsed(lines: &[String]) -> Gitignore {
    let mut builder = GitignoreBuilder::new("");
    // Git passes over a line that it cannot read too.
    lines.iter().for_each(|line| drop(builder.add_line(None, line)));
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

fn anchored(path: &str) -> String {
    let escaped = |character: char| match character {
        '\\' | '[' | '?' | ' ' => format!("\\{character}"),
        '\n' | '\r' | '{' | '}' => "?".to_owned(),
        _ => character.to_string(),
    };
    path.chars().map(escaped).fold("/".to_owned(), |line, piece| line + &piece)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_not_covered_is_added_and_once() {
        let folder = tempfile::tempdir().unwrap();
        let before = "*.tfstate\r\n*.tfvars\r\n/*.zip\r\n!secret[s].*";
        std::fs::write(folder.path().join(FILE), before).unwrap();
        let paths = ["a.tfstate", "secrets.auto.tfvars", "my [1].json", "files/a.zip", "a.files/"].map(String::from);
        (0..2).for_each(|_| cover(folder.path(), &paths).unwrap());
        let added =
            ["# These may hold secrets.", "/secrets.auto.tfvars", "/my\\ \\[1].json", "/files/a.zip", "/a.files/"];
        assert_eq!(read(folder.path()).unwrap(), format!("{before}\r\n{}\r\n", added.join("\r\n")).as_bytes());
    }
}
