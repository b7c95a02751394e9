//! The settings that a user calls secret or plain, whatever they look like.

use std::cell::RefCell;
use std::collections::BTreeSet;

use unclick_model::{Body, Expr, glob_matches};

use crate::settings::for_each_text;
use crate::text;

/// The settings that a user declared secret or plain, each by name or by part of its path, which may have `*` in it.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    secret: Vec<String>,
    plain: Vec<String>,
    used: RefCell<BTreeSet<String>>,
}

impl Choices {
    /// Takes the entries that are to count as secret, and those that are to count as plain.
    pub fn new(secret: Vec<String>, plain: Vec<String>) -> Self {
        Self { secret, plain, used: RefCell::default() }
    }

    /// Whether the user declared nothing.
    pub fn is_empty(&self) -> bool {
        self.secret.is_empty() && self.plain.is_empty()
    }

    /// The entries of `secret` that have matched nothing so far, and so may be misspelt.
    pub fn unused(&self) -> Vec<&String> {
        self.secret.iter().filter(|entry| !self.used.borrow().contains(*entry)).collect()
    }

    /// Whether they make a secret of anything in a configuration of this type.
    pub fn hide_any(&self, ty: &str, config: &Body) -> bool {
        let mut hides = false;
        if !self.secret.is_empty() {
            for_each_text(&mut Expr::Map(config.clone()), &mut vec![ty.to_owned()], &mut |path, part| {
                let named = |text: &str| text::find_named(text, &|name| self.is_secret(path, Some(name)));
                hides |= self.is_secret(path, None) || part.as_text().is_some_and(|text| !named(text).is_empty());
            });
        }
        hides
    }

    /// `path` starts with the resource's type. `name` is that of a part of the text there.
    pub(crate) fn is_secret(&self, path: &[String], name: Option<&str>) -> bool {
        let matching: Vec<&String> = matching(&self.secret, path, name).collect();
        self.used.borrow_mut().extend(matching.iter().copied().cloned());
        !matching.is_empty()
    }

    /// Where both are said, it is a secret.
    pub(crate) fn is_plain(&self, path: &[String], name: Option<&str>) -> bool {
        matching(&self.plain, path, name).next().is_some() && !self.is_secret(path, name)
    }
}

fn matching<'a>(entries: &'a [String], path: &[String], name: Option<&str>) -> impl Iterator<Item = &'a String> {
    let steps = path.iter().map(String::as_str).chain(name).filter(|_| !entries.is_empty());
    let setting = format!(".{}.", comparable(&steps.collect::<Vec<_>>().join(".")));
    entries.iter().filter(move |entry| glob_matches(&format!("*.{}.*", comparable(entry)), &setting))
}

/// So that `DB_PASSWORD`, `db-password` and `DbPassword` are one name, in either format.
fn comparable(setting: &str) -> String {
    setting.chars().filter(|c| c.is_alphanumeric() || ".*".contains(*c)).flat_map(char::to_lowercase).collect()
}
