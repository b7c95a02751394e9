//! The crate's files import each other in one direction only.

#![allow(clippy::unwrap_used, reason = "in a test, a panic is the failure")]

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex::Regex;

const STAGES: [&str; 7] = ["load", "link", "name", "select", "variables", "fold", "assemble"];

/// By `stage::file`, those that it names. A folder within a stage counts as one file, and so does `fold`.
fn imports() -> BTreeMap<String, BTreeSet<String>> {
    let path = Regex::new(&format!(r"\b(fold|(?:{})::\w+)(?:::|[,;}}])", STAGES.join("|"))).unwrap();
    let mut found: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut pending: Vec<_> = STAGES.iter().map(|stage| source.join(stage)).collect();
    while let Some(file) = pending.pop() {
        if file.is_dir() {
            pending.extend(file.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        let relative = file.strip_prefix(&source).unwrap().with_extension("");
        let steps: Vec<_> = relative.iter().map(|step| step.to_str().unwrap()).collect();
        let name = steps[..if steps[0] == "fold" { 1 } else { 2 }].join("::");
        let text = std::fs::read_to_string(&file).unwrap();
        let lines = text.lines().filter(|line| line.contains("crate::"));
        let named = lines.flat_map(|line| path.captures_iter(line)).map(|found| found[1].to_owned());
        found.entry(name.clone()).or_default().extend(named.filter(|other| *other != name));
    }
    found
}

#[test]
fn a_stage_uses_only_those_before_it() {
    let rank = |name: &str| STAGES.iter().position(|stage| name.starts_with(stage));
    for (file, used) in imports() {
        assert!(used.iter().all(|other| rank(other) <= rank(&file)), "{file} uses {used:?}");
    }
}

#[test]
fn there_is_no_import_circle() {
    let mut left = imports();
    assert!(left["assemble::program"].contains("fold"));
    while let Some(leaf) = left.keys().find(|file| left[*file].iter().all(|other| !left.contains_key(other))).cloned() {
        left.remove(&leaf);
    }
    assert_eq!(left, BTreeMap::new());
}
