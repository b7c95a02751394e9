//! Text within base64 and gzip.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use flate2::read::MultiGzDecoder;
use unicode_normalization::is_nfc;

use crate::names::Suspicion;
use crate::text;
use crate::values::is_secret;

/// Compressed text that unpacks to more than this cannot be checked, and so counts as a secret.
const MAX_UNPACKED_BYTES: u64 = 16 << 20;
/// How gzip starts in base64.
pub(crate) const GZIP: &str = "H4sI";
/// Shorter words decode to text by chance.
const MIN_LENGTH: usize = 12;

/// The text from which Terraform's `base64encode` gives exactly `encoded`. Terraform normalises every string it reads.
pub fn decode_base64(encoded: &str) -> Option<String> {
    let text = String::from_utf8(BASE64.decode(encoded).ok()?).ok()?;
    let readable = !text.chars().any(|character| character.is_control() && !character.is_whitespace());
    (readable && is_nfc(&text)).then_some(text)
}

/// Likewise, if it is long enough to be no accident.
pub(crate) fn readable(encoded: &str) -> Option<String> {
    decode_base64(encoded).filter(|_| encoded.len() >= MIN_LENGTH)
}

/// For text that someone took the trouble to encode, which may be a bare login or token.
pub(crate) fn holds_secret(decoded: &str) -> bool {
    let is_login = decoded.split_once(':').is_some_and(|(_, password)| !password.starts_with('/'));
    is_login && !decoded.trim_end().contains([' ', '\n', '"'])
        || is_secret(Suspicion::Nearby, decoded)
        || !text::find(decoded, Suspicion::Neutral).is_empty()
}

pub(crate) enum Unpacked {
    Text(String),
    /// Too large, or damaged.
    Unknown,
}

/// What is in base64 that is not `readable`, such as gzip, or text with line breaks in its encoding.
pub(crate) fn unpack(encoded: &str) -> Option<Unpacked> {
    let mut bytes = BASE64.decode(encoded.lines().map(str::trim).collect::<String>()).ok()?;
    if encoded.starts_with(GZIP) {
        let packed = std::mem::take(&mut bytes);
        let read = MultiGzDecoder::new(packed.as_slice()).take(MAX_UNPACKED_BYTES).read_to_end(&mut bytes);
        if !read.is_ok_and(|length| (length as u64) < MAX_UNPACKED_BYTES) {
            return Some(Unpacked::Unknown);
        }
    }
    // PowerShell encodes its commands as UTF-16.
    bytes.retain(|byte| *byte != 0);
    let is_text = bytes.iter().filter(|byte| !byte.is_ascii()).count() * 8 < bytes.len() && bytes.len() > MIN_LENGTH;
    (is_text || encoded.starts_with(GZIP)).then(|| Unpacked::Text(String::from_utf8_lossy(&bytes).into_owned()))
}
