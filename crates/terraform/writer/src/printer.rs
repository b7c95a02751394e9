//! Pieces of code, to be put into files that people wrote.

use unclick_model::program::{DataBlock, Import, Program, ResourceBlock, Variable};
use unclick_model::rules::Rules;
use unclick_model::{Body, Expr};

use crate::builder::{Builder, key};
use crate::{blocks, hcl};

/// Prints as the generated code does, with no indentation and no line break at the end.
pub struct Printer(Program);

impl Printer {
    /// The rules give the order of arguments and keys.
    pub fn new(rules: &Rules) -> Self {
        Self(Program { leading_keys: rules.leading_keys.clone(), dialect: rules.dialect.clone(), ..Program::default() })
    }

    fn builder(&self) -> Builder<'_> {
        Builder { program: &self.0 }
    }

    /// A value, without heredocs.
    pub fn value(&self, expr: &Expr) -> String {
        hcl::value(&self.builder().value(expr), 0)
    }

    /// Like `value`, but an object stays on one line where it fits.
    pub fn compact(&self, expr: &Expr) -> String {
        hcl::value(&self.builder().compact(expr), 0)
    }

    /// The key of an object.
    pub fn key(name: &str) -> String {
        hcl::value(&key(name), 0)
    }

    /// Arguments and nested blocks.
    pub fn body(&self, body: &Body) -> String {
        hcl::body(&self.builder().body(body, &[]), 0).trim_end().to_owned()
    }

    /// A `resource` block.
    pub fn resource(&self, resource: &ResourceBlock) -> String {
        hcl::body(&self.builder().resource(resource), 0).trim_end().to_owned()
    }

    /// A `data` block.
    pub fn data(&self, data: &DataBlock) -> String {
        hcl::body(&[self.builder().data(data)], 0).trim_end().to_owned()
    }

    /// A `variable` block.
    pub fn variable(&self, variable: &Variable) -> String {
        hcl::body(&[self.builder().variable(variable)], 0).trim_end().to_owned()
    }

    /// An `import` block.
    pub fn import(import: &Import) -> String {
        hcl::body(&[blocks::import(import)], 0).trim_end().to_owned()
    }
}
