//! The events that bear on one change, and whom they leave as its author.

use std::cmp::Reverse;

use unclick_changes::{Author, Change};

use crate::event::Event;
use crate::evidence::{Evidence, Sought};
use crate::resource::{Resource, ResourceType};

pub(crate) struct History<'a> {
    change: &'a mut Change,
    resource: Resource,
    sought: Sought,
    /// The latest first.
    calls: Vec<Call>,
}

struct Call {
    event_id: String,
    evidence: Evidence,
    author: Author,
    is_apply: bool,
}

impl<'a> History<'a> {
    /// None if no event could show the change.
    pub fn new(change: &'a mut Change, ty: &ResourceType) -> Option<Self> {
        Some(Self { resource: Resource::new(change, ty)?, sought: Sought::new(change)?, change, calls: Vec::new() })
    }

    pub fn names(&self) -> &[String] {
        &self.resource.names
    }

    pub fn is_shown_by(&self, events: &[Event]) -> bool {
        events.iter().any(|event| self.sought.evidence_in(event, &self.resource).is_some())
    }

    /// Takes in more events. If they settle who the author is, or that none can be named, it says so in the change.
    pub fn settles_with(&mut self, events: &[Event], is_all: bool) -> bool {
        for event in events {
            if let Some(evidence) = self.sought.evidence_in(event, &self.resource)
                && !self.calls.iter().any(|call| call.event_id == event.id)
            {
                let (event_id, author) = (event.id.clone(), event.author.clone());
                self.calls.push(Call { event_id, evidence, author, is_apply: event.is_apply });
            }
        }
        self.calls.sort_by_key(|call| Reverse(call.author.time.clone()));
        // Only the calls since the resource last had something else can have made the change.
        let is_end =
            |call: &Call| call.evidence == Evidence::Other || call.evidence == Evidence::Hidden && call.is_apply;
        let recent = self.calls.split(is_end).next().unwrap_or_default();
        let is_whole = is_all || recent.len() < self.calls.len();
        if !is_whole && !recent.iter().any(|call| call.evidence == Evidence::Made) {
            return false;
        }
        // The first to give the value made the change, and the others only sent it again.
        let first = recent.iter().rfind(|call| call.evidence != Evidence::Hidden);
        let only = recent.first().filter(|last| recent.iter().all(|call| call.author.name == last.author.name));
        self.change.author = first.or(only).filter(|call| !call.is_apply).map(|call| call.author.clone());
        true
    }
}
