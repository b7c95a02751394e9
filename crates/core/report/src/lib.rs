//! What a run found and wrote: as JSON for programs, as a page for people, and as diagrams in other tools' notations.

mod advice;
mod diagram;
mod layout;
mod notation;
mod page;
mod report;

pub use notation::{Notation, Printing};
pub use page::{Page, PageError};
pub use report::{Listed, Report, Stack, Standing};
