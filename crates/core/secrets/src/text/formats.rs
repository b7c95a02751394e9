//! Secrets that their own form gives away, and public values that only look like them.

use std::sync::LazyLock;

use regex::Regex;

use super::Found;
use crate::random::has_random_part;
use crate::regex;
use crate::values::is_placeholder;

/// A name, and a pattern whose first group is the secret.
const CERTAIN: &[(&str, &str)] = &[
    ("private_key", r"(?s)(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|\z))"),
    (
        "token",
        r"(?:Bearer|Basic) (?:(?i-u:authentication|authorization|credentials)\.?(?:[ \n,]|$)|([0-9A-Za-z_.~+/=-]{8,}))",
    ),
    ("access_key", r"(?-u:\b)((?:AKIA|ASIA)[0-9A-Z]{16})(?-u:\b)"),
    ("token", r"(?-u:\b)(eyJ[0-9A-Za-z_-]{8,}\.eyJ[0-9A-Za-z_-]{8,}\.[0-9A-Za-z_-]+)"),
    (
        "password_hash",
        r"((?:\$(?:[156y]|2[abxy]|apr1|argon2i?d?|pbkdf2[a-z0-9-]*|scrypt)\$|\{S?SHA[0-9]*\}|SCRAM-SHA-256\$)[0-9A-Za-z./+=$,:]{12,})",
    ),
    // The value whatever it is, since a tunnel's key may be a plain word.
    ("pre_shared_key", r#"(?:<pre_shared_key>|: PSK ")([^<"]+)"#),
];
/// How vendors' tokens start. The rest must be random.
const VENDORS: &str = r"(?-u:\b)((?:gh[opsur]_|github_pat_|gl[a-z]{2,4}-|gl(?:c|sa)_|xox[a-z]-|xapp-|[rs]k[_-]|whsec_|npm_|pypi-|hf_|AIza|GOCSPX-|ya29\.|SG\.|key-|xkeysib-|do[por]_v1_|dapi|dckr_pat_|shp(?:at|ca|pa|ss)_|sq0(?:atp|csp)-|hv[bs]\.|tskey-|NRAK-|PMAK-|ATATT|lin_api_|sntry[su]_|pul-|AGE-SECRET-KEY-|dp\.[a-z]{2}\.)[0-9A-Za-z_.+/=-]{20,})";
const PUBLIC: &[&str] = &[
    r"-----BEGIN [A-Z ]*(?:CERTIFICATE|PUBLIC KEY|PARAMETERS|CRL)[A-Z ]*-----[^-]*",
    r"(?:ssh-(?:rsa|dss|ed25519)|ecdsa-sha2-nistp[0-9]+) [0-9A-Za-z+/=]+",
    r"v=DKIM1[^\n]*|k=(?:rsa|ed25519); ?p=[^\n]*",
    r"data:[a-z]+/[a-z0-9.+-]+;base64,[0-9A-Za-z+/=]+",
    r"(?-u:\b)(?:pk_(?:live|test)_|age1)[0-9A-Za-z]+",
    r#"arn:[a-z-]+:[^ \t\r\n"',;&]*"#,
    r"(?:X509Certificate|SignatureValue|DigestValue|Modulus)>[^<]*",
];

pub(super) fn find(text: &str, found: &mut Found) {
    static PATTERNS: LazyLock<(Vec<Regex>, Regex, Regex)> = LazyLock::new(|| {
        (CERTAIN.iter().map(|(_, source)| regex(source)).collect(), regex(VENDORS), regex(&PUBLIC.join("|")))
    });
    let (certain, vendors, public) = &*PATTERNS;
    for ((name, _), pattern) in CERTAIN.iter().zip(certain) {
        let secrets = pattern.captures_iter(text).filter_map(|groups| groups.get(1));
        secrets.filter(|secret| !is_placeholder(secret.as_str())).for_each(|secret| found.add(secret.range(), name));
    }
    for token in vendors.find_iter(text) {
        let is_part_of_name = text[..token.start()].ends_with(['-', '/', '.']);
        let is_id = token.as_str().starts_with("key-") && token.as_str()[4..].contains('-');
        if !is_part_of_name && !is_id && has_random_part(token.as_str()) {
            found.add(token.range(), "token");
        }
    }
    let public: Vec<_> = public.find_iter(text).map(|public| public.range()).collect();
    // A key's padding reads like an assignment, and so does `:secret:` in an ARN.
    found.secrets.retain(|secret| {
        let next = public.partition_point(|range| range.end <= secret.range.start);
        public.get(next).is_none_or(|range| range.start >= secret.range.start)
    });
    found.public.extend(public);
}
