//! Leaves out the arrows that others imply.

use super::Arrow;

/// What one box can reach stays the same. A hidden ordering always stays, and is never the reason to drop a reference.
pub(super) fn without_shortcuts(mut arrows: Vec<Arrow>, boxes: usize) -> Vec<Arrow> {
    let mut next = vec![Vec::new(); boxes];
    arrows.iter().filter(|arrow| arrow.because.is_empty()).for_each(|arrow| next[arrow.from].push(arrow.to));
    arrows.retain(|Arrow { from, to, because }| {
        if !because.is_empty() {
            return true;
        }
        next[*from].retain(|other| other != to);
        let is_needed = !leads(&next, *from, *to);
        next[*from].extend(is_needed.then_some(*to));
        is_needed
    });
    arrows
}

pub(super) fn leads(next: &[Vec<usize>], from: usize, to: usize) -> bool {
    let (mut seen, mut pending) = (vec![false; next.len()], vec![from]);
    while let Some(at) = pending.pop() {
        pending.extend(next[at].iter().filter(|other| !std::mem::replace(&mut seen[**other], true)));
    }
    seen[to]
}
