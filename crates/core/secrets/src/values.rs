//! Whether one value is a secret, given what its name says.

use std::sync::LazyLock;

use regex::Regex;

use crate::names::{Suspicion, is_among};
use crate::random::{excess_bits, has_random_part, is_random_token, runs, words};
use crate::regex;

const SWITCHES: &str = "0 1 auto default disable disabled empty enable enabled false never nil no none null off on \
    optional password prompt redacted required true undefined unset yes";

pub(crate) fn is_secret(suspicion: Suspicion, value: &str) -> bool {
    let value = value.trim();
    let is_document = value.contains('\n') || value.starts_with("{\"") || value.starts_with("[{");
    match suspicion {
        Suspicion::Public => false,
        // These are searched, so that only the secret in them is taken out.
        Suspicion::Neutral | Suspicion::Nearby | Suspicion::SecretOrName if is_document => false,
        Suspicion::Password if is_document && value.starts_with('#') => false,
        Suspicion::Neutral => {
            let is_compound = value.trim_end_matches('=').contains(['=', ':', ',', ';', '"', '\'']);
            !is_compound && is_random_token(value) && !is_path(value) && !is_placeholder(value)
        }
        _ if is_placeholder(value) || is_url(value) => false,
        Suspicion::Nearby => value.split(' ').count() <= 2 && has_random_part(value) && !is_path(value),
        Suspicion::SecretOrName => !is_plain(value),
        Suspicion::Token => {
            let is_slug = value.contains(['-', '_']) && !value.contains([' ', '/', '.']) && !value.starts_with("X-");
            !is_plain(value) || (is_slug && value.contains(char::is_lowercase))
        }
        Suspicion::Password => {
            let is_short_number = value.len() < 4 && value.bytes().all(|c| c.is_ascii_digit());
            !(is_short_number || is_path(value) && is_plain(value))
        }
    }
}

/// Whether it is nothing, a switch, a mask, or says where the secret is to be found.
pub(crate) fn is_placeholder(value: &str) -> bool {
    static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
        regex(concat!(
            r"^(",
            // Variables, commands and templates.
            r"\\?\$+[0-9A-Z_]+([^0-9A-Za-z].*)?|\$[A-Za-z_]+([.:\[].*)?|\$+\.[A-Za-z].*|.*\$+\{.*\}.*|\$\(.*\).*|`.*`|",
            r".*\{\{.*\}\}.*|\{%.*|#\{.*\}|%\(.*\)s|%\{.*\}|%+[0-9A-Za-z_]+%+|<%.*|<[ -~]+>|__[0-9A-Z_]+__|@[0-9A-Z_]+@|",
            // Code that reads a variable, a file or a store.
            r"(ConvertTo|Get|New|Read)-[A-Z].*|![A-Z][A-Za-z]+( .*)?|@?[A-Za-z_][0-9A-Za-z_.:]*[(\[].*|(process\.env|var|local|data|module|self|config|settings|[a-z]+_[a-z_]+\.[a-z_]+)\..*|",
            r"(ssm|vault|env|file|op|secret|secretsmanager|aws-sm|sm|ref\+[a-z]+|classpath|alias)[:/].*|@/.*",
            r")$",
        ))
    });
    let is_mask =
        value.chars().all(|c| "*xX.-•".contains(c)) || !value.contains(char::is_alphanumeric) && value.len() < 4;
    is_mask
        || value.starts_with("arn:")
        || is_among(SWITCHES, &value.to_ascii_lowercase())
        || REFERENCE.is_match(value) && runs(value).all(is_plain_run)
}

fn is_url(value: &str) -> bool {
    value
        .split_once("://")
        .is_some_and(|(scheme, _)| scheme.chars().all(|c| c.is_ascii_lowercase() || "+:3".contains(c)))
}

pub(crate) fn is_path(value: &str) -> bool {
    static PATH: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"^((~|\.\.?)?/[a-z._-]+(/[!-~]*)?|[A-Z]:\\[ -~]*|[!-~]*/[!-~]*\.[a-z]{2,5}|[a-z-]+/[a-z-]+/[!-~]*)$")
    });
    PATH.is_match(value)
}

/// Whether it is made of words and numbers, as a name, a path, a duration or a sentence is.
pub(crate) fn is_plain(value: &str) -> bool {
    let is_mark = |c: char| c.is_alphanumeric() || " -_./:,\\".contains(c) || value.contains(' ');
    // People keep to one case in a name, unless it is a path or a sentence.
    let has_case = |is: fn(&u8) -> bool| runs(value).any(|run| run.len() > 3 && run.as_bytes().iter().all(is));
    let is_mixed = has_case(u8::is_ascii_uppercase) && has_case(u8::is_ascii_lowercase) && !value.contains([' ', '/']);
    let is_time = value.starts_with(char::is_numeric) && value.chars().all(|c| "0123456789-:.+TZ".contains(c));
    is_time || value.chars().all(is_mark) && !is_mixed && runs(value).all(is_plain_run) && !has_random_part(value)
}

fn is_plain_run(run: &str) -> bool {
    static TERM: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"(?i-u)^([0-9]+[a-z]{0,3}|[a-z][0-9]+[a-z]?|(aes|[ehpr]s|rsa|sha|ed|x)[0-9]+|argon2i?d?|pbkdf2)$")
    });
    let is_number = |word: &&str| word.starts_with(|c: char| c.is_ascii_digit());
    let digits: usize = words(run).filter(is_number).map(str::len).sum();
    // Short words are often abbreviations, which look random.
    let most_bits = match run.len() {
        0..=4 => f64::MAX,
        5..=7 => 12.0,
        8..=11 => 7.0,
        _ => 0.0,
    };
    (digits <= 2 && excess_bits(run) < most_bits) || TERM.is_match(run)
}

/// A short lower-case word or a host name.
pub(crate) fn is_word_or_host(value: &str) -> bool {
    static PLAIN: LazyLock<Regex> = LazyLock::new(|| regex(r"^([a-z]{0,10}|(https?://)?([a-z0-9-]+\.)+[a-z]{2,}/?)$"));
    PLAIN.is_match(value)
}
