//! Gives values to the variables that a fresh clone lacks, for the length of the run.

use std::collections::BTreeMap;
use std::path::Path;

use unclick_edit::Editor;
use unclick_model::Value;
use unclick_verify::PlanError;
use walkdir::WalkDir;

/// For a secret that no resource shows. What it differs in counts as code that is ahead, and so is left alone.
pub const PLACEHOLDER: &str = "unclick-has-no-value-for-this";

/// What the resources show of the variables that a plan has asked for.
pub fn recovered(editor: &Editor, root: &Path, errors: &[PlanError]) -> BTreeMap<String, Value> {
    let is_asked = |name: &str| {
        errors.iter().any(|error| {
            error.message.starts_with("No value for required variable")
                && error.message.contains(&format!("\"{name}\""))
        })
    };
    // Where there are files to pass with --var-file, a plain variable is more likely forgotten than kept out of git.
    let is_values = |name: &str| {
        name.trim_end_matches(".json").ends_with(".tfvars")
            && !name.contains(".auto.")
            && !name.starts_with("terraform.")
    };
    let mut files = WalkDir::new(root).max_depth(2).into_iter().flatten();
    let has_var_files = files.any(|file| is_values(&file.file_name().to_string_lossy()));
    let mut found = editor.recovered_variables();
    let value = |(name, is_sensitive): (String, bool)| {
        let value = found
            .remove(&name)
            .filter(|_| is_sensitive || !has_var_files)
            .or_else(|| is_sensitive.then(|| PLACEHOLDER.into()));
        Some((name, value?))
    };
    editor.missing_variables().into_iter().filter(|(name, _)| is_asked(name)).filter_map(value).collect()
}
