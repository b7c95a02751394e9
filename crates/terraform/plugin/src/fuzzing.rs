//! The way in for the targets in `fuzz/`.

use std::net::SocketAddr;
use std::path::PathBuf;

use unclick_model::{Block, Schema, Value};

use crate::handshake::{Address, Handshake, Protocol};
use crate::wire::DynamicValue;
use crate::{Error, codec, locate, schema};

pub fn encode(value: &Value, block: &Block) -> Result<Vec<u8>, Error> {
    Ok(codec::encode("value", value, block)?.msgpack)
}

pub fn decode(msgpack: &[u8], json: &[u8], block: &Block) -> Result<Value, Error> {
    codec::decode("value", Some(&DynamicValue { msgpack: msgpack.into(), json: json.into() }), block)
}

/// As each protocol reads it.
pub fn schemas(encoded: &[u8]) -> [Result<Schema, String>; 2] {
    [Protocol::V5, Protocol::V6].map(|protocol| schema::decode::schema(encoded.to_vec().into(), protocol))
}

pub fn tcp_address(handshake: &str) -> Option<SocketAddr> {
    match Handshake::parse(handshake).ok()?.address {
        Address::Tcp(address) => Some(address),
        #[cfg(unix)]
        Address::Unix(_) => None,
    }
}

pub fn provider_dirs(cli_config: &str) -> Vec<PathBuf> {
    locate::cli_config::provider_dirs(cli_config, &|name| Some(name.into()))
}
