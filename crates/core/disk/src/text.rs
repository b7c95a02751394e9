//! A text file as people save it, and how to save it again in the same way.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// The decoded content of a file in UTF-8, or in UTF-16 with a byte order mark.
pub struct Text<'a> {
    /// Without the mark, and with U+FFFD in place of what could not be decoded.
    pub content: Cow<'a, str>,
    pub is_malformed: bool,
    pub mark: Mark,
}

/// The byte order mark that a file started with, if any.
#[derive(Clone, Copy, Default)]
pub struct Mark(Option<&'static Encoding>);

/// Decodes a file's bytes by their byte order mark, or else as UTF-8.
pub fn decode(bytes: &[u8]) -> Text<'_> {
    let (content, _, is_malformed) = UTF_8.decode(bytes);
    Text { content, is_malformed, mark: Mark(Encoding::for_bom(bytes).map(|(encoding, _)| encoding)) }
}

impl Mark {
    /// Encodes text as the original file was, with the same byte order mark.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let marked = format!("\u{feff}{text}");
        match self.0 {
            None => text.into(),
            Some(encoding) if encoding == UTF_16LE => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Some(encoding) if encoding == UTF_16BE => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Some(_) => marked.into(),
        }
    }
}
