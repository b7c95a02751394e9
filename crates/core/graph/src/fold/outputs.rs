//! Lets a module hand out the values of its resources.

use std::collections::HashMap;

use unclick_model::Expr;
use unclick_model::program::Output;

use super::scope::Names;
use crate::load::words::Namespace;

#[derive(Default)]
pub(crate) struct Outputs {
    pub declared: Vec<Output>,
    known: HashMap<Expr, usize>,
    names: Namespace,
}

impl Outputs {
    /// The output that gives `value`, which must be a value that can cross a border.
    pub fn of(&mut self, value: &Expr, names: &Names) -> Option<&Output> {
        if !self.known.contains_key(value) {
            let (name, description, _) = names.describe(value)?;
            self.known.insert(value.clone(), self.declared.len());
            self.declared.push(Output { name: self.names.claim(&name), description, value: value.clone() });
        }
        self.declared.get(*self.known.get(value)?)
    }
}
