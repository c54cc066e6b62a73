//! Starting, answering and stopping over HTTP.

use std::net::{Ipv4Addr, TcpListener};

use oura_testing::documents::week;
use oura_testing::{Rig, assert_says};
use serde_json::json;

use crate::rig::Executable;
use crate::rig::http::{HttpServer, post, request, tool_call};

#[test]
fn a_call_gets_the_same_reply_as_over_stdio_and_needs_no_session() {
    let rig = Rig::new();
    let server = rig.http(&[]);
    let client = json!({"name": "test", "version": "0"});
    let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client});
    let greeted = server.ask(&post("initialize", hello, &[]));
    assert_eq!(
        (greeted.result(), greeted.header("mcp-session-id")),
        (rig.server().info, None)
    );

    let reply = server.ask(&tool_call("get_daily_summary", week())).result();
    assert_eq!(
        reply["structuredContent"],
        rig.call("get_daily_summary", week())
    );
    // As over stdio, arguments may be JSON in a string, or null.
    assert_eq!(
        server
            .ask(&tool_call("get_daily_summary", week().to_string().into()))
            .result(),
        reply
    );
    assert_eq!(
        server
            .ask(&tool_call("get_personal_info", json!(null)))
            .result()["isError"],
        false
    );
}

#[test]
fn a_request_that_is_not_mcp_gets_a_client_error() {
    let server = Rig::signed_out().http(&[]);
    for (line, headers, body, status) in [
        ("POST /mcp", &[][..], "{", 400),
        ("POST /mcp", &[], "[]", 400),
        ("POST /mcp", &["Content-Type: text/plain"], "{}", 415),
        ("POST /mcp", &["Accept: text/html"], "{}", 406),
        ("GET /mcp", &[], "", 405),
        ("GET /sse", &[], "", 404),
    ] {
        assert_eq!(
            server.ask(&request(line, headers, body)).status,
            status,
            "{line} {headers:?} {body}"
        );
    }
    assert!(
        server
            .ask(&request("POST /mcp", &[], "{"))
            .body
            .contains("-32700")
    );
    for header in [
        "Accept",
        "Accept: */*",
        "Accept: application/json",
        "Accept: text/plain, */*;q=0.8",
    ] {
        assert_eq!(server.status(&[header]), 200, "{header}");
    }
}

#[test]
fn the_variables_of_the_python_server_start_it() {
    let rig = Rig::signed_out()
        .with("OURA_MCP_TRANSPORT", "streamable-http")
        .with("OURA_MCP_HOST", "0.0.0.0")
        .with("OURA_MCP_PORT", 0);
    let server = HttpServer::of(rig.spawn(&[]));
    assert_says(
        server.process.warnings(),
        &[
            &format!("on 0.0.0.0:{}", server.port),
            "at http://localhost:",
        ],
    );
    let token = rig.run(&["token"]).stdout;
    assert_eq!(
        server.status(&[&format!("Authorization: Bearer {}", token.trim_end())]),
        200
    );
    let by_flag = HttpServer::of(rig.spawn(&["--host", "127.0.0.1"]));
    assert_says(by_flag.process.warnings(), &["http://127.0.0.1:"]);
}

#[test]
fn what_keeps_it_from_starting_gets_one_line_and_a_failing_status() {
    let taken = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    let check = |rig: Rig, flags: &[&str], status, phrase| {
        let ended = rig.with("OURA_MCP_TRANSPORT", "http").run(flags);
        assert_eq!(
            (ended.status, ended.stderr.lines().count(), &*ended.stdout),
            (Some(status), 1, ""),
            "{ended:?}"
        );
        assert_says(&ended.stderr, &[phrase]);
    };
    check(Rig::signed_out(), &["--port", &port], 1, "is in use");
    check(
        Rig::signed_out(),
        &["--host", "192.0.2.1"],
        1,
        "not an address of this machine",
    );
    check(
        Rig::signed_out(),
        &["--transport", "stdio", "--port", "eighty"],
        2,
        "--port",
    );
    for (flag, values) in [
        ("--port", &["eighty", "65536", "-1", "80.5"][..]),
        ("--transport", &["sse"]),
        ("--host", &["localhost:8000", "http://localhost"]),
        (
            "--allowed-host",
            &["*", "*.example", "https://a.example", "a.example:1:*"],
        ),
        (
            "--allowed-origin",
            &["*", "null", "a.example", "https://a.example/mcp"],
        ),
    ] {
        values
            .iter()
            .for_each(|value| check(Rig::signed_out(), &[flag, value], 2, flag));
    }
    for (name, value) in [
        ("OURA_MCP_PORT", "tcp://10.0.0.1:80"),
        ("OURA_MCP_HTTP_TOKEN", "sim-secret with spaces"),
    ] {
        check(Rig::signed_out().with(name, value), &[], 2, name);
    }
}

#[test]
fn a_flag_for_http_without_that_transport_is_pointed_out() {
    let ended = Rig::signed_out().run(&["--port", "9000"]);
    assert_eq!(ended.status, Some(0));
    assert_says(&ended.stderr, &["--transport http"]);
}

#[cfg(unix)]
mod stopping {
    use oura_sim::{Failure, Fault};
    use rustix::process::Signal;

    use super::*;

    #[test]
    fn a_running_call_is_finished_and_one_that_takes_too_long_is_told() {
        let rig = Rig::new();
        rig.sim.change(|sim| sim.latency_ms = 500);
        rig.sim
            .add_fault(Fault::always("daily_sleep", Failure::Stall));
        let server = rig.http(&[]);
        let idle = server.connect();
        let mut stalled = server.begin(&tool_call("get_daily_sleep", week()));
        let mut running = server.begin(&tool_call("get_personal_info", json!({})));
        assert!(rig.sim.wait_for("daily_sleep") && rig.sim.wait_for("personal_info"));

        server.process.signal(Signal::TERM);
        assert_eq!(idle.until_closed(), "");
        assert!(running.receive().result()["structuredContent"].is_object());
        let told = stalled.receive().result();
        assert_eq!(told["isError"], true);
        assert_says(told["content"][0]["text"].as_str().unwrap(), &["stopping"]);
        let ended = server.process.wait();
        assert_eq!((ended.status, ended.stdout.as_str()), (Some(0), ""));
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn under_nohup_it_outlives_a_hang_up() {
        let rig = Rig::signed_out().with("PATH", std::env::var("PATH").unwrap());
        let command = rig.command(
            "nohup",
            &[
                env!("CARGO_BIN_EXE_oura-mcp-server"),
                "--transport",
                "http",
                "--port",
                "0",
            ],
        );
        let server = HttpServer::of(crate::rig::Process::spawn(command));
        server.process.signal(Signal::HUP);
        assert!((0..20).all(|_| server.status(&[]) == 200));
    }

    #[test]
    fn a_refresh_is_saved_although_its_client_has_left_and_the_server_is_stopped() {
        let rig = Rig::new();
        let spent = rig.expire_session();
        rig.sim.change(|sim| sim.token_latency_ms = 1500);
        let server = rig.http(&[]);
        let call = server.begin(&tool_call("get_personal_info", json!({})));
        assert!(rig.sim.wait_for("token"));

        drop(call);
        server.process.signal(Signal::INT);
        assert_eq!(server.process.wait().status, Some(0));
        assert_ne!(
            rig.session().unwrap()["refresh_token"],
            spent["refresh_token"]
        );
        rig.call("get_personal_info", json!({}));
        assert_eq!(rig.refreshes(), 1);
    }
}
