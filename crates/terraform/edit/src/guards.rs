//! Keeps up the checksum in a generated postcondition, which stops an edit that would send a blank secret.

use std::rc::Rc;

use unclick_model::{Address, Expr, Step, Value};

use crate::syntax::{Block, Kind, Node};
use crate::{Editor, Wish};

/// Stands for the checksum among a resource's arguments. No argument can have this name.
pub(crate) const CHECKSUM: &str = "(checksum)";

/// The arguments in `startswith(sha256(jsonencode([self.a, self.b])), CHECKSUM)`, and the checksum.
pub(crate) fn guard(resource: &Block) -> Option<(Vec<&str>, &Rc<Node>)> {
    let lifecycle = resource.blocks.iter().find(|block| block.kind == "lifecycle")?;
    let mut found = None;
    for condition in lifecycle.blocks.iter().filter_map(|block| block.attribute("condition")) {
        condition.value.visit(None, &mut |node, _| {
            if let Kind::Call { name, arguments, .. } = &node.kind
                && let ("startswith", [sum, checksum]) = (name.as_str(), &arguments[..])
                && matches!(&sum.kind, Kind::Call { name, .. } if name == "sha256")
            {
                let mut guarded = Vec::new();
                sum.visit(None, &mut |part, _| {
                    guarded.extend(if let ["self", name] = part.names()[..] { Some(name) } else { None })
                });
                found = Some((guarded, checksum));
            }
        });
    }
    found
}

impl Editor {
    /// The checksum that must go with a new value of an argument. With the cloud's values, an apply sends nothing.
    pub fn checksum_for(&self, address: &Address, argument: &str, cloud: &Value) -> Option<Wish> {
        let resource = self.resource(address)?;
        let (guarded, _) = guard(&resource.site.block).filter(|(guarded, _)| guarded.contains(&argument))?;
        let values = Value::List(guarded.into_iter().map(|name| cloud.get(name).clone()).collect());
        let length = resource.config.members()?.get(CHECKSUM)?.text()?.len();
        let sum = unclick_disk::hash(values.json_encode().as_bytes()).ok()?;
        Some(Wish {
            address: address.clone(),
            path: vec![Step::Attribute(CHECKSUM.to_owned())],
            value: Expr::text(sum.get(..length)?),
        })
    }
}
