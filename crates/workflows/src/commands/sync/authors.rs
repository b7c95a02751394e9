//! Who made each change.

use unclick_changes::Change;
use unclick_scan::Connection;

use crate::console;

/// Names the author of each change that the cloud's own records show. Without them, the outcome is otherwise the same.
pub async fn add_authors(connection: &dyn Connection, changes: &mut [Change]) {
    if !changes.is_empty()
        && let Err(error) = connection.add_authors(changes).await
    {
        console::say(&format!("Who made a change may not be shown: {}", console::explained(&error)));
    }
}
