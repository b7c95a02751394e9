//! How the root module requires and configures a provider.

use std::collections::BTreeSet;
use std::path::Path;

use hcl::edit::expr::Expression;
use serde_json::Value;

use crate::block::Block;
use crate::evaluate::Evaluator;
use crate::{Error, Project, syntax};

/// How the root module names, constrains and aliases one provider.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ProviderUse {
    pub local_name: String,
    /// The version in the lock file.
    pub locked: Option<String>,
    pub constraint: Option<String>,
    pub aliases: BTreeSet<String>,
}

fn member<'a>(requirement: &'a Expression, name: &str) -> Option<&'a str> {
    requirement.as_object()?.iter().find(|(key, _)| syntax::key(key) == Some(name))?.1.expr().as_str()
}

/// The expression at a path of nested blocks. A dynamic block becomes a loop that gives it, or null.
fn setting(block: &Block, path: &[&str]) -> Option<String> {
    let (name, rest) = path.split_first()?;
    if let Some(value) = block.arguments.get(*name) {
        return Some(
            rest.iter().fold(format!("({value}\n)"), |whole, part| format!("lookup({whole}, \"{part}\", null)")),
        );
    }
    let inner = block.blocks.iter().find(|inner| inner.name() == *name)?;
    let Some(each) = inner.get("for_each").filter(|_| inner.kind == "dynamic") else { return setting(inner, rest) };
    let iterator = inner.get("iterator").map_or_else(|| (*name).to_owned(), ToString::to_string);
    let value = setting(inner.all("content").next()?, rest)?;
    Some(format!("one([for {iterator} in [for k, v in ({each}\n) : {{ key = k, value = v }}] : {value}])"))
}

impl Project {
    pub(crate) fn default_provider(&self, local_name: &str) -> Option<&Block> {
        self.tree.root().providers.get(&(local_name.to_owned(), String::new()))
    }

    /// Finds how the root module uses the provider `namespace/name`.
    pub fn provider(&self, namespace: &str, name: &str) -> ProviderUse {
        let is_it = |source: &str| {
            let mut parts = source.rsplit('/');
            parts.next().is_some_and(|last| last.eq_ignore_ascii_case(name))
                && parts.next().unwrap_or("hashicorp").eq_ignore_ascii_case(namespace)
        };
        let root = self.tree.root();
        let requirements =
            root.required_providers.iter().filter(|(local, value)| is_it(member(value, "source").unwrap_or(local)));
        let required = requirements.min_by_key(|(local, _)| (self.default_provider(local).is_none(), *local != name));
        let local_name = match required {
            Some((local, _)) => local.clone(),
            None if root.required_providers.contains_key(name) => format!("{namespace}-{name}"),
            None => name.to_owned(),
        };
        let default = self.default_provider(&local_name);
        let constraint = required.and_then(|(_, value)| member(value, "version").or(value.as_str()));
        let locked = self.lock_file.all("provider").find(|entry| entry.labels.iter().any(|source| is_it(source)));
        let aliases = root.providers.keys().filter(|(provider, alias)| *provider == local_name && !alias.is_empty());
        ProviderUse {
            locked: locked.and_then(|entry| entry.text("version")).map(String::from),
            constraint: constraint.or_else(|| default?.text("version")).map(String::from),
            aliases: aliases.map(|(_, alias)| alias.clone()).collect(),
            local_name,
        }
    }

    /// The value of an argument of the default provider block, before the provider converts it to its own type.
    /// What cannot be evaluated here goes to the `console` of `program`, or else of the one on `PATH`.
    pub fn provider_value(
        &self,
        local_name: &str,
        path: &[&str],
        program: Option<&Path>,
    ) -> Result<Option<Value>, Error> {
        self.provider_value_by(local_name, path, |expr| self.console(program, expr))
    }

    /// The value of an argument of an aliased provider block, if it can be evaluated here.
    pub fn alias_value(&self, local_name: &str, alias: &str, path: &[&str]) -> Option<Value> {
        let block = self.tree.root().providers.get(&(local_name.to_owned(), alias.to_owned()))?;
        let expr = hcl::edit::parser::parse_expr(&setting(block, path)?).ok()?;
        serde_json::to_value(Evaluator::new(self).ok()?.value(&expr, 0).ok()?).ok()
    }

    /// Like `provider_value`, but starts no program: `ask` gets the input that `console` would.
    #[cfg(feature = "fuzzing")]
    pub fn provider_value_alone(&self, local_name: &str, path: &[&str], ask: fn(&str)) -> Result<Option<Value>, Error> {
        self.provider_value_by(local_name, path, |expr| {
            ask(&crate::console::question(expr));
            Ok(None)
        })
    }

    fn provider_value_by(
        &self,
        local_name: &str,
        path: &[&str],
        console: impl FnOnce(Expression) -> Result<Option<Value>, Error>,
    ) -> Result<Option<Value>, Error> {
        let Some(block) = self.default_provider(local_name) else { return Ok(None) };
        let Some(code) = setting(block, path) else { return Ok(None) };
        let failed = |cause| Error::Value { place: block.place.clone(), argument: path.join("."), cause };
        let expr = hcl::edit::parser::parse_expr(&code).map_err(|error| failed(error.message().to_owned()))?;
        let value = match Evaluator::new(self)?.value(&expr, 0) {
            Ok(value) => serde_json::to_value(value).map_err(|error| failed(error.to_string()))?,
            Err(reason) => match console(expr) {
                Ok(Some(value)) => value,
                Ok(None) => return Err(failed(format!("{reason}, and `console` does not know the value either"))),
                Err(error) => return Err(failed(format!("{reason}, and {error}"))),
            },
        };
        Ok(Some(value).filter(|value| !value.is_null()))
    }
}
