//! Writes a program as the files of Terraform modules, formatted as `terraform fmt` would.

mod blocks;
mod excerpts;
mod files;
mod guide;
mod json;
mod printer;
mod rebuild;
mod strings;
mod values;

pub use excerpts::excerpts;
pub use files::{Style, UNPROVEN_FILE, write, write_addition, write_blocks};
pub use json::{JsonError, in_json_syntax};
pub use unclick_model::program::File;
pub use values::values_in;
