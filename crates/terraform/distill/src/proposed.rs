//! The state that Terraform proposes to a provider before it asks for a plan.

use unclick_model::{Block, NestedBlock, Nesting, Value};

/// `config` with the computed attributes that it leaves null taken from `prior`. `config` may be sparse.
pub(crate) fn proposed(block: &Block, prior: &Value, config: &Value) -> Value {
    let attributes = block.attributes.iter().map(|(name, attribute)| {
        let (prior, config) = (prior.get(name), config.get(name));
        let value = match &attribute.nested {
            _ if attribute.computed && config.is_null() => prior.clone(),
            Some(nested) if !config.is_null() => proposed_nested(nested, prior, config),
            _ => config.clone(),
        };
        (name.clone(), value)
    });
    let blocks = block
        .blocks
        .iter()
        .map(|(name, nested)| (name.clone(), proposed_nested(nested, prior.get(name), config.get(name))));
    Value::Map(attributes.chain(blocks).collect())
}

fn proposed_nested(nested: &NestedBlock, prior: &Value, config: &Value) -> Value {
    let block = &nested.block;
    let priors = if let Value::List(items) = prior { items.as_slice() } else { &[] };
    match (nested.nesting, config) {
        (Nesting::Single, Value::Null) => Value::Null,
        (Nesting::Single | Nesting::Group, _) => proposed(block, prior, config),
        (Nesting::Map, Value::Map(members)) => {
            Value::Map(members.iter().map(|(key, item)| (key.clone(), proposed(block, prior.get(key), item))).collect())
        }
        (Nesting::Map, _) => Value::Map([].into()),
        (Nesting::List, Value::List(items)) => {
            let partners = priors.iter().chain(std::iter::repeat(&Value::Null));
            Value::List(items.iter().zip(partners).map(|(item, prior)| proposed(block, prior, item)).collect())
        }
        (Nesting::Set, Value::List(items)) => {
            let mut unused: Vec<&Value> = priors.iter().collect();
            let mut merged: Vec<Value> = Vec::new();
            for item in items {
                // An element's partner differs from it only in what the provider computed.
                let partner = unused.iter().position(|prior| proposed(block, prior, item) == **prior);
                merged
                    .push(partner.map_or_else(|| proposed(block, &Value::Null, item), |at| unused.remove(at).clone()));
            }
            merged.sort();
            Value::List(merged)
        }
        (Nesting::List | Nesting::Set, _) => Value::List(Vec::new()),
    }
}
