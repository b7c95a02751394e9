//! The line in which a provider says where it listens and which protocol it chose.

use std::net::SocketAddr;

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
    /// The address as a URL.
    pub endpoint: String,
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
        // Credentials and state cross this connection unencrypted, so it must not leave the machine.
        let is_loopback = address.parse::<SocketAddr>().is_ok_and(|address| address.ip().is_loopback());
        let endpoint = match *network {
            "unix" => format!("unix://{address}"),
            "tcp" if is_loopback => format!("http://{address}"),
            _ => return Err(format!("it listens on {network} {address}, which is not a local socket")),
        };
        Ok(Self { protocol, endpoint })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_both_protocols_and_both_networks() {
        let unix = Handshake::parse("1|5|unix|/run/plugin1|grpc|\n").unwrap();
        assert_eq!(unix, Handshake { protocol: Protocol::V5, endpoint: "unix:///run/plugin1".into() });
        let tcp = Handshake::parse("1|6|tcp|127.0.0.1:10000|grpc\r\n").unwrap();
        assert_eq!(tcp, Handshake { protocol: Protocol::V6, endpoint: "http://127.0.0.1:10000".into() });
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
