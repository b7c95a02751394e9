//! Puts the arguments that the config file names in `ignore_changes`.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use unclick_model::{Block, Ignored, Nesting, Snapshot, Step, Type};

use crate::{WrongUsage, console};
use unclick_scan::Cloud;
use unclick_scan::TypeSettings;

const BECAUSE: &str =
    "The settings of the import say that these change outside Terraform. To change one, remove it here first.";

pub fn apply(snapshot: &mut Snapshot, settings: &TypeSettings, cloud: &dyn Cloud) -> Result<()> {
    let mut by_type: BTreeMap<String, Vec<Vec<Step>>> = BTreeMap::new();
    for (name, arguments) in &settings.ignored {
        let mut blocks = Vec::new();
        for ty in settings.types(cloud, name)? {
            let Some(schema) = snapshot.schemas.get(&ty) else { continue };
            blocks.push((ty, schema.read()?.block));
        }
        for argument in arguments {
            let found: Vec<_> = blocks.iter().filter_map(|(ty, block)| Some((ty, steps(block, argument)?))).collect();
            // Of a name for several types, the one that has the argument may not be in this snapshot.
            if let ([], [(ty, block)]) = (found.as_slice(), blocks.as_slice())
                && ty == name
            {
                let known =
                    block.attributes.iter().filter(|(_, attribute)| attribute.is_settable()).map(|(name, _)| name);
                let advice = console::suggestion(argument, known.chain(block.blocks.keys()).map(String::as_str));
                bail!(WrongUsage(format!(
                    "cannot use {}: {ty} has no argument '{argument}'{advice}",
                    settings.file.display()
                )));
            }
            if found.is_empty() && !blocks.is_empty() {
                console::warn(&format!("nothing here that '{name}' stands for has the argument '{argument}'"));
            }
            found.into_iter().for_each(|(ty, path)| by_type.entry(ty.clone()).or_default().push(path));
        }
    }
    for resource in &mut snapshot.resources {
        let mut paths: Vec<Vec<Step>> = Vec::new();
        for path in by_type.get(&resource.key.ty).into_iter().flatten() {
            let mut known = resource.ignored.iter().flat_map(|group| &group.paths).chain(&paths);
            if !known.any(|prefix| path.starts_with(prefix)) {
                paths.push(path.clone());
            }
        }
        resource.ignored.extend((!paths.is_empty()).then(|| Ignored { paths, because: BECAUSE.into() }));
    }
    Ok(())
}

/// `tags.Owner` is a key of a map, and `root_block_device.iops` an argument of a block that there is one of.
fn steps(block: &Block, dotted: &str) -> Option<Vec<Step>> {
    let (name, rest) = dotted.split_once('.').map_or((dotted, None), |(name, rest)| (name, Some(rest)));
    let inner = match (block.attributes.get(name), block.blocks.get(name), rest) {
        (Some(attribute), _, None) if attribute.is_settable() => Vec::new(),
        (Some(attribute), _, Some(key)) if attribute.is_settable() && matches!(attribute.ty, Type::Map(_)) => {
            vec![Step::Key(key.into())]
        }
        (_, Some(_), None) => Vec::new(),
        (_, Some(nested), Some(rest)) => match nested.nesting {
            Nesting::Single | Nesting::Group => steps(&nested.block, rest)?,
            Nesting::List if nested.max_items == 1 => [vec![Step::Index(0)], steps(&nested.block, rest)?].concat(),
            _ => return None,
        },
        _ => return None,
    };
    Some([vec![Step::Attribute(name.into())], inner].concat())
}
