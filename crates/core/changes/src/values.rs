//! The two values of a change, as `verify` and `diff` show them.

use std::collections::BTreeMap;

use serde_json::Value as Json;
use unclick_diff::{HIDDEN, Setting};
use unclick_model::{Expr, Value};
use unclick_secrets::{Concealer, decode_base64};

use crate::Change;

/// Stands for the setting's own path while its values are compared.
const ROOT: &str = "value";
/// Stands for the path of a value that is a whole resource's.
const WHOLE: &str = "(settings)";

impl Change {
    /// What differs: the setting itself, or the places within it if it is long.
    pub(crate) fn settings(&self) -> Vec<Setting> {
        let path = self.setting.as_deref().unwrap_or(WHOLE).to_owned();
        if self.is_secret {
            return vec![Setting { path, old: Some(HIDDEN.into()), new: Some(HIDDEN.into()), secret: true }];
        }
        let [old, new] = [&self.code, &self.cloud].map(|value| value.clone().filter(|value| !value.is_null()));
        let whole = Setting { path, old, new, secret: false };
        if whole.old.is_none() && whole.new.is_none() {
            return Vec::new();
        }
        if let Some(decoded) = decoded(&whole) {
            return vec![decoded];
        }
        let inner = if whole.lines().len() > 1 { within(&whole) } else { Vec::new() };
        if inner.is_empty() { vec![whole] } else { inner }
    }
}

/// The innermost places at which two documents or collections differ.
fn within(whole: &Setting) -> Vec<Setting> {
    let (Some(old), Some(new)) = (&whole.old, &whole.new) else { return Vec::new() };
    let [old, new] = [old, new].map(|value| Expr::from(&Value::from(serde_json::json!({ ROOT: value }))));
    let placed = |setting: Setting| Setting { path: setting.path.replacen(ROOT, &whole.path, 1), ..setting };
    unclick_diff::settings([&old, &new], &BTreeMap::new(), &[]).into_iter().map(placed).collect()
}

/// The setting as text, if its values are several lines in base64, as user data is.
fn decoded(setting: &Setting) -> Option<Setting> {
    let decode = |value: &Json| decode_base64(value.as_str()?).filter(|text| text.lines().count() > 1);
    let texts: Vec<String> = setting.old.iter().chain(&setting.new).map(decode).collect::<Option<_>>()?;
    let secret = texts.iter().any(|text| Concealer::default().scrub(text) != *text);
    let mut shown = texts.into_iter().map(|text| if secret { HIDDEN.into() } else { Json::from(text) });
    let [old, new] = [&setting.old, &setting.new].map(|value| value.as_ref().and_then(|_| shown.next()));
    Some(Setting { path: format!("{} (decoded)", setting.path), old, new, secret })
}
