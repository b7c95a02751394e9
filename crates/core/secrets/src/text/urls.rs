//! Passwords in URLs and data source names, and the tokens in a URL's path.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::{Found, line_before, up_to};
use crate::names::{Suspicion, is_among, suspicion};
use crate::random::{has_random_part, is_random_token, runs};
use crate::regex;
use crate::values::{is_placeholder, is_plain};

/// With one of these in it, knowing a URL is enough to use it.
const WEBHOOK_WORDS: &[&str] =
    &["alert", "beat", "collector", "enqueue", "hook", "ingest", "integration", "notif", "ping", "push", "trigger"];
/// With one of these in it, what is random in a URL's path is an id or a digest.
const PUBLIC_WORDS: &str = "amazonaws archive assets blob commit commits d download downloads gist github \
    githubusercontent issuer microsoftonline oauth oauth2 oidc openid raw realms sha256 static tenants tree windows";

/// In OpenStack's links, the id of a project stands right before one of these.
const IN_PROJECT: &str = "backups flavors images servers snapshots stacks volumes";
/// Keystone's links start with `v3` and one of these, and go on with ids.
const IN_KEYSTONE: &str = "domains endpoints groups projects roles services users";

/// A path in one of these is the name of a file or an image.
const STORES: [&str; 7] = ["s3://", "s3a://", "gs://", "file://", "oci://", "docker://", "hdfs://"];

pub(super) fn find(text: &str, around: Suspicion, found: &mut Found) {
    static URL: LazyLock<Regex> = LazyLock::new(|| regex(r#"[a-zA-Z0-9+]+://([^ \t\r\n"'<>\\]+)"#));
    static DSN: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r#"(?:^|[ \n="':(])[A-Za-z_][0-9A-Za-z_.-]*[:/]([^ \t\r\n"'@/:][^ \t\r\n"'@]*)@(tcp\(|unix\(|//|[0-9A-Za-z(])"#,
        )
    });
    if !text.contains(['@', '/']) {
        return;
    }
    for url in URL.captures_iter(text).filter_map(|groups| groups.get(1)) {
        let shift = |range: Range<usize>| url.start() + range.start..url.start() + range.end;
        let host = login_end(url.as_str()).map_or(0, |at| at + 1);
        match url.as_str()[..host.saturating_sub(1)].split_once(':') {
            Some((user, password)) if is_placeholder(password) || password == "x-oauth-basic" => {
                found.add(shift(0..if is_random_token(user) { user.len() } else { 0 }), "token");
            }
            Some((user, _)) => {
                found.add(shift(if is_random_token(user) { 0 } else { user.len() + 1 }..host - 1), "password")
            }
            None if host > 0 && has_random_part(&url.as_str()[..host - 1]) => found.add(shift(0..host - 1), "token"),
            None => {}
        }
        let end = host + url.as_str()[host..].find(['?', '#', ';', ',']).unwrap_or(url.len() - host);
        let name =
            line_before(text, url.start()).rsplit(|c: char| " =\"'".contains(c)).filter(|word| !word.is_empty()).nth(1);
        let is_suspect = around.max(name.map_or(around, suspicion)) >= Suspicion::Nearby;
        if !STORES.iter().any(|scheme| text[..url.start()].ends_with(scheme)) {
            let token = path_token(&url.as_str()[host..end], is_suspect);
            token.into_iter().for_each(|range| found.add(shift(host + range.start..host + range.end), "url_token"));
        }
        found.public.push(shift(0..end));
    }
    for groups in DSN.captures_iter(text) {
        let (Some(password), Some(next)) = (groups.get(1), groups.get(2)) else { continue };
        // Otherwise it may be an image and its digest, or an address.
        let is_certain = next.len() > 1 || groups[0].starts_with(":thin:");
        let (skipped, written) = password.as_str().split_once("thin:").map_or((0, password.as_str()), |(_, login)| {
            let written = login.split_once('/').map_or("", |(_, written)| written);
            (password.len() - written.len(), written)
        });
        let is_typed = !written.contains(['/', ':']) && !is_plain(written);
        if !is_placeholder(written) && !written.contains("//") && (is_certain || skipped > 0 || is_typed) {
            found.add(password.start() + skipped..password.end(), "password");
        }
    }
}

/// The place of the `@` after the login. People leave `/`, `?` and `@` in a password as they are.
fn login_end(url: &str) -> Option<usize> {
    static PORT: LazyLock<Regex> = LazyLock::new(|| regex(r"^[^:@/?]*(:([0-9]+|\$[{A-Z][^/@]*))?([/?;,]|$)"));
    static HOST: LazyLock<Regex> = LazyLock::new(|| regex(r"^[^@/?]*([.:][^@/?]*([/?]|$)|$)"));
    if PORT.is_match(url) {
        return None;
    }
    let mut signs = url.match_indices('@').map(|(at, _)| at);
    signs.clone().find(|at| HOST.is_match(&url[at + 1..])).or_else(|| signs.next_back())
}

/// From the first to the last part of the path that is a token. `url` starts with its host.
fn path_token(url: &str, is_suspect: bool) -> Option<Range<usize>> {
    let (lower, path) = (url.to_ascii_lowercase(), url.find('/')?);
    let is_webhook = WEBHOOK_WORDS.iter().any(|word| runs(&lower).any(|run| run.len() < 16 && run.contains(word)));
    if !is_webhook && runs(&lower).any(|run| is_among(PUBLIC_WORDS, run)) {
        return None;
    }
    // Such a host serves nothing else, and its tokens can be short.
    let is_webhook_host = lower[..path].contains("hook");
    let is_token = |part: &str| {
        let is_file = part.rsplit_once('.').is_some_and(|(_, extension)| extension.len() <= 5);
        match part {
            _ if is_placeholder(part) => false,
            _ if is_webhook_host => !is_plain(part) || part.len() > 6 && part.contains(char::is_uppercase),
            _ if is_webhook || is_suspect => has_random_part(part),
            _ => is_random_token(part) && !is_file && !is_owners_id(part, &url[path..]),
        }
    };
    let parts = url[path..].split('/').scan(path, |at, part| {
        let start = std::mem::replace(at, *at + part.len() + 1);
        Some(start..start + part.len())
    });
    parts.filter(|part| is_token(&url[part.clone()])).reduce(|first, last| first.start..last.end)
}

/// Whether the part is an id in one of OpenStack's links, which looks just like a token.
fn is_owners_id(part: &str, path: &str) -> bool {
    let is_id = |text: &str| text.len() == 32 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
    // Swift names an account after its project.
    if part.strip_prefix("AUTH_").is_some_and(is_id) {
        return true;
    }
    let steps = || up_to(path, 256).split('/');
    let is_of_link =
        |(one, next)| one == part && is_among(IN_PROJECT, next) || one == "v3" && is_among(IN_KEYSTONE, next);
    is_id(part) && steps().zip(steps().skip(1)).any(is_of_link)
}
