//! The ways in which a service gives a value back in other words.

use serde_json::Value as Json;
use unclick_template::{UNKNOWN, as_returned, fits, fits_exactly, names_the_same};

use super::{Comparer, Place};

impl Comparer<'_> {
    pub(super) fn is_same_text(&self, at: &Place, code: &str, live: &str) -> bool {
        let name = at.names.last().map_or("", String::as_str);
        let is_flag = matches!(live, "true" | "false") && code.eq_ignore_ascii_case(live);
        if fits_exactly(code, live) || is_flag {
            return true;
        }
        if at.is_free || at.in_policy || name == "Value" || name.ends_with("Description") {
            return false;
        }
        let is_one_case = |text: &str| !text.contains(char::is_lowercase) || !text.contains(char::is_uppercase);
        if fits(code, live) {
            return is_one_case(live) || is_one_case(code) && code.chars().all(char::is_alphanumeric);
        }
        let without_revision = live.rsplit_once(':').filter(|(_, last)| last.parse::<u32>().is_ok()).map(|cut| cut.0);
        code.parse::<f64>().is_ok_and(|number| live.parse() == Ok(number))
            || names_the_same(code.trim_end_matches(":*"), live.trim_end_matches(":*"))
            || without_revision.is_some_and(|arn| arn.starts_with("arn:") && names_the_same(code, arn))
            || name.ends_with("Version") && live.strip_prefix(code).is_some_and(|rest| rest.starts_with('.'))
            || name.ends_with("Version") && code.trim_start_matches('$').eq_ignore_ascii_case("latest")
            // What an alias stands for is not known here.
            || code.contains("alias/") && !live.contains("alias/")
            || self.account.are_one_resource(code, live)
    }
}

/// Whether it says that something is off or empty, which a service may show by leaving it out.
pub(super) fn is_off(value: &Json) -> bool {
    const WORDS: [&str; 7] = ["", "0", "false", "disabled", "none", "off", "suspended"];
    match value {
        Json::String(text) => WORDS.iter().any(|word| word.eq_ignore_ascii_case(text)),
        Json::Array(items) => items.iter().all(is_off),
        Json::Object(members) => {
            let is_switch = |name: &str| ["Enable", "Enabled", "Status", "State"].iter().any(|end| name.ends_with(end));
            members.values().all(is_off) || members.iter().any(|(name, member)| is_switch(name) && is_off(member))
        }
        _ => true,
    }
}

/// Whether the code is what was deployed, as far as that is known.
pub(super) fn may_be_deployed(code: &Json, deployed: &Json) -> bool {
    *deployed == UNKNOWN || is_alike(code, deployed, &|code, deployed| code == deployed || fits_exactly(deployed, code))
}

/// Whether `GetTemplate` would give this for the value. It has `?` for what is not ASCII.
pub(super) fn reads_as_deployed(value: &Json, deployed: &Json) -> bool {
    is_alike(value, deployed, &|text, deployed| as_returned(text) == as_returned(deployed))
}

fn is_alike(one: &Json, other: &Json, texts: &impl Fn(&str, &str) -> bool) -> bool {
    match (one, other) {
        (Json::String(one), Json::String(other)) => texts(one, other),
        (Json::Array(one), Json::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(one, other)| is_alike(one, other, texts))
        }
        (Json::Object(one), Json::Object(other)) => {
            let is_there =
                |(key, own): (&String, &Json)| other.get(key).is_some_and(|other| is_alike(own, other, texts));
            one.len() == other.len() && one.iter().all(is_there)
        }
        _ => false,
    }
}
