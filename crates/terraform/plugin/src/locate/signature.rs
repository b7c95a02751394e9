//! Checks that a provider's publisher vouches for a file.

use pgp::composed::{Deserializable, DetachedSignature, SignedPublicKey};

/// Checks the detached `signature` of `document` against ASCII-armoured keys. The error is the reason, in words.
///
/// Expiry is not checked: a release stays valid after the key that signed it has run out.
pub fn verify<'a>(document: &[u8], signature: &[u8], keys: impl Iterator<Item = &'a str>) -> Result<(), String> {
    let (signature, _) = DetachedSignature::from_reader_single(signature)
        .map_err(|_| "the signature of its checksums is not an OpenPGP signature".to_owned())?;
    let mut keys =
        keys.filter_map(|armor| SignedPublicKey::from_string_many(armor).ok()).flat_map(|(keys, _)| keys.flatten());
    if keys.any(|key| has_signed(&key, document, &signature)) {
        Ok(())
    } else {
        Err("its checksums are not signed by any key that the registry lists for it".to_owned())
    }
}

fn has_signed(key: &SignedPublicKey, document: &[u8], signature: &DetachedSignature) -> bool {
    let by_subkey = |subkey: &pgp::composed::SignedPublicSubKey| {
        signature.verify(subkey, document).is_ok() && subkey.verify_bindings(&key.primary_key).is_ok()
    };
    signature.verify(key, document).is_ok() || key.public_subkeys.iter().any(by_subkey)
}

/// The checksum of `file_name` in the output of `sha256sum`.
pub fn listed_checksum(checksums: &[u8], file_name: &str) -> Option<String> {
    str::from_utf8(checksums).ok()?.lines().find_map(|line| {
        let (checksum, name) = line.split_once(' ')?;
        (name.trim_start_matches([' ', '*']) == file_name).then(|| checksum.to_ascii_lowercase())
    })
}
