//! The doctor's findings on remote access: the list of connections, and whether hosted clients can
//! find the address. They never give the address itself.

use std::net::{IpAddr, Ipv4Addr};

use jiff::Timestamp;
use oura_core::phrases::counted;
use oura_serve::http::auth::{GrantStore, PublicAddress};

use super::finding::Finding;
use super::finding::Grade::{Failure, Fine, Warning};
use super::tunnel;

/// Without a configured address, it checks the one that a server has stored. There are no findings
/// where remote access has never been used.
pub(super) async fn examine(
    configured: Option<PublicAddress>,
    store: Option<GrantStore>,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    let (mut stored, mut is_served) = (None, false);
    if let Some(store) = store.filter(|store| store.exists() || configured.is_some()) {
        findings.push(connections(&store));
        stored = store
            .read()
            .ok()
            .and_then(|grants| PublicAddress::parse(grants.public_url.as_ref()?));
        is_served = store.has_running_server();
    }
    match (configured, stored, is_served) {
        (Some(address), ..) | (None, Some(address), true) => {
            findings.push(visibility(&address).await);
            findings.extend(tunnel::examine(&address).await);
        }
        (None, Some(former), false) => findings.extend(tunnel::examine_former(&former).await),
        (None, None, _) => {}
    }
    findings
}

fn connections(store: &GrantStore) -> Finding {
    let subject = "connections";
    let is_served = store.has_running_server();
    // Writing it back as it is shows that a renewal could be saved.
    let count = match is_served && store.exists() {
        true => store.change(|grants| grants.standing(Timestamp::now()).count()),
        false => store
            .read()
            .map(|grants| grants.standing(Timestamp::now()).count()),
    };
    match count {
        Err(error) => Failure.of(subject, error.to_string()),
        Ok(count) if is_served => Fine.of(
            subject,
            format!("You have approved {}.", counted(count, "client")),
        ),
        Ok(count) => (if count == 0 { Fine } else { Warning }).of(
            subject,
            format!(
                "You have approved {}. No server with --public-url is using this session folder.",
                counted(count, "client")
            ),
        ),
    }
}

async fn visibility(address: &PublicAddress) -> Finding {
    let found =
        tokio::net::lookup_host((address.host().trim_matches(['[', ']']), address.port())).await;
    let found: Vec<IpAddr> = found
        .into_iter()
        .flatten()
        .map(|socket| socket.ip())
        .collect();
    judge_visibility(&found, address.port())
}

fn judge_visibility(found: &[IpAddr], port: u16) -> Finding {
    let ipv4: Vec<Ipv4Addr> = found
        .iter()
        .filter_map(|address| match address {
            IpAddr::V4(address) => Some(*address),
            IpAddr::V6(_) => None,
        })
        .collect();
    let mut doubts = Vec::new();
    if found.is_empty() {
        doubts.push(
            "Its name is not found. Check the spelling; a new name can take ten minutes to appear.",
        );
    } else if ipv4.is_empty() {
        doubts.push("Its name has no IPv4 address, which Claude needs. Add an A record.");
    } else if ipv4.iter().all(is_carrier_grade) {
        doubts.push(
            "From here its name leads into your own Tailscale network, so these checks do not pass through Funnel. \
             See that `tailscale funnel status` says Funnel on.",
        );
    } else if ipv4
        .iter()
        .all(|address| address.is_loopback() || address.is_private() || address.is_link_local())
    {
        doubts.push(
            "From here its name has no public IPv4 address, and claude.ai and ChatGPT need one.",
        );
    }
    if port != 443 {
        doubts.push("Its port is not 443, the only one that hosted clients are known to reach. Serve it there.");
    }
    match doubts.is_empty() {
        true => Fine.of(
            "public address",
            "It has a public IPv4 address, on port 443.",
        ),
        false => Warning.of("public address", doubts.join(" ")),
    }
}

/// Whether it is in 100.64.0.0/10, from which Tailscale numbers its machines.
fn is_carrier_grade(address: &Ipv4Addr) -> bool {
    matches!(address.octets(), [100, 64..=127, _, _])
}

#[cfg(test)]
mod tests {
    use super::judge_visibility;

    #[test]
    fn each_reason_why_a_hosted_client_cannot_find_the_address_is_named() {
        for (found, port, grade, says) in [
            ("203.0.113.7 2001:db8::1", 443, "ok", "public IPv4"),
            ("192.168.1.5 203.0.113.7", 443, "ok", "public IPv4"),
            ("203.0.113.7", 8443, "warn", "not 443"),
            ("", 443, "warn", "not found"),
            ("2001:db8::1", 443, "warn", "A record"),
            ("100.101.102.103", 443, "warn", "tailscale funnel status"),
            ("192.168.1.5", 443, "warn", "no public IPv4"),
        ] {
            let found: Vec<_> = found
                .split_whitespace()
                .map(|address| address.parse().unwrap())
                .collect();
            let line = judge_visibility(&found, port).to_string();
            assert!(line.starts_with(grade) && line.contains(says), "{line}");
        }
    }
}
