//! Keeps secrets out of what `sync` shows, also those that the user's own files hold.

use std::collections::BTreeSet;

use serde_json::json;
use unclick_aws::Live;
use unclick_changes::Change;
use unclick_secrets::{Concealer, KnownSecrets};
use unclick_template::Item;
use unclick_template_sync::{Code, Stack, Synced, is_no_echo, texts};

use crate::drift::concealer_of;

/// A shorter text stands in too many others.
const SHORTEST_SECRET: usize = 4;

pub(super) struct Mask<'a> {
    live: &'a KnownSecrets,
    written: Concealer,
    /// The lines of the values that are secret by their place, whatever they look like.
    known: BTreeSet<String>,
}

impl<'a> Mask<'a> {
    pub fn new(code: &Code, stack: &Stack, synced: &Synced, live: &'a KnownSecrets) -> Self {
        let (template, scope) = (&code.template, stack.scope_of(code));
        let properties = template.section("Resources").iter().map(|entry| template.properties(&entry.key, &scope));
        let hidden = template.section("Parameters").iter().filter(|entry| is_no_echo(&entry.value)).flat_map(|entry| {
            let given = code.values.as_ref().and_then(|values| values.get(&entry.key)).cloned();
            given.into_iter().chain(entry.value.get("Default").and_then(Item::scalar))
        });
        let given = code.secrets.values().chain(synced.code.secrets.values()).chain(&synced.replaced_secrets).cloned();
        let lines = |value: String| value.lines().map(|line| line.trim().to_owned()).collect::<Vec<_>>();
        let known = hidden.chain(given).flat_map(lines).filter(|line| line.len() >= SHORTEST_SECRET).collect();
        Self { live, written: concealer_of(properties.chain([json!(code.values)])), known }
    }

    pub fn text(&self, text: &str) -> String {
        let mut longest_first: Vec<&String> = self.known.iter().collect();
        longest_first.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        // A file has a value with quotes or backslashes in it in another spelling.
        let spellings = longest_first.into_iter().flat_map(|secret| {
            [secret.clone(), secret.replace('\\', "\\\\").replace('"', "\\\""), secret.replace('\'', "''")]
        });
        let text = spellings.fold(text.to_owned(), |text, secret| text.replace(&secret, Live::SECRET));
        self.written.scrub(&self.live.scrub(&text))
    }

    pub fn change(&self, mut change: Change) -> Change {
        let values = change.code.iter().chain(&change.cloud).flat_map(texts);
        if values.into_iter().any(|value| self.text(value) != value) {
            (change.code, change.cloud, change.is_secret) = (None, None, true);
        }
        change.setting = change.setting.map(|setting| self.live.scrub(&setting));
        change.reason = change.reason.map(|reason| self.live.scrub(&reason));
        change
    }
}
