//! `doctor` at a public address, through a stand-in for a tunnel that can go wrong in the usual
//! ways.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};

use oura_testing::{Rig, assert_only_first_says, assert_says};

use super::Owner;
use crate::rig::Executable;

/// Gets a request's text, and gives it as it should go on, or else the status to answer with.
type Edge = fn(String) -> Result<String, u16>;

fn relay(mut client: TcpStream, port: u16, edge: Edge) -> std::io::Result<()> {
    let (mut reader, mut request) = (BufReader::new(client.try_clone()?), String::new());
    while reader.read_line(&mut request)? > 2 {}
    let length = request
        .lines()
        .find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    reader
        .take(length.unwrap_or(0))
        .read_to_string(&mut request)?;
    match edge(request.replacen("\r\n", "\r\nconnection: close\r\n", 1)) {
        Err(status) => write!(
            client,
            "HTTP/1.1 {status} No\r\nlocation: /login\r\nconnection: close\r\n\r\n"
        ),
        Ok(request) => {
            let mut server = TcpStream::connect(("127.0.0.1", port))?;
            server.write_all(request.as_bytes())?;
            std::io::copy(&mut server, &mut client).map(drop)
        }
    }
}

/// The exit status and the report. `ADDRESS` in the server's flags stands for the tunnel's.
fn examine(server_flags: &[&str], edge: Edge) -> (Option<i32>, String) {
    let rig = Rig::signed_out().with("OURA_MCP_DEMO", 1);
    let tunnel = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", tunnel.local_addr().unwrap());
    let flags: Vec<&str> = server_flags
        .iter()
        .map(|flag| if *flag == "ADDRESS" { &address } else { *flag })
        .collect();
    let server = rig.http(&flags);
    let port = server.port;
    std::thread::spawn(move || {
        tunnel
            .incoming()
            .try_for_each(|client| relay(client?, port, edge))
    });
    let ended = rig.run(&["doctor", "--public-url", &address]);
    assert!(
        !ended.stdout.contains("127.0.0.1"),
        "the report is safe to share"
    );
    if server_flags == PUBLIC {
        assert_eq!(
            rig.run(&["doctor"]).stdout,
            ended.stdout,
            "it finds the running server's address"
        );
    }
    (ended.status, ended.stdout)
}

const PUBLIC: &[&str] = &["--public-url", "ADDRESS"];

#[test]
fn a_working_tunnel_passes_with_a_word_on_what_hosted_clients_need() {
    let (status, report) = examine(PUBLIC, Ok);
    assert_eq!(status, Some(0), "{report}");
    assert_says(
        &report,
        &[
            "approved 0 clients",
            "ok    public sign-in",
            "ok    as Claude-User",
            "not 443",
        ],
    );
}

#[test]
fn each_usual_fault_is_named() {
    let faults: [(&[&str], Edge, &str); 12] = [
        (
            PUBLIC,
            |request| {
                if request.contains("origin: https://claude.ai") {
                    Err(403)
                } else {
                    Ok(request)
                }
            },
            "Origin",
        ),
        (
            PUBLIC,
            |request| {
                if request.contains("Claude-User") {
                    Err(403)
                } else {
                    Ok(request)
                }
            },
            "blocking of AI bots",
        ),
        (
            PUBLIC,
            |request| {
                if request.contains("Claude-User") {
                    Err(502)
                } else {
                    Ok(request)
                }
            },
            "cannot reach",
        ),
        (
            PUBLIC,
            |request| {
                if request.contains("origin: ") {
                    Err(403)
                } else {
                    Ok(request)
                }
            },
            "firewall rule",
        ),
        (PUBLIC, |_| Err(308), "a redirect"),
        (PUBLIC, |_| Err(502), "cannot reach the server"),
        (
            PUBLIC,
            |request| {
                if request.contains(" /mcp ") {
                    Ok(request)
                } else {
                    Err(404)
                }
            },
            "for every path",
        ),
        (
            PUBLIC,
            |request| {
                if request.contains(" /authorize?") {
                    Err(200)
                } else {
                    Ok(request)
                }
            },
            "other than this",
        ),
        (
            PUBLIC,
            |request| Ok(request.replace("authorization:", "lost:")),
            "Authorization header is lost",
        ),
        (
            PUBLIC,
            |request| Ok(request.replace("host: 127", "host: a127")),
            "does not know this name",
        ),
        (&["--public-url", super::ORIGIN], Ok, "another --public-url"),
        (&[], Ok, "ANYONE can read"),
    ];
    for (flags, edge, cause) in faults {
        let (status, report) = examine(flags, edge);
        assert!(
            status == Some(1)
                && report
                    .lines()
                    .any(|line| line.starts_with("FAIL") && line.contains(cause)),
            "{report}"
        );
    }
}

#[test]
fn a_former_address_that_now_leads_to_a_server_without_a_token_is_a_failure() {
    let rig = Rig::signed_out().with("OURA_MCP_DEMO", 1);
    let open = rig.http(&[]);
    drop(rig.http(&["--public-url", &format!("http://127.0.0.1:{}", open.port)]));
    let ended = rig.run(&["doctor"]);
    assert!(
        ended.status == Some(1) && ended.stdout.contains("ANYONE can read"),
        "{ended:?}"
    );
}

fn checks_in(report: &str) -> usize {
    report
        .lines()
        .filter(|line| {
            ["ok ", "warn ", "FAIL "]
                .iter()
                .any(|grade| line.trim_start().starts_with(grade))
        })
        .count()
}

#[test]
fn it_says_nothing_of_remote_access_until_that_is_used_and_names_a_damaged_list() {
    let rig = Rig::signed_out().with("OURA_MCP_DEMO", 1);
    let unused = rig.run(&["doctor"]).stdout;
    // The address is that of a server which asks for a token, so no other machine is tried.
    let other = Rig::signed_out().with("OURA_MCP_HTTP_TOKEN", "x").http(&[]);
    rig.connect(&rig.public(&[]), super::CLAUDE);
    drop(rig.http(&["--public-url", &format!("http://127.0.0.1:{}", other.port)]));
    let stopped = rig.run(&["doctor"]);
    assert_says(
        &stopped.stdout,
        &["warn  connections", "approved 1 client.", "No server"],
    );
    assert_only_first_says(&stopped.stdout, &unused, "connections");
    // With no server to visit, that is the only new check.
    assert_eq!(stopped.status, Some(0));
    assert_eq!(
        checks_in(&stopped.stdout),
        checks_in(&unused) + 1,
        "{}",
        stopped.stdout
    );
    std::fs::write(rig.grants_file(), "{").unwrap();
    assert_says(
        &rig.run(&["doctor"]).stdout,
        &["FAIL  connections", "disconnect --all"],
    );
}
