//! Files as every other crate needs them: read within a limit, made for their owner alone, and changed all at once.

pub mod gitignore;
mod hash;
mod lock;
mod private;
mod read;
mod spool;
mod text;
mod transaction;

pub use hash::{file_hash, hash};
pub use lock::FolderLock;
pub use private::{create_private, create_private_folder, private_temporary_folder};
pub use read::{read_bytes, read_text, read_up_to};
pub use spool::Spool;
pub use text::{Mark, Text, decode};
pub use transaction::{LockedFolder, Transaction, backup_path};

/// The folder that holds a file.
pub fn folder_of(path: &std::path::Path) -> &std::path::Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref())
}

/// Whether a relative path with forward slashes stays within its folder, on any system.
pub fn is_within(path: &str) -> bool {
    path.split('/').all(|part| !part.trim_matches('.').is_empty() && !part.contains(['\\', ':']))
}
