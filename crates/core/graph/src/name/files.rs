//! The files beside the code, each named after its resource.

use std::collections::HashMap;

use unclick_model::{Expr, Key};

use crate::load::node::Node;
use crate::load::words::Namespace;

#[derive(Default)]
pub(crate) struct Files {
    /// Each file's path, and its name beside the snapshot.
    pub by_resource: HashMap<Key, Vec<(String, String)>>,
    stems: Namespace,
}

impl Files {
    /// Starts with these file stems taken.
    pub fn avoiding(stems: impl IntoIterator<Item = String>) -> Self {
        Self { stems: Namespace::of(stems), ..Self::default() }
    }

    /// Renames the files that a node uses after its label.
    pub fn name_after(&mut self, node: &mut Node) {
        for expr in node.body.values_mut() {
            expr.rewrite(&mut |expr| {
                if let Expr::File(source) = expr {
                    let path = format!(
                        "files/{}.{}",
                        self.stems.claim(&node.label),
                        source.rsplit('.').next().unwrap_or_default()
                    );
                    let saved = (path.clone(), std::mem::replace(source, path));
                    self.by_resource.entry(node.key.clone()).or_default().push(saved);
                }
            });
        }
    }
}
