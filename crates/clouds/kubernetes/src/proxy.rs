//! Chooses a proxy from the environment as kubectl does. The `kube` crate reads `NO_PROXY` in another way.

use std::net::IpAddr;

use http::Uri;
use ipnet::IpNet;

/// `variable` reads the environment.
pub(crate) fn for_server(server: &Uri, variable: impl Fn(&str) -> Option<String>) -> Option<String> {
    let is_set = |value: &String| !value.is_empty();
    let either_case =
        |name: &str| variable(name).filter(is_set).or_else(|| variable(&name.to_lowercase()).filter(is_set));
    let (name, usual_port) =
        if server.scheme_str() == Some("http") { ("HTTP_PROXY", 80) } else { ("HTTPS_PROXY", 443) };
    let proxy = either_case(name)?;
    let (host, port) = (server.host()?.to_lowercase(), server.port_u16().unwrap_or(usual_port));
    let exemptions = either_case("NO_PROXY").unwrap_or_default().to_lowercase();
    let is_loopback = host == "localhost" || address(&host).is_some_and(|address| address.is_loopback());
    if is_loopback || exemptions.split(',').any(|entry| exempts(entry.trim(), &host, port)) {
        return None;
    }
    Some(if proxy.contains("://") { proxy } else { format!("http://{proxy}") })
}

fn address(host: &str) -> Option<IpAddr> {
    host.trim_matches(['[', ']']).parse().ok()
}

fn exempts(entry: &str, host: &str, port: u16) -> bool {
    if let Ok(range) = entry.parse::<IpNet>() {
        return address(host).is_some_and(|address| range.contains(&address));
    }
    let (name, only_port) = match entry.rsplit_once(':') {
        Some((name, port)) if address(entry).is_none() => (name, Some(port)),
        _ => (entry, None),
    };
    let is_named = match (address(host), name.strip_prefix("*.").or(name.strip_prefix('.'))) {
        (Some(ip), _) => address(name) == Some(ip),
        (None, Some(domain)) => host.ends_with(&format!(".{domain}")),
        (None, None) => !name.is_empty() && (host == name || host.ends_with(&format!(".{name}"))),
    };
    entry == "*" || is_named && only_port.is_none_or(|only| only.parse() == Ok(port))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn proxy(server: &str, exemptions: &str) -> Option<String> {
        let all = [("https_proxy", "proxy.example:3128"), ("NO_PROXY", ""), ("no_proxy", exemptions)];
        for_server(&server.parse().unwrap(), |name| Some(all.iter().find(|variable| variable.0 == name)?.1.to_owned()))
    }

    #[test]
    fn no_proxy_is_read_as_go_reads_it() {
        for (server, exemptions, is_direct) in [
            ("https://api.corp.example", "corp.example", true),
            ("https://API.corp.example", ",<local>, Corp.Example ,", true),
            ("https://corp.example", ".corp.example", false),
            ("https://api.corp.example", "*.corp.example", true),
            ("https://notcorp.example", "corp.example,", false),
            ("https://api.example:6443", "api.example:6443", true),
            ("https://api.example", "api.example:6443", false),
            ("https://10.1.2.3:6443", "10.0.0.0/8", true),
            ("https://10.1.2.3:6443", "10.1.2.3:6443", true),
            ("https://10.1.2.3", "2.3,192.168.0.0/16", false),
            ("https://[fd00::1]:6443", "fd00::1", true),
            ("https://[fd00::1]:6443", "[fd00::1]:6443", true),
            ("https://api.example", "other,*", true),
            ("https://127.0.0.1:6443", "", true),
            ("http://api.example", "", true),
        ] {
            let expected = (!is_direct).then(|| "http://proxy.example:3128".to_owned());
            assert_eq!(proxy(server, exemptions), expected, "{server} with {exemptions}");
        }
    }
}
