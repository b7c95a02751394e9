//! Writes a program as the files of Terraform modules, in HCL as `terraform fmt` would format it or in JSON.

mod blocks;
mod builder;
mod copied;
mod excerpts;
mod files;
mod folder;
mod guide;
mod hcl;
mod json;
mod printer;
mod rebuild;
mod strings;
mod tree;
mod values;

pub use excerpts::excerpts;
pub use files::{Style, UNPROVEN_FILE, write, write_addition, write_blocks};
pub use folder::{Folder, JsonError};
pub use printer::Printer;
pub use unclick_model::program::File;
pub use values::values_in;
