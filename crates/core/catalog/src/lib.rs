//! Runs a catalogue of resource types against any cloud's API: it lists what the entries describe, says what they skip,
//! and turns their settings into hints for the provider. `docs/catalogue.md` describes the language.

mod api;
mod bulk;
mod caller;
mod catalog;
mod classify;
mod deleted;
mod entry;
mod hints;
mod import_failures;
mod item;
pub mod lint;
mod lister;
mod managed;
mod owners;
pub mod query;
mod read_plan;
mod reading;
mod recognition;
mod scan;
mod skips;
mod ties;
pub mod written;

pub use api::{About, Api};
pub use bulk::{Bulk, BulkClient, BulkRules, Offer, WiderCall};
pub use caller::{AskedActions, Caller};
pub use catalog::{
    BuiltIn, Catalog, CatalogError, NameError, ServiceFile, Written, entries_in, joined, load, parse, with_users,
};
pub use classify::{Classified, Classifier, Stacks};
pub use deleted::deleted_among;
pub use entry::{
    Call, Download, Entries, Entry, Fetch, Lookup, NoSection, Origin, Owned, Refusals, Section, Settings, Skip, Unless,
};
pub use hints::ItemHints;
pub use import_failures::{known_limit, refused, unreadable, unsupported};
pub use item::Item;
pub use lister::Lister;
pub use managed::{Claims, Unmanaged};
pub use read_plan::{ReadPlan, Readable, Round, Tags, goes_by_tags, listed_tags, note_tags, sightings, tag_pairs};
pub use recognition::{Form, Members, Recognition};
pub use scan::{CatalogCloud, Connector, ProviderAccess};
pub use skips::{Asked, gather_marks, skip_reason};
use ties::EntryIndex;
pub use ties::with_ancestors;
