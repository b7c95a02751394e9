//! Finds who made a change, in the events that CloudTrail's `LookupEvents` gives.
//!
//! An event's request can hold secrets, so no type that holds one can be printed, and only an `Author` leaves the crate.

mod event;
mod evidence;
mod fields;
mod history;
mod resource;
mod words;

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};
use unclick_changes::Change;

use event::Event;
use history::History;
pub use resource::ResourceType;

/// The pages of a region's latest writes that are read. Each has 50 events, and AWS serves two a second.
pub const MAX_PAGES: usize = 20;
/// The calls that are then made for single resources, which reach further back in a busy account.
pub const MAX_LOOKUPS_BY_NAME: usize = 20;

/// The search for the authors of the changes in one region.
pub struct Search<'a> {
    histories: Vec<History<'a>>,
}

impl<'a> Search<'a> {
    /// Prepares to look for these changes, each with the type of its resource.
    pub fn new(changes: impl IntoIterator<Item = (&'a mut Change, ResourceType)>) -> Self {
        Self { histories: changes.into_iter().filter_map(|(change, ty)| History::new(change, &ty)).collect() }
    }

    /// Sets the authors as it finds them, so they stay if a call fails. `lookup` makes one call of `LookupEvents`.
    pub async fn run<E>(mut self, lookup: impl AsyncFn(Json) -> Result<Json, E>) -> Result<(), E> {
        // A call takes one attribute, and many events list no resources, so the writes are searched first.
        let mut request = request("ReadOnly", "false");
        for _ in 0..MAX_PAGES {
            if self.histories.is_empty() {
                return Ok(());
            }
            let page = lookup(request.clone()).await?;
            let (events, token) = (Event::all_in(&page), next_token(&page));
            self.histories.retain_mut(|history| !history.settles_with(&events, token.is_none()));
            let Some(token) = token else { return Ok(()) };
            request["NextToken"] = token.into();
        }
        self.look_up_names(lookup).await
    }

    async fn look_up_names<E>(mut self, lookup: impl AsyncFn(Json) -> Result<Json, E>) -> Result<(), E> {
        let mut asked = BTreeSet::new();
        while asked.len() < MAX_LOOKUPS_BY_NAME {
            // Each resource's likeliest name is tried before any resource's second.
            let names = self.histories.iter().flat_map(|history| history.names().iter().enumerate());
            let Some((_, name)) = names.filter(|(_, name)| !asked.contains(*name)).min_by_key(|(at, _)| *at) else {
                break;
            };
            let name = name.clone();
            let page = lookup(request("ResourceName", &name)).await?;
            let events = Event::all_in(&page);
            self.histories.retain_mut(|history| {
                // Only the calls that list the resource are here, so this is all only if such a call made the change.
                let is_all = next_token(&page).is_none() && history.is_shown_by(&events);
                !(history.names().contains(&name) && history.settles_with(&events, is_all))
            });
            asked.insert(name);
        }
        Ok(())
    }
}

fn request(key: &str, value: &str) -> Json {
    json!({"LookupAttributes": [{"AttributeKey": key, "AttributeValue": value}], "MaxResults": 50})
}

fn next_token(page: &Json) -> Option<&str> {
    page["NextToken"].as_str().filter(|token| !token.is_empty())
}
