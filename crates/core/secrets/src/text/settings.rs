//! Values that stand after their names, in whatever syntax: `NAME=value`, `name: value`, `<name>value`, `--name value`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::extent::{self, Until, quoted, rest_of_line};
use super::{Found, Span, line_before};
use crate::names::{Suspicion, is_among, suspicion};
use crate::random::{has_random_part, runs, words};
use crate::regex;
use crate::values::{is_placeholder, is_plain, is_secret};

/// How far `value` may stand from the `name` that it belongs to.
const MAX_PAIR_DISTANCE: usize = 160;

/// How a name is tied to what follows it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Separator {
    /// By a sign, or as a flag.
    Stated,
    /// As the only two words of a line.
    Directive,
    /// By a blank or a comma, as in prose.
    Loose,
}

struct Setting<'a> {
    name: &'a str,
    separator: Separator,
    value: Range<usize>,
}

pub(super) fn find(text: &str, found: &mut Found) {
    for_each_setting(text, &|name| suspicion(name) >= Suspicion::Nearby, &mut |Setting { name, separator, value }| {
        let (suspicion, written) = (suspicion(name), &text[value.clone()]);
        let is_quoted = text[..value.start].ends_with(['"', '\'']);
        let is_sentence = written.contains(' ') && is_plain(written) && !name.to_lowercase().contains("phrase");
        let is_taken = match separator {
            _ if is_sentence && !(is_quoted && separator == Separator::Stated && name == name.to_uppercase()) => false,
            _ if written.len() < 3 || is_placeholder(written.trim_end_matches(['`', '.', ')', ']'])) => false,
            Separator::Stated => is_secret(suspicion, written),
            _ if suspicion < Suspicion::SecretOrName || !is_secret(suspicion, written) => false,
            // `passwd NAME` is a command.
            Separator::Directive if suspicion == Suspicion::Password && !name.ends_with("passwd") => true,
            Separator::Directive | Separator::Loose => {
                let has_inner_capital =
                    written.len() >= 8 && words(runs(written).next().unwrap_or_default()).count() > 2;
                let is_typed =
                    is_quoted || has_inner_capital || written.contains(char::is_numeric) && !is_plain(written);
                has_random_part(written) || suspicion == Suspicion::Password && is_typed && name != "passwd"
            }
        };
        if is_taken {
            found.add(value, name);
        } else if suspicion == Suspicion::Public && separator != Separator::Loose && !written.contains([' ', '\n']) {
            found.public.push(value);
        }
        is_taken
    });
}

pub(super) fn named(text: &str, wanted: &dyn Fn(&str) -> bool) -> Vec<Span> {
    let mut spans = Vec::new();
    for_each_setting(text, wanted, &mut |Setting { name, separator, value }| {
        let is_taken = separator != Separator::Loose && wanted(name) && !is_placeholder(&text[value.clone()]);
        spans.extend(is_taken.then(|| Span { range: value, name: name.to_owned() }));
        is_taken
    });
    spans
}

/// A value that `take` takes is not searched further. Only a name that `matters` is followed across a mere blank.
fn for_each_setting(text: &str, matters: &dyn Fn(&str) -> bool, take: &mut dyn FnMut(Setting) -> bool) {
    static NAME: LazyLock<Regex> = LazyLock::new(|| regex(r"[A-Za-z_][0-9A-Za-z_.-]*"));
    let mut covered = 0;
    // As in `name: DB_PASSWORD`, which gives its name to the next `value`.
    let mut given: Option<Range<usize>> = None;
    for word in NAME.find_iter(text) {
        let Some((separator, start, until)) = separator_after(text, word.range()).filter(|_| word.start() >= covered)
        else {
            continue;
        };
        let role = word.as_str().to_ascii_lowercase();
        let is_value = is_among("value default string parametervalue", role.trim_start_matches("--"));
        let pair =
            given.clone().filter(|given| is_value && word.start() - given.end.min(word.start()) < MAX_PAIR_DISTANCE);
        let name = pair.map_or(word.as_str(), |given| &text[given]);
        if separator == Separator::Loose && !matters(name) {
            continue;
        }
        let values = extent::values(text, start, until, line_before(text, word.start()).len());
        if is_value {
            given = None;
        } else if is_among("name key parameterkey", &role) && separator == Separator::Stated {
            given = values.first().cloned();
        } else if ["", "{"].contains(&rest_of_line(text, start).trim()) {
            given = Some(word.range());
        }
        for value in values.into_iter().filter(|value| !value.is_empty()) {
            let end = value.end;
            if take(Setting { name, separator, value }) {
                covered = end;
            }
        }
    }
}

/// How the name is tied to a value, where that starts, and how it ends.
fn separator_after(text: &str, name: Range<usize>) -> Option<(Separator, usize, Until)> {
    static SIGN: LazyLock<Regex> = LazyLock::new(|| regex(r#"^(\\?["']?\]?)([ \t]*)(=>|:=|:-|==|[=:>,]|)([ \t]*)"#));
    let groups = SIGN.captures(&text[name.end..])?;
    let (whole, [closing, gap, sign, gap_after]) = groups.extract();
    let (start, before) = (name.end + whole.len(), line_before(text, name.start));
    let is_first = before.chars().all(|c| " \t-\"'#".contains(c));
    let is_flag =
        before.ends_with('-') && before.trim_end_matches('-').chars().last().is_none_or(|c| !c.is_alphanumeric());
    let line = rest_of_line(text, start);
    let (separator, until) = match sign {
        ":-" | ":=" | ":" if before.ends_with("${") => (Separator::Stated, Until::Bracket),
        ">" if gap.is_empty() && !before.ends_with('/') && (before.ends_with('<') || line.contains("</")) => {
            (Separator::Stated, Until::Bracket)
        }
        ":" if closing.ends_with('"') && !is_first => (Separator::Stated, Until::Bracket),
        ":" if is_first && (!gap_after.is_empty() || line.is_empty()) => (Separator::Stated, Until::LineEnd),
        ":" if !gap_after.is_empty() || !closing.is_empty() => (Separator::Stated, Until::Blank),
        ":" if !line.starts_with('/') => (Separator::Loose, Until::Blank),
        "=" if is_first && !gap.is_empty() => (Separator::Stated, Until::LineEnd),
        "=" if gap.is_empty() && !gap_after.is_empty() => return None,
        "=" | "=>" | ":=" => (Separator::Stated, Until::Blank),
        "," if is_flag
            && !is_switch(&text[name.clone()])
            && !line.trim_start_matches(['\\', '"', '\'']).starts_with('-') =>
        {
            (Separator::Stated, Until::Bracket)
        }
        "," if quoted(text, start).is_some() && before.trim_end_matches([' ', '"', '\'']).ends_with(['(', '{']) => (
            if before.ends_with("get(\"") || before.ends_with("get('") {
                Separator::Directive
            } else {
                Separator::Stated
            },
            Until::Blank,
        ),
        "" if gap.is_empty() || line.starts_with(['-', '|', '&', '>', '<', '\\', '#', '{']) => return None,
        "" if is_flag && !is_switch(&text[name]) => (Separator::Stated, Until::Blank),
        "" if is_first && !before.contains('#') && !line.trim_end().contains([' ', '\t']) => {
            (Separator::Directive, Until::Blank)
        }
        "" => (Separator::Loose, Until::Blank),
        _ => return None,
    };
    Some((separator, start, until))
}

/// A flag that takes no value, so that the next word is not its own.
fn is_switch(flag: &str) -> bool {
    flag.len() == 1 || flag.starts_with("no-") || flag.ends_with("stdin")
}
