//! Compares names that Terraform, CloudFormation and an API each spell in their own way.

use heck::ToSnakeCase;

/// Words that one spelling has and another lacks, as in `message_retention_seconds` and `MessageRetentionPeriod`.
const FILLERS: [&str; 12] =
    ["aws", "day", "enable", "enabled", "for", "from", "in", "item", "period", "second", "set", "to"];
/// `max` stands for `maximum`, but `log` does not for `login`.
const ABBREVIATIONS: [(&str, &str); 3] = [("config", "configuration"), ("max", "maximum"), ("min", "minimum")];

/// The words of a name, in lower case and in the singular.
#[derive(Clone, Default)]
pub(crate) struct Words(Vec<String>);

impl Words {
    pub fn of(name: &str) -> Self {
        // CloudTrail lowers only the first letter, as in `dBInstanceClass`.
        let mut letters = name.chars();
        let name: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        let all: Vec<String> = name.to_snake_case().split('_').filter(|word| !word.is_empty()).map(stem).collect();
        let is_filler = |word: &String| FILLERS.contains(&word.as_str());
        Self(if all.iter().all(is_filler) { all } else { all.into_iter().filter(|word| !is_filler(word)).collect() })
    }

    pub fn without(mut self, dropped: &[&str]) -> Self {
        self.0.retain(|word| !dropped.contains(&word.as_str()));
        self
    }

    pub fn and(mut self, other: &Self) -> Self {
        self.0.extend(other.0.iter().cloned());
        self
    }

    pub fn last(&self) -> Self {
        Self(self.0.last().cloned().into_iter().collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, word: &str) -> bool {
        self.0.iter().any(|own| own == word)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.0.iter().any(|word| other.has(word))
    }

    pub fn is_within(&self, other: &Self) -> bool {
        self.0.iter().all(|word| other.has(word))
    }

    /// Whether one is the other with more words, as `ipProtocol` is of `protocol`.
    pub fn is_like(&self, other: &Self) -> bool {
        self.overlaps(other) && (self.is_within(other) || other.is_within(self))
    }
}

fn stem(word: &str) -> String {
    if let Some((short, _)) = ABBREVIATIONS.iter().find(|(_, long)| *long == word) {
        return (*short).to_owned();
    }
    match word {
        "tagging" => "tag".to_owned(),
        _ if word.ends_with("sses") => word.trim_end_matches('s').trim_end_matches('e').to_owned(),
        _ if word.ends_with("ss") => word.to_owned(),
        _ => match word.strip_suffix("ies") {
            Some(start) => format!("{start}y"),
            None => word.strip_suffix('s').unwrap_or(word).to_owned(),
        },
    }
}
