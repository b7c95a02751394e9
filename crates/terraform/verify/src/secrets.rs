//! Keeps secrets out of what is said about a plan. Most that unclick takes out of code are not marked as sensitive.

use std::fs;
use std::path::Path;

use serde_json::Value as Json;
use unclick_diff::{HIDDEN, Setting};
use unclick_model::{Body, Expr, Value};
use unclick_secrets::{Concealer, Hints, decode_base64};

use crate::difference::ChangedSetting;

const MAX_VALUES_BYTES: u64 = 32 << 20;
/// A shorter one could be part of any message by chance.
const MIN_QUOTED_LENGTH: usize = 4;

/// The values of variables that may be secrets.
#[derive(Default)]
pub(crate) struct Secrets(Vec<String>);

/// One side of a change, as a plan gives it. The marks have its shape, with `true` where they apply.
pub(crate) struct Side {
    pub values: Json,
    pub sensitive: Json,
    pub unknown: Json,
}

impl Secrets {
    /// Takes texts that are known to be secret.
    pub fn of(values: Vec<String>) -> Self {
        Self(values)
    }

    /// Those of `values` that are in no file of values but the private ones, and so were passed in some secret way.
    pub fn of_variables<'v>(values: impl Iterator<Item = &'v str>, folder: &Path) -> Self {
        let is_public = |name: &str| name.contains(".tfvars") && !name.starts_with("secrets.");
        let files = fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .filter(|file| is_public(&file.file_name().to_string_lossy()));
        let public: String =
            files.filter_map(|file| unclick_disk::read_text(&file.path(), MAX_VALUES_BYTES).ok()).collect();
        Self(
            values
                .filter(|value| !value.is_empty() && !public.contains(&format!("\"{value}\"")))
                .map(str::to_owned)
                .collect(),
        )
    }

    /// A message without the secrets that it quotes.
    pub fn scrub(&self, message: &str) -> String {
        let quotable = self.0.iter().filter(|secret| secret.len() >= MIN_QUOTED_LENGTH);
        Concealer::default().scrub(&quotable.fold(message.to_owned(), |text, secret| text.replace(secret, HIDDEN)))
    }

    /// Hides what the plan marks, what a variable holds, and what a scan would take for a secret.
    pub fn compare(&self, sides: [Side; 2]) -> Vec<ChangedSetting> {
        let (mut concealer, mut marked) = (Concealer::default(), Vec::new());
        let [old, new] = sides.map(|Side { values, sensitive, unknown }| {
            let mut body = match with_marks(values, &sensitive, &unknown, &mut marked) {
                Expr::Map(body) => body,
                _ => Body::new(),
            };
            concealer.conceal_properties(&mut body, Hints::default());
            Expr::Map(body)
        });
        let mut values = concealer.into_values();
        values.extend(marked.into_iter().enumerate().map(|(number, value)| (number.to_string(), value)));
        let variables: Vec<&str> = self.0.iter().map(String::as_str).collect();
        let hidden: Vec<&str> = values.values().map(String::as_str).chain(variables.iter().copied()).collect();
        let settings = unclick_diff::settings([&old, &new], &values, &variables);
        settings.into_iter().map(|planned| ChangedSetting { decoded: decoded(&planned, &hidden), planned }).collect()
    }
}

/// The setting as text, if its values are several lines in base64, as user data is.
fn decoded(setting: &Setting, hidden: &[&str]) -> Option<Setting> {
    // One line in base64 is more likely a key or a login than a document.
    let decode = |value: &Json| decode_base64(value.as_str()?).filter(|text| text.lines().count() > 1);
    let texts: Vec<String> = setting.old.iter().chain(&setting.new).map(decode).collect::<Option<_>>()?;
    // What is a secret on one side may have an earlier value on the other, so both are hidden.
    let secret = texts
        .iter()
        .any(|text| hidden.iter().any(|secret| text.contains(secret)) || Concealer::default().scrub(text) != *text);
    let mut shown = texts.into_iter().map(|text| if secret { HIDDEN.into() } else { Json::from(text) });
    let [old, new] = [&setting.old, &setting.new].map(|value| value.as_ref().and_then(|_| shown.next()));
    Some(Setting { path: format!("{} (decoded)", setting.path), old, new, secret })
}

/// A sensitive value goes to `marked`, and is named by its place there. What is not set is left out.
fn with_marks(value: Json, sensitive: &Json, unknown: &Json, marked: &mut Vec<String>) -> Expr {
    match value {
        _ if *unknown == true => Expr::Unreadable(Box::default()),
        Json::Null => Expr::Null,
        secret if *sensitive == true && secret != "" => {
            marked.push(secret.as_str().map_or_else(|| secret.to_string(), str::to_owned));
            Expr::Secret((marked.len() - 1).to_string())
        }
        Json::Array(items) => {
            let item = |(at, item): (usize, Json)| with_marks(item, &sensitive[at], &unknown[at], marked);
            Expr::List(items.into_iter().enumerate().map(item).collect())
        }
        Json::Object(mut members) => {
            for (name, _) in unknown.as_object().into_iter().flatten() {
                members.entry(name).or_insert(Json::Null);
            }
            let member = |(name, member): (String, Json)| {
                let expr = with_marks(member, &sensitive[&name], &unknown[&name], marked);
                let is_unset = expr == Expr::Null || matches!(&expr, Expr::List(items) if items.is_empty());
                (!is_unset).then_some((name, expr))
            };
            Expr::Map(members.into_iter().filter_map(member).collect())
        }
        plain => Expr::from(&Value::from(plain)),
    }
}
