//! Which element of one collection is which of another, though their order and some of their values differ.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use unclick_model::Expr;

use crate::evaluate::parse_document;

/// Of elements without an equal, beyond which comparing each with each would take too long.
const MAX_COMPARED: usize = 1_000;
/// How the names of the members that best tell one element from another end, and how much more they count.
const NAME_ENDINGS: [&str; 3] = ["name", "id", "key"];
const NAME_WEIGHT: usize = 4;

type Leaves = BTreeSet<(String, String)>;

pub(crate) fn scalar_text(expr: &Expr) -> Option<String> {
    match expr {
        Expr::Text(text) => Some(text.clone()),
        Expr::Number(number) => Some(number.to_string()),
        Expr::Bool(flag) => Some(flag.to_string()),
        _ => None,
    }
}

/// Each value that is known and not a zero, with its path without indexes.
pub(crate) fn leaves(expr: &Expr) -> Leaves {
    fn add(expr: &Expr, path: &str, found: &mut Leaves) {
        if let Some(members) = expr.members() {
            members.iter().for_each(|(name, member)| add(member, &format!("{path}.{}", name.to_lowercase()), found));
        } else if let Some(document) = expr.as_text().and_then(parse_document) {
            add(&Expr::from(&document), path, found);
        } else {
            let is_zero = |text: &String| !path.is_empty() && ["", "0", "false"].contains(&text.as_str());
            found.extend(scalar_text(expr).filter(|text| !is_zero(text)).map(|text| (path.to_owned(), text)));
            expr.children().for_each(|child| add(child, path, found));
        }
    }
    let mut found = Leaves::new();
    add(expr, "", &mut found);
    found
}

fn weight<'a>(leaves: impl IntoIterator<Item = &'a (String, String)>) -> usize {
    let is_name = |path: &str| NAME_ENDINGS.iter().any(|ending| path.ends_with(ending));
    leaves.into_iter().map(|(path, _)| if is_name(path) { NAME_WEIGHT } else { 1 }).sum()
}

/// For each old element, the new one that it became.
pub(crate) fn counterparts(old: &[Expr], new: &[Expr]) -> Vec<Option<usize>> {
    let (old, new): (Vec<_>, Vec<_>) = (old.iter().map(leaves).collect(), new.iter().map(leaves).collect());
    let mut equal: HashMap<&Leaves, Vec<usize>> = HashMap::new();
    new.iter().enumerate().rev().for_each(|(at, element)| equal.entry(element).or_default().push(at));
    let mut found: Vec<Option<usize>> = old.iter().map(|element| equal.get_mut(element)?.pop()).collect();

    let mut free: BTreeSet<usize> = equal.into_values().flatten().collect();
    let left: Vec<usize> = (0..old.len()).filter(|at| found[*at].is_none()).collect();
    if left.len().max(free.len()) > MAX_COMPARED {
        return found;
    }
    let is_even = left.len() == free.len();
    let pair = |was: usize, is: usize| {
        let shared = weight(old[was].intersection(&new[is]));
        let is_alike = shared > 0 && 2 * shared >= weight(&old[was]).min(weight(&new[is]));
        (is_alike || is_even).then_some((Reverse(shared), was.abs_diff(is), was, is))
    };
    let mut pairs: Vec<_> = left.iter().flat_map(|was| free.iter().filter_map(|is| pair(*was, *is))).collect();
    pairs.sort_unstable();
    for (.., was, is) in pairs {
        if found[was].is_none() && free.remove(&is) {
            found[was] = Some(is);
        }
    }
    found
}

/// The same pairs, by their new elements.
pub(crate) fn inverted(counterparts: &[Option<usize>], count: usize) -> Vec<Option<usize>> {
    let mut inverse = vec![None; count];
    for (was, is) in counterparts.iter().enumerate() {
        is.iter().for_each(|is| inverse[*is] = Some(was));
    }
    inverse
}
