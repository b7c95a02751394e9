//! The folders of providers that a Terraform or OpenTofu CLI configuration names.

use std::ffi::OsString;
use std::path::PathBuf;

use hcl_edit::expr::Expression;
use hcl_edit::structure::Body;

/// The plugin cache, then each filesystem mirror. A file that does not parse names none: that is Terraform's to report.
pub fn provider_dirs(text: &str, variable: &dyn Fn(&str) -> Option<OsString>) -> Vec<PathBuf> {
    let Ok(config) = text.parse::<Body>() else { return Vec::new() };
    let cache = string(&config, "plugin_cache_dir").map(|dir| expand(&dir, variable));
    let mirrors = config
        .get_blocks("provider_installation")
        .flat_map(|installation| installation.body.get_blocks("filesystem_mirror"))
        .filter_map(|mirror| string(&mirror.body, "path"));
    cache.into_iter().chain(mirrors.map(PathBuf::from)).collect()
}

fn string(body: &Body, name: &str) -> Option<String> {
    match &body.get_attribute(name)?.value {
        Expression::String(text) => Some(text.as_str().to_owned()),
        // These files have no templates: `${HOME}` is plain text.
        template @ Expression::StringTemplate(_) => template.to_string().split('"').nth(1).map(str::to_owned),
        _ => None,
    }
}

/// Replaces `$NAME` and `${NAME}`.
fn expand(text: &str, variable: &dyn Fn(&str) -> Option<OsString>) -> PathBuf {
    let mut pieces = text.split('$');
    let mut expanded = OsString::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let name_length = piece.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
        let braced = piece.strip_prefix('{').and_then(|inner| inner.split_once('}'));
        let (name, rest) = braced.unwrap_or_else(|| piece.split_at(name_length.unwrap_or(piece.len())));
        expanded.push(variable(name).unwrap_or_default());
        expanded.push(rest);
    }
    expanded.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dirs(text: &str) -> Vec<PathBuf> {
        provider_dirs(text, &|name| (name == "HOME").then(|| "/me".into()))
    }

    #[test]
    fn finds_the_cache_and_every_filesystem_mirror() {
        let text = r#"
            provider_installation {
              filesystem_mirror {
                path    = "/first"
                include = ["*/*"]
              }
              direct {}
              filesystem_mirror { path = "/second" }
            }
            # plugin_cache_dir = "/old"
            plugin_cache_dir = "$HOME/cache"
        "#;
        assert_eq!(dirs(text), ["/me/cache", "/first", "/second"].map(PathBuf::from));
    }

    #[test]
    fn expands_variables_in_braces() {
        assert_eq!(dirs(r#"plugin_cache_dir = "${HOME}_2/cache$UNSET" # shared"#), [PathBuf::from("/me_2/cache")]);
    }

    #[test]
    fn a_broken_file_names_nothing() {
        assert!(dirs("plugin_cache_dir = {").is_empty());
    }
}
