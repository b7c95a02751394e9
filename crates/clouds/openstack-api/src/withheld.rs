//! The reads that are never made, because they hand out a secret or data, or might be more than they seem.

use percent_encoding::percent_decode_str;

use crate::read::Read;
use crate::services::{BLOCK_STORAGE, COMPUTE, DNS, IDENTITY, IMAGE, KEY_MANAGER, OBJECT_STORE, ORCHESTRATION};

const SECRET: &str = "hands out a secret";
const DATA: &str = "hands out stored data";
const PAYLOAD: &str = "hands out a secret, and --with-secrets is not given";
const DISGUISED: &str = "is not a plain read";

/// Each pattern counts anywhere in a path, since some services take a project's id in front. `*` is any one segment.
const WITHHELD: &[(&str, &[&str], &str)] = &[
    (COMPUTE, &["servers/*/os-server-password", "servers/*/consoles", "servers/*/remote-consoles"], SECRET),
    (COMPUTE, &["os-console-auth-tokens/*"], SECRET),
    (IDENTITY, &["credentials", "auth/tokens", "os-oauth1"], SECRET),
    (IMAGE, &["images/*/file"], DATA),
    (BLOCK_STORAGE, &["backups/*/export_record"], SECRET),
    (DNS, &["tsigkeys"], SECRET),
    (ORCHESTRATION, &["stacks/*/environment", "stacks/*/*/environment", "stacks/*/files", "stacks/*/*/files"], SECRET),
    (ORCHESTRATION, &["stacks/*/export", "stacks/*/*/export", "stacks/*/snapshots", "stacks/*/*/snapshots"], SECRET),
    (ORCHESTRATION, &["software_configs", "software_deployments"], SECRET),
];

/// Why the read must not be made, in words that follow "which".
pub(crate) fn reason(read: &Read, with_secrets: bool) -> Option<&'static str> {
    let (parts, service) = (parts(read), read.service.name);
    let is_odd = |part: &String| matches!(part.split(';').next(), Some("." | "..")) || part.contains(char::is_control);
    // Pecan, which several services are built on, takes `_method` for the request's method.
    if parts.iter().any(is_odd) || read.query.keys().any(|name| name.trim().starts_with('_')) {
        return Some(DISGUISED);
    }
    if service == OBJECT_STORE && !read.is_head && parts.len() > 1 {
        return Some(DATA);
    }
    if is_payload(read) && !with_secrets {
        return Some(PAYLOAD);
    }
    let mut rules = WITHHELD.iter().filter(|(name, ..)| *name == service);
    rules.find(|(_, patterns, _)| patterns.iter().any(|pattern| matches(&parts, pattern))).map(|(.., reason)| *reason)
}

/// Whether it asks for the content of a Barbican secret.
pub(crate) fn is_payload(read: &Read) -> bool {
    read.service.name == KEY_MANAGER && matches(&parts(read), "secrets/*/payload")
}

/// The path as the most lenient server would take it: decoded as often as it can be, and in lower case.
fn parts(read: &Read) -> Vec<String> {
    let mut path = read.segments.join("/");
    loop {
        let decoded = percent_decode_str(&path).decode_utf8_lossy().into_owned();
        if decoded == path {
            return path.split(['/', '\\']).filter(|part| !part.is_empty()).map(str::to_lowercase).collect();
        }
        path = decoded;
    }
}

/// A router takes `payload.json` for `payload`.
fn matches(parts: &[String], pattern: &str) -> bool {
    let words: Vec<&str> = pattern.split('/').collect();
    let fits =
        |(part, word): (&String, &&str)| *word == "*" || part.split(['.', ';']).next().map(str::trim) == Some(word);
    parts.windows(words.len()).any(|window| window.iter().zip(&words).all(fits))
}
