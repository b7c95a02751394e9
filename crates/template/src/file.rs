//! A text file as people save it, and how to save it again in the same way.

use std::io::ErrorKind;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::{Error, MAX_BYTES};

pub struct TextFile {
    pub text: String,
    /// That of its byte order mark, if it has one.
    marked: Option<&'static Encoding>,
}

pub fn read_text(path: &Path) -> Result<TextFile, Error> {
    let bytes = unclick_disk::read_bytes(path, MAX_BYTES as u64).map_err(|error| match error.kind() {
        ErrorKind::FileTooLarge => Error::TooLarge,
        _ => error.into(),
    })?;
    let (text, _, is_malformed) = UTF_8.decode(&bytes);
    if is_malformed {
        return Err(Error::at(&text, text.find('\u{fffd}').unwrap_or_default(), "it is not UTF-8 or UTF-16 text"));
    }
    Ok(TextFile { text: text.into_owned(), marked: Encoding::for_bom(&bytes).map(|(encoding, _)| encoding) })
}

impl TextFile {
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let marked = format!("\u{feff}{text}");
        match self.marked {
            None => text.into(),
            Some(encoding) if encoding == UTF_16LE => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Some(encoding) if encoding == UTF_16BE => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Some(_) => marked.into(),
        }
    }
}
