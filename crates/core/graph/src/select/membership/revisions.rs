//! Recognises the resources that are only another revision of a managed one.

use std::collections::{BTreeMap, HashMap};

use unclick_model::{Address, Expr, Key};

use super::kinship::Kinship;
use crate::load::node::scalar_text;

/// An unmanaged revision of a managed resource.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Revision {
    pub key: Key,
    /// The block that holds another revision.
    pub of: Address,
    /// Whether it has taken that one's place: the project's resources use it instead, or it is newer and they use neither.
    /// A resource that ignores changes of its revision leaves deployments to something else, and does not count.
    pub is_current: bool,
    /// The managed resources that use the managed revision, each with the arguments in which its code says so.
    pub old_users: Vec<(Address, Vec<String>)>,
    /// Whether its number is higher.
    pub is_newer: bool,
}

/// By node. A revision that is in use beside the managed one is a resource of its own, and is not among them.
pub(super) fn find(kinship: &Kinship) -> BTreeMap<usize, Revision> {
    let describe = |at: usize, state: &Expr| {
        let (node, text) = (&kinship.nodes[at], |name: &str| scalar_text(state.at(name)?));
        let rule = node.rules.revision.as_ref()?;
        Some(((&node.key.ty, &node.key.region, text(&rule.of)?), text(&rule.number)?.parse::<u64>().ok()?))
    };
    // A state's own attributes name its family, and so seem to refer to the other revisions.
    let is_user = |user: usize, at: usize| kinship.address(user).is_some_and(|it| it.ty != kinship.nodes[at].key.ty);
    let is_used = |at: usize| kinship.users[at].iter().any(|user| is_user(*user, at));
    let mut families: HashMap<_, Vec<(bool, u64, usize)>> = HashMap::new();
    for (at, node) in kinship.nodes.iter().enumerate().filter(|(at, _)| kinship.address(*at).is_some()) {
        let Some((family, number)) = node.existing.and_then(|existing| describe(at, &existing.state)) else { continue };
        families.entry(family).or_default().push((is_used(at), number, at));
    }
    let mut read: Vec<_> =
        kinship.states.iter().enumerate().filter_map(|(at, state)| Some((at, describe(at, state)?))).collect();
    read.sort_by_key(|(at, (_, number))| std::cmp::Reverse((is_used(*at), *number)));
    let mut found = BTreeMap::new();
    for (at, (family, number)) in read {
        let Some(managed) = families.get_mut(&family).and_then(|all| all.iter_mut().min()) else { continue };
        let (is_taken, old_number, old) = *managed;
        let Some(of) = kinship.address(old).cloned().filter(|_| !is_taken || !is_used(at)) else { continue };
        let is_newer = number > old_number;
        let is_current = !is_taken && if is_used(at) { !kinship.written_users(at).is_empty() } else { is_newer };
        managed.0 |= is_current;
        found.insert(
            at,
            Revision {
                key: kinship.nodes[at].key.clone(),
                of,
                is_current,
                old_users: kinship.written_users(old),
                is_newer,
            },
        );
    }
    found
}
