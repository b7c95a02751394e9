//! Tells each account's snapshot which of its values belong to the other accounts.

use std::collections::{BTreeSet, HashMap};

use unclick_model::rules::Rules;
use unclick_model::selection::Bond;
use unclick_model::{Expr, Neighbour, Snapshot};

use crate::Error;
use crate::load::node::Graph;

/// Tells each account's snapshot which of its values belong to the others. `snapshots` has one for each account.
pub fn record_neighbours(snapshots: &mut [Snapshot], rules: &Rules) -> Result<(), Error> {
    if snapshots.len() < 2 {
        return Ok(());
    }
    // None where several resources go by a value.
    let mut owners: HashMap<String, Option<Neighbour>> = HashMap::new();
    let mut mentions: Vec<BTreeSet<String>> = Vec::new();
    for snapshot in snapshots.iter() {
        let graph = Graph::load(snapshot, rules)?;
        let mut texts = BTreeSet::new();
        for node in &graph.nodes {
            for expr in node.body.values() {
                expr.visit(&mut |expr: &Expr| texts.extend(expr.as_text().map(str::to_owned)));
            }
            let is_own = !node.is_lookup && node.rules.ties.bond != Bond::Setting;
            for (attribute, value) in graph.identifiers(node).filter(|_| is_own) {
                let neighbour = || Neighbour {
                    account: snapshot.account.clone(),
                    key: node.key.clone(),
                    name: graph.names(node).next().map(str::to_owned),
                    attribute: attribute.to_owned(),
                    value: value.clone(),
                };
                let owner = owners.entry(value.clone()).or_insert_with(|| Some(neighbour()));
                owner.take_if(|owner| owner.key != node.key || owner.account != snapshot.account);
            }
        }
        mentions.push(texts);
    }
    let accounts: BTreeSet<String> = snapshots.iter().map(|snapshot| snapshot.account.clone()).collect();
    for (snapshot, texts) in snapshots.iter_mut().zip(mentions) {
        let owned = texts.into_iter().filter_map(|text| Some((owner_of(&text, &owners, rules)?.clone(), text)));
        let foreign = owned.filter(|(owner, _)| owner.account != snapshot.account);
        snapshot.neighbours.values = foreign.map(|(owner, text)| (text, owner)).collect();
        snapshot.neighbours.accounts = accounts.iter().filter(|id| **id != snapshot.account).cloned().collect();
    }
    Ok(())
}

/// The resource that goes by `text`, or of which it names a part, as `BUCKET_ARN/*` does.
fn owner_of<'o>(text: &str, owners: &'o HashMap<String, Option<Neighbour>>, rules: &Rules) -> Option<&'o Neighbour> {
    let owner = |value: &str| owners.get(value)?.as_ref();
    let has_subpaths = |owner: &Neighbour| rules.types.get(&owner.key.ty).is_some_and(|type_rules| type_rules.subpaths);
    let whole = |(end, seam): (usize, &str)| owner(&text[..end]).filter(|owner| seam == ":" || has_subpaths(owner));
    owner(text).or_else(|| text.rmatch_indices(['/', ':']).filter(|_| rules.dialect.is_locator(text)).find_map(whole))
}
