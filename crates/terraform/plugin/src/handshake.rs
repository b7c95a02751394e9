//! The line in which a provider says where it listens, which protocol it chose and which certificate it will show.

use std::net::SocketAddr;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};

/// The versions of [`Protocol`], as a provider expects them offered.
pub const OFFERED_PROTOCOLS: &str = "5,6";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    V5,
    V6,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Handshake {
    pub protocol: Protocol,
    pub address: Address,
    /// As DER. Empty if it does not speak TLS.
    pub certificate: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Address {
    #[cfg(unix)]
    Unix(String),
    Tcp(SocketAddr),
}

impl Handshake {
    pub fn parse(line: &str) -> Result<Self, String> {
        let line = line.trim();
        let fields: Vec<&str> = line.split('|').collect();
        let ["1", version, network, address, rest @ ..] = fields.as_slice() else {
            let start: String = line.chars().take(80).collect();
            return Err(format!("it printed {start:?} instead of a plugin handshake"));
        };
        let protocol = match *version {
            "5" => Protocol::V5,
            "6" => Protocol::V6,
            other => return Err(format!("it speaks plugin protocol {other}, and only 5 and 6 are supported")),
        };
        if rest.first() != Some(&"grpc") {
            return Err("it does not offer gRPC".to_owned());
        }
        let address = match (*network, address.parse::<SocketAddr>()) {
            #[cfg(unix)]
            ("unix", _) => Address::Unix((*address).to_owned()),
            ("tcp", Ok(address)) if address.ip().is_loopback() => Address::Tcp(address),
            _ => return Err(format!("it listens on {network} {address}, which is not a local socket")),
        };
        let certificate = BASE64_STANDARD_NO_PAD.decode(rest.get(1).unwrap_or(&""));
        let certificate = certificate.map_err(|_| "the certificate in its handshake is not base64")?;
        Ok(Self { protocol, address, certificate })
    }
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    #[test]
    fn reads_both_protocols_and_both_networks() {
        let unix = Handshake::parse("1|5|unix|/run/plugin1|grpc|\n").unwrap();
        let address = Address::Unix("/run/plugin1".into());
        assert_eq!(unix, Handshake { protocol: Protocol::V5, address, certificate: Vec::new() });
        let tcp = Handshake::parse("1|6|tcp|127.0.0.1:10000|grpc|AQI\r\n").unwrap();
        let address = Address::Tcp(([127, 0, 0, 1], 10000).into());
        assert_eq!(tcp, Handshake { protocol: Protocol::V6, address, certificate: vec![1, 2] });
    }

    #[test]
    fn says_what_is_wrong_with_any_other_line() {
        for (line, reason) in [
            ("usage: tool", "printed \"usage: tool\""),
            ("1|4|unix|/run/plugin1|netrpc|", "protocol 4"),
            ("1|5|unix|/run/plugin1|netrpc|", "gRPC"),
            ("1|5|tcp|192.0.2.1:10000|grpc|", "not a local socket"),
        ] {
            assert!(Handshake::parse(line).unwrap_err().contains(reason), "{line}");
        }
    }
}
