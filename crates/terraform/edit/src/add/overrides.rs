//! Has a resource ignore an argument, without a change to its own file.

use unclick_model::Address;

use crate::Editor;
use crate::files::TextEdit;
use crate::syntax::{Kind, Syntax};

impl Editor {
    /// Writes an override file that adds the arguments to the resource's `ignore_changes`, below a comment. Returns
    /// false if that would hold for another resource too, or if the block's own list cannot be repeated.
    pub fn ignore_by_override(&mut self, address: &Address, arguments: &[String], comment: &str) -> bool {
        let files = self.override_file(address, arguments, comment).and_then(|edit| self.files.with(&[edit]));
        files.map(|files| self.files = files).is_some()
    }

    fn override_file(&self, address: &Address, arguments: &[String], comment: &str) -> Option<TextEdit> {
        let resource = self.resource(address)?;
        let (scope, ty, label) = (&resource.site.scope, &address.ty, &address.instance.label);
        let (module, is_alone) = (&scope.instance.module, scope.rounds().all(|round| round.count == 1));
        let is_own =
            !module.is_fetched && module.folder.starts_with(&self.setup.root) && !self.is_shared(&scope.instance);
        (is_own && is_alone && resource.declared.0.len() == 1).then_some(())?;
        // An override takes the place of the whole list.
        let lifecycle = resource.site.block.blocks.iter().filter(|block| block.kind == "lifecycle");
        let mut ignored: Vec<&str> = Vec::new();
        for list in lifecycle.filter_map(|block| block.attribute("ignore_changes")) {
            let (Kind::List(items), Syntax::Native) = (&list.value.kind, list.value.syntax) else { return None };
            ignored.extend(items.iter().map(|item| &scope.file.text[item.span.clone()]));
        }
        ignored.extend(arguments.iter().map(String::as_str));

        let stem = crate::identifier(&format!("{label} {}", crate::noun(address)));
        let stems = std::iter::once(stem.clone()).chain((2..usize::MAX).map(|number| format!("{stem}_{number}")));
        let mut paths = stems.map(|stem| module.folder.join(format!("{stem}_override.tf")));
        let path = paths.find(|path| self.files.get(path).is_none() && !path.with_extension("tofu").exists())?;
        let comment: String = comment.lines().flat_map(|line| ["# ", line, "\n"]).collect();
        let list = ignored.join(", ");
        let text = format!(
            "{comment}resource \"{ty}\" \"{label}\" {{\n  lifecycle {{\n    ignore_changes = [{list}]\n  }}\n}}\n"
        );
        Some(TextEdit { path, span: 0..0, text })
    }
}
