//! Clients that send too much, too often or too slowly.

use oura_sim::{Failure, Fault};
use oura_testing::{Rig, assert_says};
use serde_json::json;

use crate::rig::Executable;
use crate::rig::http::{Connection, allow_many_files, assert_closed, post, request, tool_call};

const BODY_BYTES: usize = 1 << 20;
const CALLS: usize = 128;
const CONNECTIONS: usize = 512;

#[test]
fn a_body_over_the_limit_is_refused_however_it_is_sent() {
    let server = Rig::signed_out().http(&[]);
    let ping = r#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#;
    let padded = |length: usize| format!("{ping}{}", " ".repeat(length - ping.len()));
    assert_eq!(
        server
            .ask(&request("POST /mcp", &[], &padded(BODY_BYTES)))
            .status,
        200
    );

    let chunked = format!("{:x}\r\n{}\r\n", BODY_BYTES + 1, padded(BODY_BYTES + 1));
    for request in [
        request("POST /mcp", &["Content-Length: 99999999999"], ""),
        request("POST /mcp", &[], &padded(BODY_BYTES + 1)),
        request("POST /mcp", &[], &padded(16 * BODY_BYTES)),
        request(
            "POST /mcp",
            &["Content-Length", "Transfer-Encoding: chunked"],
            &chunked,
        ),
    ] {
        let response = server.ask(&request);
        assert_eq!(response.status, 413);
        assert_says(&response.body, &[&BODY_BYTES.to_string()]);
    }
    let with_head_of = |length| server.status(&[&format!("X-Padding: {}", "x".repeat(length))]);
    assert_eq!([65_000, 65_536, 200_000].map(with_head_of), [200, 431, 431]);
}

#[test]
fn calls_over_the_limit_are_refused_and_a_client_that_leaves_frees_its_place() {
    allow_many_files();
    let rig = Rig::new().with("OURA_MCP_CALL_SECONDS", 3600);
    rig.sim
        .add_fault(Fault::always("daily_sleep", Failure::Stall));
    let server = rig.http(&[]);
    // With progress asked for, the head of each response shows that its call is running.
    let stalled = post(
        "tools/call",
        json!({"name": "get_daily_sleep", "_meta": {"progressToken": 1}}),
        &[],
    );
    let mut running: Vec<Connection> = (0..CALLS).map(|_| server.begin(&stalled)).collect();
    for connection in &mut running {
        assert_eq!(
            connection.receive_head().header("content-type"),
            Some("text/event-stream")
        );
    }

    let refused = server.begin(&stalled).receive_head();
    assert_eq!(
        (refused.status, refused.header("retry-after")),
        (503, Some("1"))
    );
    assert_eq!(server.ask(&request("GET /healthz", &[], "")).status, 200);

    drop(running);
    assert!((0..10_000).any(|_| server.status(&[]) == 200));
    // Their requests to Oura have ended too, or these would find no turn.
    assert!(
        server
            .ask(&tool_call("get_daily_stress", json!({})))
            .result()["structuredContent"]
            .is_object()
    );
}

#[test]
fn silent_connections_make_way_for_newcomers_and_never_end_a_call() {
    allow_many_files();
    let rig = Rig::new();
    rig.sim.change(|sim| sim.latency_ms = 2000);
    let server = rig.http(&[]);
    let mut call = server.begin(&tool_call("get_personal_info", json!({})));
    assert!(rig.sim.wait_for("personal_info"));

    let mut silent: Vec<Connection> = (0..CONNECTIONS + 10).map(|_| server.connect()).collect();
    assert_eq!(server.status(&[]), 200);
    // The oldest is gone, well before its own time is up; the newest still works.
    let ping = post("ping", json!({}), &[]);
    let _ = silent[0].send(&ping);
    assert_eq!(silent.remove(0).until_closed(), "");
    let mut newest = silent.pop().unwrap();
    newest.send(&ping).unwrap();
    assert_eq!(newest.receive().status, 200);
    assert!(call.receive().result()["structuredContent"].is_object());
}

#[test]
fn slow_clients_are_cut_off_and_a_slow_call_is_not() {
    let rig = Rig::new();
    rig.sim.change(|sim| sim.latency_ms = 11_000);
    let server = rig.http(&[]);
    let mut slow_call = server.begin(&tool_call("get_personal_info", json!({})));
    let silent = server.connect();
    let half_a_head = server.begin("POST /mcp HTTP/1.1\r\nHost: localhost\r\n");
    let mut half_a_body = server.begin(&request("POST /mcp", &["Content-Length: 100"], "{"));
    let mut idle = server.begin(&post("ping", json!({}), &[]));
    assert_eq!(idle.receive().status, 200);

    let (mut deaf, list) = (server.connect(), post("tools/list", json!({}), &[]));
    assert_closed(
        &std::iter::repeat_with(|| deaf.send(&list))
            .find_map(Result::err)
            .unwrap(),
    );
    assert_eq!(half_a_body.receive().status, 408);
    for connection in [silent, half_a_head, half_a_body, idle] {
        assert_eq!(connection.until_closed(), "");
    }
    assert!(slow_call.receive().result()["structuredContent"].is_object());
}
