//! What looks like a secret. A false alarm only costs a variable, so doubt counts as yes.

use std::ops::Range;
use std::sync::LazyLock;

use heck::ToSnakeCase;
use regex::Regex;

use crate::blame::regex;

const SECRET_WORDS: &[&str] = &[
    "auth",
    "authorization",
    "bearer",
    "cookie",
    "credential",
    "credentials",
    "creds",
    "dsn",
    "hmac",
    "masterauth",
    "pass",
    "pat",
    "pepper",
    "psk",
    "pw",
    "pwd",
    "requirepass",
    "salt",
    "secrets",
    "signature",
    "verify",
];
/// These also count at the end of a longer word, as in `PGPASSWORD`.
const SECRET_ENDINGS: &[&str] =
    &["accesskey", "apikey", "passphrase", "passwd", "password", "privatekey", "secret", "secretkey", "token"];
/// `KEY` is a secret unless it is one of these.
const HARMLESS_KEYS: &[&str] = &[
    "cache",
    "foreign",
    "hash",
    "kms",
    "object",
    "partition",
    "primary",
    "pub",
    "public",
    "range",
    "routing",
    "s3",
    "sort",
    "tag",
    "topology",
    "gpg",
];
/// A name that ends in one of these is about a secret, and not the secret.
const ABOUT_A_SECRET: &[&str] = &[
    "age",
    "algorithm",
    "alias",
    "arn",
    "arns",
    "audience",
    "authentication",
    "count",
    "dir",
    "domain",
    "duration",
    "enabled",
    "encryption",
    "endpoint",
    "expiration",
    "expiry",
    "file",
    "header",
    "host",
    "id",
    "ids",
    "issuer",
    "length",
    "lifetime",
    "method",
    "minutes",
    "mode",
    "name",
    "namespace",
    "param",
    "parameter",
    "path",
    "plugin",
    "policy",
    "port",
    "prefix",
    "provider",
    "ref",
    "region",
    "seconds",
    "source",
    "stage",
    "table",
    "time",
    "timeout",
    "ttl",
    "type",
    "uri",
    "url",
    "user",
    "username",
    "version",
];

/// Whether a name that a person chose, such as `DB_PASSWORD` or `X-Api-Key`, promises a secret.
pub(super) fn is_secret_name(name: &str) -> bool {
    let snake = name.rsplit(':').next().unwrap_or(name).to_snake_case();
    let words: Vec<&str> =
        snake.split('_').map(|word| word.trim_end_matches(|c: char| c.is_ascii_digit() && word != "s3")).collect();
    let secret_word =
        |word: &&str| SECRET_WORDS.contains(word) || SECRET_ENDINGS.iter().any(|ending| word.ends_with(ending));
    let secret_key = words.windows(2).any(|pair| pair[1] == "key" && !HARMLESS_KEYS.contains(&pair[0]));
    let about = words.last().is_some_and(|last| ABOUT_A_SECRET.contains(last));
    !about && (secret_key || words.iter().any(secret_word))
}

/// Whether a value can be a secret at all, and is not a switch, a mask, or a pointer to one.
pub(super) fn can_be_secret(value: &str) -> bool {
    static HARMLESS: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"(?i)^(|true|false|yes|no|on|off|none|null|enabled|disabled|required|optional|\d{1,3}|\*+|arn:.*|\$\{?[a-z_]+\}?|\$\(.*|`.*|\{\{.*|<[\w-]+>|\$\..*|[\[{|>\\])$",
        )
    });
    !HARMLESS.is_match(value.trim())
}

/// Whether a value looks drawn at random, whatever its name says.
pub(super) fn looks_random(value: &str) -> bool {
    let class = |c: &char| (c.is_ascii_uppercase(), c.is_ascii_lowercase(), c.is_ascii_digit());
    let characters: Vec<char> = value.chars().collect();
    let switches = characters.windows(2).filter(|pair| class(&pair[0]) != class(&pair[1])).count();
    let mixed = [char::is_ascii_uppercase, char::is_ascii_lowercase, char::is_ascii_digit]
        .iter()
        .all(|is| characters.iter().any(is));
    let one_token = characters.iter().all(|c| c.is_ascii_alphanumeric() || "+/=_-".contains(*c));
    let separators = characters.iter().filter(|c| "/_-".contains(**c)).count();
    characters.len() >= 20
        && one_token
        && mixed
        && switches * 2 >= characters.len()
        && separators * 8 <= characters.len()
}

/// A short lower-case word or a host name.
pub(super) fn is_plain(value: &str) -> bool {
    static PLAIN: LazyLock<Regex> = LazyLock::new(|| regex(r"^([a-z]{0,10}|(https?://)?([a-z0-9-]+\.)+[a-z]{2,}/?)$"));
    PLAIN.is_match(value)
}

/// Formats that give a secret away: a name for it, and a pattern whose first group is the secret.
const FORMATS: &[(&str, &str)] = &[
    ("private_key", r"(?s)(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|\z))"),
    ("password", r"[a-zA-Z0-9+]://[^\s:/@]*:([^\s/]+)@"),
    ("token", r"[a-zA-Z0-9+]://([^\s:/@]{16,})@"),
    ("token", r"(?:Bearer|Basic) (?:(?i:authentication|authorization|credentials)\.?(?:[\s,]|$)|([\w.~+/=-]{8,}))"),
    ("access_key", r"\b((?:AKIA|ASIA)[0-9A-Z]{16})\b"),
    ("token", r"\b((?:gh[opsur]_|github_pat_|glpat-|xox[a-z]-|[rs]k_(?:live|test)_|npm_|AIza|SG\.)[\w.-]{20,})"),
    ("token", r"\b(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]+)"),
    (
        "webhook",
        r"(?:hooks\.slack\.com/\w+|events\.pagerduty\.com/[\w-]+|discord(?:app)?\.com/api/webhooks|webhook\.office\.com/\w+)/([\w/@-]+)",
    ),
    ("pre_shared_key", r"<pre_shared_key>([^<]+)</"),
    ("password", r#"\bmysql\w* (?:[^\n]{0,200} )?-p["']?([^\s"']+)"#),
    ("password", r#"\b(?:curl|wget) (?:[^\n]{0,200} )?(?:-u|--user) ["']?[^\s:]+:([^\s"']+)"#),
    ("password", r#"\b(?:login|sshpass) (?:[^\n]{0,200} )?-p ["']?([^\s"']+)"#),
    ("password", r#"\bredis-cli (?:[^\n]{0,200} )?-a ["']?([^\s"']+)"#),
    ("password", r#"(?m)^[ \t]*(?:masterauth|requirepass) +["']?([^\s"']+)"#),
    ("password", r#"echo (?:-\w )?["']?[\w.-]+:([^\s"']+)["']? *\| *(?:sudo )?chpasswd"#),
    ("password", r"(?i)\b(?:identified by|password) '([^'\n]+)'"),
    ("password", r#"(?i)ConvertTo-SecureString (?:-String )?["']([^"'\n]+)["']"#),
];

/// The secrets within a longer text, in order and not overlapping, each with a name.
pub(super) fn spans(text: &str) -> Vec<(Range<usize>, String)> {
    static KNOWN: LazyLock<Vec<(&str, Regex)>> =
        LazyLock::new(|| FORMATS.iter().map(|(name, source)| (*name, regex(source))).collect());
    static ASSIGNED: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r#"([A-Za-z_][A-Za-z0-9_.-]*)(?:\\?["']\]?[ \t]*(?:=>|[:=])|[ \t]*(?:=>|=)|:[ \t])[ \t]*|--([a-z][a-z-]*)[ \t]+"#,
        )
    });
    if text.len() < 5 {
        return Vec::new();
    }
    let known = KNOWN.iter().flat_map(|(name, format)| {
        format.captures_iter(text).filter_map(|found| Some((found.get(1)?.range(), (*name).to_owned())))
    });
    let mut covered = 0;
    let assigned = ASSIGNED.captures_iter(text).filter_map(|found| {
        let (name, start) = (found.get(1).or_else(|| found.get(2))?, found.get(0)?.end());
        let is_switch = found.get(2).is_some_and(|flag| flag.as_str().starts_with("no-"));
        if start < covered || is_switch || !is_secret_name(name.as_str()) {
            return None;
        }
        let is_json_key = text[name.end()..].trim_start_matches('\\').starts_with("\":");
        let in_query = text[..name.start()].ends_with(['?', '&']);
        let value = value_after(
            text,
            start,
            if is_json_key {
                ",}]"
            } else if in_query {
                "&"
            } else {
                ""
            },
        );
        covered = value.end;
        let is_value = !["Bearer", "Basic"].contains(&&text[value.clone()]) && !text[value.clone()].starts_with("--");
        is_value.then(|| (value, name.as_str().to_owned()))
    });
    let mut all: Vec<_> = assigned.chain(known).filter(|(range, _)| can_be_secret(&text[range.clone()])).collect();
    all.sort_by_key(|(range, _)| range.start);
    all.dedup_by(|(next, _), (last, _)| {
        let overlaps = next.start < last.end;
        last.end = if overlaps { last.end.max(next.end) } else { last.end };
        overlaps
    });
    all
}

/// The quoted or bare value that starts at `start`.
fn value_after(text: &str, start: usize, ends_at: &str) -> Range<usize> {
    static QUOTED: LazyLock<Regex> = LazyLock::new(|| regex(r#"^(?:\\"(.*?)\\"|"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)')"#));
    let rest = &text[start..];
    if let Some(inner) = QUOTED.captures(rest).and_then(|found| found.iter().skip(1).flatten().next()) {
        return start + inner.start()..start + inner.end();
    }
    let opening = rest.len() - rest.trim_start_matches(['"', '\'']).len();
    let ends = |c: char| c.is_whitespace() || matches!(c, '"' | '\'') || ends_at.contains(c);
    start + opening..start + opening + rest[opening..].find(ends).unwrap_or(rest.len() - opening)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_value_in_json_ends_before_the_next_member() {
        assert_eq!(spans(r#"{"AWSOwnedKey":false,"KmsARN":"arn:x"}"#), []);
        assert_eq!(spans(r#"{"password":123456,"port":1}"#), [(12..18, "password".to_owned())]);
    }

    fn found(text: &str) -> Vec<&str> {
        spans(text).into_iter().map(|(range, _)| &text[range]).collect()
    }

    #[test]
    fn names_that_promise_a_secret() {
        for name in [
            "DB_PASSWORD",
            "PGPASSWORD",
            "X-Origin-Secret",
            "stripeKey",
            "SECRET_KEY_BASE",
            "/app/db/password2",
            "OAuthToken",
        ] {
            assert!(is_secret_name(name), "{name}");
        }
        for name in [
            "DB_HOST",
            "SECRET_ARN",
            "TOKEN_TTL",
            "KMS_KEY",
            "S3_KEY",
            "Key",
            "token.actions.example.com:sub",
            "PASSENGER",
            "csi.storage.k8s.io/provisioner-secret-namespace",
            "secretRef",
        ] {
            assert!(!is_secret_name(name), "{name}");
        }
    }

    #[test]
    fn secrets_inside_scripts_and_urls() {
        assert_eq!(found("export API_TOKEN=a1,b2\nDB_PASS='x y'\nNAME=web\n"), ["a1,b2", "x y"]);
        assert_eq!(found("Environment=DB_PASSWORD=hunter2 x"), ["hunter2"]);
        assert_eq!(found(r#"{"password": "a\"b", "user": "u"}"#), [r#"a\"b"#]);
        assert_eq!(found(r#"echo "{\"token\":\"abc\"}""#), ["abc"]);
        assert_eq!(found("postgres://app:p@ss@db.example.com/app"), ["p@ss"]);
        assert_eq!(found("https://example.com/hook?token=abc&x=1"), ["abc"]);
        assert_eq!(found("curl -H 'Authorization: Bearer abcdefgh1' x"), ["abcdefgh1"]);
        assert_eq!(found("tool --password hunter2 --user me"), ["hunter2"]);
        assert_eq!(found("echo 'root:hunter2' | chpasswd"), ["hunter2"]);
        assert_eq!(found("redis-cli -h db -a hunter2 --no-auth-warning -p 6379"), ["hunter2"]);
        assert_eq!(found("port 6379\nrequirepass hunter2\nredis-server --masterauth hunter3"), ["hunter2", "hunter3"]);
        assert_eq!(found("  password: hunter2\r\n"), ["hunter2"]);
    }

    #[test]
    fn pointers_to_secrets_are_not_secrets() {
        let script = "TOKEN=$(curl x)\nPASSWORD=$OTHER\nSECRET=arn:aws:secretsmanager:r:1:secret:db\ntool --password-stdin --x --auth \\\n";
        assert_eq!(found(script), [""; 0]);
    }

    #[test]
    fn prose_about_a_scheme_is_no_secret() {
        assert_eq!(found("It takes Basic Authentication or Bearer credentials."), [""; 0]);
        assert_eq!(found("Bearer credentials.9f"), ["credentials.9f"]);
    }

    #[test]
    fn random_text_is_told_from_names() {
        assert!(looks_random("q7Hs2LmZ9xTb4KdR8wVn3Yc"));
        for name in
            ["MyProductionDatabase2024Replica", "subnet-0a1b2c3d4e5f60718", "ELBSecurityPolicy-TLS13-1-2-2021-06"]
        {
            assert!(!looks_random(name), "{name}");
        }
    }
}
