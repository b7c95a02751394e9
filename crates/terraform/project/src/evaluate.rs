//! Evaluates expressions of the root module. It declines wherever its answer might differ from Terraform's.

use std::collections::{BTreeMap, HashMap};
use std::env;

use hcl::edit::expr::Expression;
use hcl::eval::Evaluate;
use hcl::{Map, Value};

use crate::analysis::ExprAnalysis;
use crate::block::Block;
use crate::{Error, MAX_HOPS, Project, files, functions, json};

/// Locals that repeat each other can double a value at each step.
const MAX_VALUE_BYTES: usize = 1 << 20;
/// Of all that working out one setting may copy.
const MAX_COPIED_BYTES: usize = 128 << 20;

pub(crate) struct Evaluator<'a> {
    project: &'a Project,
    /// What the variable files assign.
    assigned: BTreeMap<String, Expression>,
    locals: HashMap<String, Value>,
    copied: usize,
}

/// Of the sorted names in a folder, the files of values that Terraform loads by itself. The last one wins.
pub fn automatic_var_files(names: &[String]) -> impl Iterator<Item = &str> {
    let named = move |is_it: fn(&str) -> bool| {
        names.iter().map(String::as_str).filter(move |name| is_it(name.trim_end_matches(".json")))
    };
    named(|name| name == "terraform.tfvars").chain(named(|name| name.ends_with(".auto.tfvars")))
}

impl<'a> Evaluator<'a> {
    /// Reads the variables' values from the files that Terraform loads by itself.
    pub fn new(project: &'a Project) -> Result<Self, Error> {
        let names = files::names_in(&project.folder)?;
        let mut assigned = BTreeMap::new();
        let automatic = automatic_var_files(&names).map(|name| project.folder.join(name));
        for path in automatic.chain(project.var_files.iter().cloned()).filter(|path| path.is_file()) {
            if path.extension().is_some_and(|ending| ending == "json") {
                let values = files::json(&path)?;
                let values = values.as_object().into_iter().flatten();
                assigned.extend(values.map(|(name, value)| (name.clone(), json::expression(value, json::literal))));
            } else {
                assigned.extend(Block::read(&path)?.arguments);
            }
        }
        Ok(Self { project, assigned, locals: HashMap::new(), copied: 0 })
    }

    /// Its value, or why that is not known.
    pub fn value(&mut self, expr: &Expression, hops: usize) -> Result<Value, String> {
        let analysis = ExprAnalysis::of(expr);
        if analysis.is_unsupported {
            return Err("it has a loop, arithmetic or nested templates".into());
        }
        let mut roots: HashMap<String, Map<String, Value>> = HashMap::new();
        for (root, name) in analysis.names.iter().cloned() {
            let value = match (root.as_str(), name.as_str()) {
                ("var" | "terraform", _) if self.project.may_run_remotely() => {
                    return Err(format!("{root}.{name} may be set by the remote workspace"));
                }
                ("var", _) => self.variable(&name)?,
                ("local", _) => self.local(&name, hops)?,
                ("terraform" | "tofu", "workspace") => self.project.workspace.as_str().into(),
                _ => continue,
            };
            roots.entry(root).or_default().insert(name, value);
        }
        self.check_copy_limit(analysis.most_copied(roots.values().flat_map(Map::values)))?;
        let mut context = functions::context();
        roots.into_iter().for_each(|(root, values)| context.declare_var(root, Value::Object(values)));
        hcl::Expression::from(expr.clone()).evaluate(&context).map_err(|error| match error.kind() {
            hcl::eval::ErrorKind::UndefinedVar(root) => format!("it refers to {root}.*"),
            hcl::eval::ErrorKind::UndefinedFunc(name) => format!("it calls {name}()"),
            // The other messages quote values, which may be secret.
            _ => "it does not evaluate as it stands".into(),
        })
    }

    /// Counts what evaluating may copy against the limit, beforehand, since evaluating cannot be stopped.
    fn check_copy_limit(&mut self, bytes: usize) -> Result<(), String> {
        self.copied = self.copied.saturating_add(bytes);
        if self.copied > MAX_COPIED_BYTES {
            return Err(format!("it may build values past the limit of {} MiB", MAX_COPIED_BYTES >> 20));
        }
        Ok(())
    }

    fn local(&mut self, name: &str, hops: usize) -> Result<Value, String> {
        if let Some(value) = self.locals.get(name) {
            return Ok(value.clone());
        }
        if hops > MAX_HOPS {
            return Err(format!("local.{name} is in a cycle, or more than {MAX_HOPS} locals deep"));
        }
        let expr = self.project.tree.root().locals.get(name).ok_or_else(|| format!("local.{name} is not declared"))?;
        let value = self.value(expr, hops + 1)?;
        // Reading it back limits its depth too.
        let text = serde_json::to_string(&value).ok().filter(|text| text.len() <= MAX_VALUE_BYTES);
        text.and_then(|text| serde_json::from_str::<serde_json::Value>(&text).ok())
            .ok_or_else(|| format!("local.{name} is too large"))?;
        self.locals.insert(name.to_owned(), value.clone());
        Ok(value)
    }

    fn variable(&mut self, name: &str) -> Result<Value, String> {
        let block =
            self.project.tree.root().variables.get(name).ok_or_else(|| format!("var.{name} is not declared"))?;
        let ty = block.get("type");
        let is_text =
            ty.is_none_or(|ty| ty.as_variable().is_some_and(|ty| ["string", "number", "bool"].contains(&ty.as_str())));
        let given = match (self.assigned.get(name), env::var(format!("TF_VAR_{name}"))) {
            (Some(assigned), _) => Some(assigned.clone()),
            (_, Ok(text)) if is_text => Some(text.into()),
            (_, Ok(code)) => Some(code.trim().parse().map_err(|_| format!("TF_VAR_{name} is not valid HCL"))?),
            _ => None,
        };
        let is_nullable = block.get("nullable").and_then(Expression::as_bool) != Some(false);
        let given = given.filter(|given| is_nullable || !given.is_null()).or_else(|| block.get("default").cloned());
        let given = given.ok_or_else(|| format!("var.{name} has no value: set TF_VAR_{name}"))?;
        let analysis = ExprAnalysis::of(&given);
        self.check_copy_limit(analysis.most_copied([]))?;
        let value =
            (!analysis.is_unsupported).then(|| hcl::Expression::from(given).evaluate(&hcl::eval::Context::new()));
        let value = value.and_then(Result::ok).ok_or_else(|| format!("the value of var.{name} is not a plain one"))?;
        match ty {
            Some(ty) => functions::convert(value, ty).ok_or_else(|| format!("var.{name} needs converting to its type")),
            None => Ok(value),
        }
    }
}
