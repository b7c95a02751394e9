//! Reads an error's message, since services use the same codes for a denial, a bad request and a missing feature.

use std::sync::LazyLock;

use regex::{Regex, RegexBuilder};

/// IAM names the action or the policy that decided. A front end that knows no such action says `null`.
const POLICY_DECISIONS: &[&str] = &[
    r"not authorized to perform:? [\w-]+:\w",
    "explicit deny",
    "policy allows",
    "permissions boundary",
    "encoded authorization failure",
];

const NOT_IN_REGION: &[&str] = &[
    r"(not|n't|un) ?(\w+ )?(supported|available|offered)\b[^.]{0,60}\b(region|partition)\b",
    r"(disabled|cannot access api|not authorized to call this api) in this region",
    r"only (available|supported) in\b",
    "not authorized for region",
    "api is not available in",
];

const UNKNOWN_OPERATION: &[&str] = &[
    r"(api|operation|feature) (is not|isn't|not) (currently )?(supported|recognized|available)",
    r"(operation|feature) is currently unavailable",
    "access denied to api version",
    "not permitted in this api version",
    "unable to determine service/operation name",
    "not authorized to perform: null",
    "unknown operation",
];

const CLOSED: &[&str] = &[
    r"new customers?\b",
    r"existing (\w+ ){0,4}customers",
    r"(are|is) (retiring|being retired)|has been (discontinued|retired)|end.of.support",
];

const NOT_ENABLED: &[&str] = &[
    r"(account|feature) is (not enabled|disabled)",
    r"account is not authorized to (invoke|make|call|use) ",
    r"not (available|supported|enabled) (for|on) (this|your|the current) (aws )?account",
    r"not (white|allow)-?listed",
    r"(not|n't) onboarded",
];

/// What only the management account, or an organisation's own instance, has.
const OF_ANOTHER_ACCOUNT: &[&str] = &[
    r"not permitted for member accounts|member accounts cannot|only payer account",
    r"not supported for (account instances|this identity center instance)",
];

fn any_of(patterns: &[&[&str]]) -> Option<Regex> {
    RegexBuilder::new(&patterns.concat().join("|")).case_insensitive(true).build().ok()
}

/// Whether the message says that no permission would help, because the account cannot have such resources here.
pub(crate) fn says_not_offered(message: &str) -> bool {
    static DECIDED: LazyLock<Option<Regex>> = LazyLock::new(|| any_of(&[POLICY_DECISIONS]));
    static NOT_OFFERED: LazyLock<Option<Regex>> =
        LazyLock::new(|| any_of(&[NOT_IN_REGION, UNKNOWN_OPERATION, CLOSED, NOT_ENABLED, OF_ANOTHER_ACCOUNT]));
    let says = |pattern: &Option<Regex>| pattern.as_ref().is_some_and(|pattern| pattern.is_match(message));
    says(&NOT_OFFERED) && !says(&DECIDED)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_words_of_a_missing_feature_count_only_where_no_policy_decided() {
        assert!(says_not_offered("This API is not available in current Region."));
        assert!(says_not_offered("This Region isn't a supported home Region for S3 Storage Lens groups."));
        assert!(!says_not_offered("User: arn:aws:iam::1:user/a is not authorized to perform: s3:Get on new customers"));
        assert!(!says_not_offered("The value is not supported. Choose a region"));
    }
}
