//! Adds top-level blocks to a module, each in the file where its kind lives.

use std::rc::Rc;

use unclick_model::Expr;

use super::Draft;
use crate::files::{File, TextEdit};
use crate::layout::Container;
use crate::syntax::{Block, Syntax};
use crate::traced::{BlockSite, ModuleInstance, Scope};

pub(crate) const SECRETS_FILE: &str = "secrets.auto.tfvars";

/// What a new variable says besides its name.
pub(crate) struct Variable<'a> {
    pub ty: &'a str,
    pub default: Option<&'a str>,
    pub is_sensitive: bool,
}

impl Draft<'_> {
    /// The name, with a number if the module has a block of that kind with it.
    pub(crate) fn claim(&mut self, instance: &ModuleInstance, kind: &'static str, name: &str) -> String {
        let module = &instance.module;
        let names = std::iter::once(name.to_owned()).chain((2..usize::MAX).map(|number| format!("{name}_{number}")));
        let mut names = names.filter(|name| module.get(kind, name).is_none());
        names.find(|name| self.claimed.insert((module.folder.clone(), kind, name.clone()))).unwrap_or_default()
    }

    pub(crate) fn declare_variable(
        &mut self,
        instance: &Rc<ModuleInstance>,
        name: &str,
        description: &str,
        variable: &Variable,
    ) -> Option<String> {
        let name = self.claim(instance, "variable", name);
        let description = self.editor.printer().value(&Expr::text(description));
        let mut lines = vec![format!("  description = {description}"), format!("  type        = {}", variable.ty)];
        lines.extend(variable.default.map(|default| format!("  default     = {}", default.trim_end())));
        lines.extend(variable.is_sensitive.then(|| "  sensitive   = true".to_owned()));
        let code = format!("variable \"{name}\" {{\n{}\n}}", lines.join("\n"));
        self.add_block(instance, &|block| block.kind == "variable", "variables", &code)?;
        Some(name)
    }

    pub(crate) fn declare_output(
        &mut self,
        instance: &Rc<ModuleInstance>,
        name: &str,
        description: &str,
        value: &str,
    ) -> Option<String> {
        let (name, description) =
            (self.claim(instance, "output", name), self.editor.printer().value(&Expr::text(description)));
        let code = format!("output \"{name}\" {{\n  description = {description}\n  value       = {value}\n}}");
        self.add_block(instance, &|block| block.kind == "output", "outputs", &code)?;
        Some(name)
    }

    /// Adds a block after the last one like it, in the file that has most of those, or else to the file `stem.tf`.
    pub(crate) fn add_block(
        &mut self,
        instance: &Rc<ModuleInstance>,
        is_like: &dyn Fn(&Block) -> bool,
        stem: &str,
        code: &str,
    ) -> Option<()> {
        let module = &instance.module;
        (!module.is_fetched).then_some(())?;
        let usable = |file: &&Rc<File>| {
            !file.is_json() && !file.name().contains("override") && self.editor.may_change(&Scope::of(instance, file))
        };
        let count =
            |file: &File| file.body().map_or(0, |body| body.blocks.iter().filter(|block| is_like(block)).count());
        let best =
            module.files.iter().rev().filter(usable).filter(|file| count(file) > 0).max_by_key(|file| count(file));
        let stems = [stem.to_owned(), format!("{stem}_{}", self.purpose.file_suffix)]
            .into_iter()
            .chain((2..usize::MAX).map(|number| format!("{stem}_{}_{number}", self.purpose.file_suffix)));
        let mut paths = stems.map(|stem| module.folder.join(format!("{stem}.tf")));
        let named = || {
            paths.find(|path| match self.editor.files.get(path) {
                Some(file) => usable(&&file),
                None => !path.with_extension("tofu").exists() && path.symlink_metadata().is_err(),
            })
        };
        let path = best.map(|file| file.path.clone()).or_else(named)?;
        let Some(file) = self.editor.files.get(&path) else {
            let gap = if self.edits.iter().any(|edit| edit.path == path) { "\n" } else { "" };
            self.edits.push(TextEdit { path, span: 0..0, text: format!("{gap}{code}\n") });
            return Some(());
        };
        let body = file.body().ok()?;
        let place = body.blocks.iter().rposition(|block| is_like(block)).map_or(body.entries.len(), |last| last + 1);
        self.push(&Scope::of(instance, &file), Container::of_block(&body).insert(&file, place, code, true))
    }

    /// Gives a root variable a value in the private file of secrets.
    pub(crate) fn assign_secret(&mut self, root: &Rc<ModuleInstance>, name: &str, value: &Expr) -> Option<()> {
        let folder = &root.module.folder;
        let names = std::iter::once(SECRETS_FILE.to_owned())
            .chain((2..usize::MAX).map(|number| format!("secrets.{number}.auto.tfvars")));
        let is_usable = |path: &std::path::PathBuf| {
            self.editor.files.get(path).is_none_or(|file| self.editor.may_change(&Scope::of(root, &file)))
        };
        self.assign(root, &names.map(|name| folder.join(name)).find(is_usable)?, name, value)
    }

    /// Gives a root variable a value in a file of values, which is made if need be.
    pub(crate) fn assign(
        &mut self,
        root: &Rc<ModuleInstance>,
        path: &std::path::Path,
        name: &str,
        value: &Expr,
    ) -> Option<()> {
        let Some(file) = self.editor.files.get(path) else {
            let text = format!("{name} = {}\n", self.in_syntax(value, Syntax::Native, true)?);
            self.edits.push(TextEdit { path: path.to_owned(), span: 0..0, text });
            return Some(());
        };
        let scope = Scope { is_constant: true, ..Scope::of(root, &file) };
        self.insert_argument(&BlockSite { scope, block: file.body().ok()? }, name, value)
    }
}
