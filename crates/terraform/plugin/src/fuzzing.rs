//! Entry points for the targets in `fuzz/`.

use std::net::SocketAddr;
use std::path::PathBuf;

use unclick_model::{Block, Schema, Value};

use crate::handshake::{Address, Handshake, Protocol};
use crate::wire::DynamicValue;
use crate::{Error, codec, locate, schema};

/// Encodes a value as msgpack, by its schema.
pub fn encode(value: &Value, block: &Block) -> Result<Vec<u8>, Error> {
    Ok(codec::encode("value", value, block)?.msgpack)
}

/// Decodes a value from msgpack or else JSON, by its schema.
pub fn decode(msgpack: &[u8], json: &[u8], block: &Block) -> Result<Value, Error> {
    codec::decode("value", Some(&DynamicValue { msgpack: msgpack.into(), json: json.into() }), block)
}

/// Decodes a schema as protocol 5 and as protocol 6.
pub fn schemas(encoded: &[u8]) -> [Result<Schema, String>; 2] {
    [Protocol::V5, Protocol::V6].map(|protocol| schema::decode::schema(encoded.to_vec().into(), protocol))
}

/// The TCP address in a handshake line, if it parses and has one.
pub fn tcp_address(handshake: &str) -> Option<SocketAddr> {
    match Handshake::parse(handshake).ok()?.address {
        Address::Tcp(address) => Some(address),
        #[cfg(unix)]
        Address::Unix(_) => None,
    }
}

/// The provider folders that the text of a CLI configuration names.
pub fn provider_dirs(cli_config: &str) -> Vec<PathBuf> {
    locate::cli_config::provider_dirs(cli_config, &|name| Some(name.into()))
}
