//! The form in which the product embeds JSON.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::DeflateEncoder;
use serde_json::Value;

/// Sorted first, so that the same data gives the same bytes.
pub fn deflate(mut json: Value) -> io::Result<Vec<u8>> {
    json.sort_all_objects();
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(json.to_string().as_bytes())?;
    encoder.finish()
}
