//! Files as every other crate needs them: read within a limit, and made for their owner alone.

mod private;
mod read;

pub use private::{create_private, create_private_folder, private_temporary_folder};
pub use read::{read_bytes, read_text, read_up_to};
