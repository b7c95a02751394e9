//! The code that would be written, kept until a tick or a new name outdates it.

use std::collections::HashMap;

use unclick_model::Key;
use unclick_model::outline::Excerpt;
use unclick_model::selection::Picks;

use crate::choice::Choice;

/// Code generated for the preview, and each resource's address in it.
pub struct Draft {
    pub addresses: HashMap<Key, String>,
    pub excerpts: Vec<Excerpt>,
}

/// Which resources a draft covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Picked,
    /// For what is not picked. Only the labels of the picks count.
    Everything,
}

/// Writes code in memory. Its error is shown in place of the code.
pub type Drafter<'a> = dyn Fn(&Picks, Extent) -> Result<Draft, String> + 'a;

pub(crate) struct Previews<'a> {
    drafter: &'a Drafter<'a>,
    /// By extent, with the picks that it was made for.
    made: [Option<(Picks, Result<Draft, String>)>; 2],
}

fn extent_for(choice: &Choice, at: usize) -> Extent {
    if choice.is_taken(at) { Extent::Picked } else { Extent::Everything }
}

impl<'a> Previews<'a> {
    /// Starts with no drafts.
    pub fn new(drafter: &'a Drafter<'a>) -> Self {
        Self { drafter, made: [None, None] }
    }

    /// The draft that has this resource, if it is up to date.
    pub fn of(&self, choice: &Choice, at: usize) -> Option<&Result<Draft, String>> {
        let extent = extent_for(choice, at);
        let (picks, draft) = self.made[extent as usize].as_ref()?;
        let is_current =
            if extent == Extent::Picked { *picks == choice.picks } else { picks.labels == choice.picks.labels };
        is_current.then_some(draft)
    }

    /// Generates the draft that has this resource.
    pub fn prepare(&mut self, choice: &Choice, at: usize) {
        let extent = extent_for(choice, at);
        self.made[extent as usize] = Some((choice.picks.clone(), (self.drafter)(&choice.picks, extent)));
    }
}
