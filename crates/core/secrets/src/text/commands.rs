//! Passwords on command lines, where only the command tells which word is one.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::Found;
use super::extent::{Until, value};
use crate::names::Suspicion;
use crate::regex;
use crate::values::is_secret;

/// The other words of one command, which may go on over several lines.
const WORDS: &str = r"(?:(?:[^\n|;&]|\\\r?\n)*? )?";
/// One argument.
const WORD: &str = r#"(?:"[^"\n]*"|'[^'\n]*'|[^ \n|;&/-][^ \n|;&]*|/[^ \n|;&]+) +"#;

/// Each matches up to where the password starts. `…` stands for `WORDS`, and `▢` for `WORD`.
const BEFORE_PASSWORD: &[&str] = &[
    r"(?:mysql[a-z]*|mariadb[a-z-]*|7za?) …-p",
    r"(?:mongo[a-z]*|login|sshpass|cqlsh|useradd|usermod|rabbitmqadmin) …-p +",
    r"(?:sqlcmd|bcp|osql|mosquitto_[ps]ub|zip|unzip|ipmitool) …-P *",
    r"(?:ldap[a-z]+|ipa-client-install) …-w *",
    r"(?:slappasswd|ldappasswd) …-s +",
    r"(?:redis|valkey)-cli …-a +",
    r"(?i-u:schtasks) …/(?i-u:rp) +",
    r"(?i-u:net use) …\\\\[^ ]+ +(?:/[^ ]+ +)*",
    r#"chpasswd +<<< *["']?[^ \n:]+:"#,
    r"snmp[a-z]+ …-[cAX] +",
    r#"(?:curl|wget|etcdctl) …(?:-[a-zA-Z]*u|--user|--proxy-user)[ =]?["']?[^ \n:]+:"#,
    r#"(?:smbclient|net ads) …-U ?["']?[^ \n%]+%"#,
    r"(?:htpasswd|mosquitto_passwd) +(?:-[a-zA-Z] +)*-[a-mo-zA-Z]*b[a-mo-zA-Z]* +(?:-[a-zA-Z] +)*▢▢",
    r"htpasswd +-(?:[a-zA-Z]*n[a-zA-Z]*b|[a-zA-Z]*b[a-zA-Z]*n)[a-zA-Z]* +▢",
    r"(?:add_user|change_password|net user(?: /add)?|wpa_passphrase) +▢",
    r"(?i-u:ConvertTo-SecureString +(?:-(?:AsPlainText|Force|String) +)*)",
    r"(?i-u:identified +(?:with +[a-z0-9_]+ +)?by +)",
    r"(?:pass|passin|passout|password) +pass:",
    r"stats auth +[^ \n:]+:",
    r"r[ow]community6? +",
];
/// Its group is where the password starts that is piped to a command.
const PIPED: &[&str] = &[
    r#"(?:echo|printf) +(?:-[a-z]+ +)?["']?[0-9A-Za-z_.$-]+:([^\n|]+)\| *(?:sudo +)?(?:/[a-z/]+/)?chpasswd"#,
    r#"(?:echo|printf) +(?:-[a-z]+ +|["']?%s[\\n]*["']? +)?([^\n|]+)\| *(?:sudo +)?(?:passwd|realm|kinit|adcli|vncpasswd|smbpasswd|cryptsetup|sudo -S|[^\n|]*--password-stdin)"#,
];

pub(super) fn find(text: &str, found: &mut Found) {
    static PATTERNS: LazyLock<(Regex, Regex)> = LazyLock::new(|| {
        let before = BEFORE_PASSWORD.join("|").replace('…', WORDS).replace('▢', WORD);
        (regex(&format!(r"(?-u:\b)(?:{before})")), regex(&PIPED.join("|")))
    });
    if !text.contains(' ') {
        return;
    }
    let (before, piped) = &*PATTERNS;
    let piped = piped.captures_iter(text).filter_map(|groups| Some(groups.iter().skip(1).flatten().next()?.start()));
    for start in before.find_iter(text).map(|command| command.end()).chain(piped) {
        let range: Range<usize> = value(text, start, Until::Blank);
        let written = &text[range.clone()];
        if !written.starts_with(['-', '/', '|', '<', '>', '&']) && is_secret(Suspicion::Password, written) {
            found.add(range, "password");
        }
    }
}
