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
            expr.substitute(|expr| {
                let Expr::File(source) = expr else { return None };
                let extension = source.rsplit('.').next().unwrap_or_default();
                let path = format!("files/{}.{extension}", self.stems.claim(&node.label));
                self.by_resource.entry(node.key.clone()).or_default().push((path.clone(), source.clone()));
                Some(Expr::File(path))
            });
        }
    }
}
