//! Which properties a service's replies can show, by the API models.

use std::collections::BTreeSet;

use unclick_catalog::lint::StaticType;
use unclick_cloudformation::Schema;
use unclick_model::{Pattern, glob_matches};

use super::Lint;
use super::properties::is_member;
use crate::catalog::{Catalog, Entry};

impl Catalog {
    /// Whether a resource of the entry `ty` that had a property at this path would be read with it. Only then does its
    /// absence mean that it is not set. `omitted` has what the entry's cases leave out of this resource.
    pub(crate) fn reads_property(&self, ty: &str, omitted: &[Pattern], path: &[String]) -> bool {
        let Some(own) = self.entries.get(ty) else { return false };
        let is_part = |entry: &&Entry| entry.cloudformation.inline && entry.parent.contains(&own.ty);
        let of_part = |entry: &Entry| {
            let omitted: Vec<Pattern> = entry
                .cloudformation
                .settings
                .iter()
                .filter(|case| !case.drift_only)
                .flat_map(|case| case.ignore.clone())
                .collect();
            self.entry_reads(entry, &omitted, path)
        };
        // Parts are listed apart, and a map of attributes would seem to have any name.
        let lists_parts =
            matches!(path, [name] if self.declaring_lists(&own.cloudformation.ty).contains(&name.as_str()));
        self.entries.values().filter(is_part).any(of_part) || !lists_parts && self.entry_reads(own, omitted, path)
    }

    fn entry_reads(&self, entry: &Entry, omitted: &[Pattern], path: &[String]) -> bool {
        let cloudformation = &entry.cloudformation;
        let cases = || cloudformation.settings.iter().filter(|case| !case.drift_only);
        let is_named = |glob: &str, name: &str| glob.eq_ignore_ascii_case(name) || glob_matches(glob, name);
        let covers = |pattern: &Pattern| (1..=path.len()).any(|length| pattern.matches_by(&path[..length], is_named));
        let hidden = cases()
            .flat_map(|case| case.unreadable.iter().chain(case.download.iter().map(|download| &download.argument)));
        // What has a default cannot be unset, so a reply that lacks it says nothing. A part can go as a whole.
        let mut defaults = cloudformation.settings.iter().flat_map(|case| case.defaults.keys());
        let has_default = !cloudformation.inline && defaults.any(|pattern| pattern.names().starts_with(path));
        if has_default || hidden.chain(omitted).any(covers) {
            return false;
        }
        let tags = Schema::of(&cloudformation.ty).and_then(Schema::tag_property).filter(|_| !cloudformation.inline);
        let targets = cases().flat_map(|case| case.set.keys().chain(case.rename.values())).chain(&cloudformation.under);
        if tags.is_some_and(|(name, _)| path == [name]) || targets.into_iter().any(|to| to.names().starts_with(path)) {
            return true;
        }
        let mut lint = Lint { catalog: self, cloud: self, entry, found: &mut BTreeSet::new() };
        let item = lint.item();
        let mut reply = lint.with_details("", &cloudformation.details, item);
        for name in &cloudformation.lift {
            reply = StaticType::Either(reply.member(name).into_iter().chain([reply]).collect());
        }
        let under = cloudformation.under.as_ref().map_or(&[][..], Pattern::names);
        let Some(path) = path.strip_prefix(under) else { return false };
        let renamed = cases().flat_map(|case| &case.rename);
        let sources = renamed.filter_map(|(from, to)| Some([from.names(), path.strip_prefix(to.names())?].concat()));
        let is_taken = |path: &[String]| {
            cloudformation.takes.is_empty()
                || !cloudformation.lift.is_empty()
                || path.first().is_some_and(|name| cloudformation.takes.contains(name))
        };
        // Some services start their members' names with a small letter.
        let small =
            |name: &String| name.chars().take(1).flat_map(char::to_lowercase).chain(name.chars().skip(1)).collect();
        let mut spellings = sources.chain([path.to_vec()]).flat_map(|path| [path.iter().map(small).collect(), path]);
        spellings.any(|path: Vec<String>| is_taken(&path) && is_member(&reply, &path))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_reply_can_hold_is_read() {
        let catalog = Catalog::embedded().unwrap();
        let omitted = |ty: &str| {
            catalog.entries[ty]
                .cloudformation
                .settings
                .iter()
                .filter(|case| case.when.is_none() && !case.drift_only)
                .flat_map(|case| case.ignore.clone())
                .collect::<Vec<_>>()
        };
        let reads = |ty, path: &str| {
            catalog.reads_property(ty, &omitted(ty), &path.split('.').map(String::from).collect::<Vec<_>>())
        };
        for (ty, path) in [
            ("aws_cloudwatch_log_group", "RetentionInDays"),
            ("aws_cloudwatch_log_group", "Tags"),
            ("aws_lambda_function", "Environment"),
            ("aws_lambda_function", "ReservedConcurrentExecutions"),
            ("aws_s3_bucket", "LifecycleConfiguration"),
            ("aws_sqs_queue", "RedrivePolicy"),
        ] {
            assert!(reads(ty, path), "{ty} {path}");
        }
        for (ty, path) in [
            ("aws_api_gateway_rest_api", "EndpointConfiguration"),
            ("aws_sns_topic", "Subscription"),
            ("aws_iam_role", "Policies"),
            ("aws_lambda_function", "Code"),
            ("aws_s3_bucket", "AccessControl"),
            ("aws_security_group", "SecurityGroupIngress"),
        ] {
            assert!(!reads(ty, path), "{ty} {path}");
        }
    }
}
