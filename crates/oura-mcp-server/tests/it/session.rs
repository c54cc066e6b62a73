//! The stored session survives everything but Oura's refusal, and that is reported once.

use oura_sim::{Failure, Fault, TokenEndpoints};
use serde_json::{Value, json};

use crate::rig::documents::week;
use crate::rig::{Rig, Server, assert_says};

const TOOL: &str = "get_daily_sleep";

/// A server whose call is waiting for a refresh that Oura has acted on and not yet answered.
fn mid_refresh(rig: &Rig, latency_ms: u64) -> (Server, u64) {
    rig.expire_session();
    rig.sim.change(|oura| oura.token_latency_ms = latency_ms);
    let mut server = rig.server();
    let id = server.begin(TOOL, week());
    assert!(rig.sim.wait_for("token"));
    rig.sim.change(|oura| oura.token_latency_ms = 0);
    (server, id)
}

/// The saved refresh token works, which it would not if the old one had been kept or used twice.
fn assert_session_is_whole(rig: &Rig) {
    let before = rig.refreshes();
    rig.expire_session();
    assert_ne!(rig.call(TOOL, week())["count"], 0);
    assert_eq!(rig.refreshes(), before + 1);
}

fn status(rig: &Rig) -> Value {
    rig.call("check_auth_status", json!({}))
}

#[test]
fn a_file_from_the_python_server_is_a_sign_in_and_keeps_its_unknown_fields() {
    let rig = Rig::new().with("OURA_MCP_SESSION_STORE", if cfg!(target_os = "linux") { "auto" } else { "file" });
    let mut old = rig.expire_session();
    (old["extra"], old["from_the_future"]) = (json!({"id_token": "sim-secret-id"}), json!([1]));
    old["scope"] = "extapi:daily spo2Daily".into();
    rig.write_session(&old);
    rig.sim.change(|oura| oura.reports_scope = false);
    rig.call(TOOL, week());

    let new = rig.session().unwrap();
    assert!(new["refresh_token"] != old["refresh_token"] && new["expires_at"].as_f64() > old["expires_at"].as_f64());
    for field in ["client_id", "client_secret", "scope", "token_type", "extra", "from_the_future"] {
        assert_eq!(new[field], old[field], "{field}");
    }
    let status = status(&rig);
    assert_eq!(
        (&status["mode"], &status["storage"], &status["client_id"]),
        (&json!("live"), &json!("file"), &old["client_id"])
    );
    assert_eq!((&status["authenticated"], &status["scopes_granted"]), (&json!(true), &json!(["daily", "spo2"])));
    assert!((86_000..=86_400).contains(&status["access_token_expires_in_seconds"].as_i64().unwrap()));
    assert_says(status["next_step"].as_str().unwrap(), &["ring_configuration", "login"]);
}

#[test]
fn eight_copies_with_one_expired_token_refresh_once() {
    let rig = Rig::new();
    rig.expire_session();
    rig.sim.change(|oura| oura.token_latency_ms = 1500);
    let mut servers = [(); 8].map(|()| rig.server());
    let calls = servers.each_mut().map(|server| [(); 10].map(|()| server.begin(TOOL, week())));
    for (server, ids) in servers.iter_mut().zip(calls) {
        assert!(ids.into_iter().all(|id| server.outcome(id).unwrap()["count"] != 0));
    }
    assert_eq!(rig.refreshes(), 1);
}

#[test]
fn a_token_is_renewed_shortly_before_it_expires_and_used_if_that_fails() {
    let rig = Rig::new();
    let mut session = rig.session().unwrap();
    session["expires_at"] = (jiff::Timestamp::now().as_second() + 100).into();
    rig.write_session(&session);
    rig.sim.add_fault(Fault::once("token", Failure::Status(503)));
    assert_eq!(rig.call("get_daily_summary", week())["count"], 7);
    assert_eq!((rig.refreshes(), rig.session()), (1, Some(session.clone())));
    rig.call(TOOL, week());
    assert_ne!(rig.session().unwrap()["access_token"], session["access_token"]);
}

#[test]
fn seven_routes_that_meet_a_401_share_one_refresh() {
    let rig = Rig::new();
    rig.sim.expire_access_tokens();
    assert_eq!(rig.call("get_daily_summary", week()).get("unavailable"), None);
    assert_eq!(rig.refreshes(), 1);
}

#[test]
fn a_401_that_a_refresh_does_not_cure_causes_no_more_refreshes() {
    let rig = Rig::new();
    rig.sim.add_fault(Fault::always("daily_sleep", Failure::Status(401)));
    let mut server = rig.server();
    for _ in 0..3 {
        assert_says(&server.fail(TOOL, week()), &["401", "login"]);
    }
    assert_eq!(rig.refreshes(), 1);
}

#[test]
fn a_refresh_outlives_its_cancelled_call() {
    let rig = Rig::new();
    let (mut server, id) = mid_refresh(&rig, 1500);
    server.notify("notifications/cancelled", json!({"requestId": id}));
    assert_ne!(server.call(TOOL, week())["count"], 0);
    assert_eq!(rig.refreshes(), 1);
    assert_session_is_whole(&rig);
}

#[test]
fn a_refresh_outlives_the_closing_of_stdin() {
    let rig = Rig::new();
    // Longer than the five seconds for which rmcp waits.
    let (server, _) = mid_refresh(&rig, 6500);
    assert_eq!(server.process.finish().status, Some(0));
    assert_session_is_whole(&rig);
}

#[cfg(unix)]
#[test]
fn a_refresh_outlives_a_signal_to_stop() {
    use rustix::process::Signal;
    for signal in [Signal::TERM, Signal::INT, Signal::HUP] {
        let rig = Rig::new();
        let (server, _) = mid_refresh(&rig, 1000);
        server.process.signal(signal);
        assert_eq!(server.process.wait().status, Some(0));
        assert_session_is_whole(&rig);
    }
    let rig = Rig::new();
    rig.expire_session();
    rig.sim.change(|oura| oura.token_latency_ms = 1000);
    let command = rig.spawn(&["call", TOOL]);
    assert!(rig.sim.wait_for("token"));
    command.signal(Signal::INT);
    assert_eq!(command.wait().status, Some(1));
    assert_session_is_whole(&rig);
}

#[test]
fn a_session_that_is_lost_says_so_everywhere_without_a_storm() {
    let killed = |rig: &Rig| drop(mid_refresh(rig, 60_000));
    let revoked = |rig: &Rig| rig.sim.revoke_grants();
    for lose in [killed, revoked] {
        let rig = Rig::new();
        lose(&rig);
        let before = rig.refreshes();
        for _ in 0..3 {
            let error = rig.fail("get_daily_summary", week());
            assert_says(&error, &["no longer accepts"]);
            assert_eq!(error.matches("login").count(), 1);
        }
        assert_eq!((&status(&rig)["authenticated"], rig.refreshes()), (&json!(false), before + 1));
        assert_eq!(rig.run(&["login", "--status"]).status, Some(1));

        rig.write_session(&rig.sim.session());
        assert_eq!(status(&rig)["authenticated"], true);
    }
}

#[test]
fn the_status_finds_out_whether_a_refresh_that_was_cut_off_spent_the_token() {
    let rig = Rig::new();
    drop(mid_refresh(&rig, 60_000));
    assert_eq!(status(&rig)["authenticated"], false);

    for (failure, survives) in [(Failure::LostReply, false), (Failure::Drop, true)] {
        let rig = Rig::new();
        rig.expire_session();
        rig.sim.add_fault(Fault::once("token", failure));
        rig.fail(TOOL, week());
        assert_eq!(status(&rig)["authenticated"], survives);
    }
}

#[test]
fn a_failing_token_endpoint_is_a_passing_failure() {
    for failure in [Failure::Status(503), Failure::Html(200), Failure::Drop, Failure::Stall] {
        let rig = Rig::new().with_both_token_endpoints().with("OURA_MCP_CALL_SECONDS", 3);
        let session = rig.expire_session();
        rig.sim.add_fault(Fault::once("token", failure.clone()));
        assert_says(&rig.fail("get_daily_summary", week()).to_lowercase(), &["try again"]);
        assert_eq!((rig.session(), rig.refreshes()), (Some(session), 1), "{failure:?}");
        assert_session_is_whole(&rig.with("OURA_MCP_CALL_SECONDS", 45));
    }
}

#[test]
fn the_other_token_endpoint_is_tried_and_remembered() {
    let rig = Rig::new().with_both_token_endpoints();
    rig.sim.change(|oura| oura.token_endpoints = TokenEndpoints::Documented);
    for _ in 0..2 {
        rig.expire_session();
        rig.call(TOOL, week());
    }
    let paths: Vec<String> = rig.sim.seen("token").into_iter().map(|seen| seen.path).collect();
    assert_eq!(paths, ["/oauth/v2/ext/oauth-token", "/oauth/token", "/oauth/token"]);
}

#[test]
fn a_refusal_by_one_endpoint_is_no_verdict_while_the_other_is_down() {
    let rig = Rig::new().with_both_token_endpoints();
    rig.sim.change(|oura| oura.token_endpoints = TokenEndpoints::Documented);
    rig.sim.add_fault(Fault::once("/oauth/token", Failure::Status(503)));
    rig.expire_session();
    assert_says(&rig.fail(TOOL, week()), &["is kept"]);
    assert_ne!(rig.call(TOOL, week())["count"], 0);
}

#[test]
fn a_refused_refresh_takes_the_session_that_the_python_server_renewed_meanwhile() {
    let rig = Rig::new();
    rig.sim.revoke_grants();
    let (mut server, id) = mid_refresh(&rig, 1500);
    let renewed = rig.sim.session();
    rig.write_session(&renewed);
    assert_ne!(server.outcome(id).unwrap()["count"], 0);
    assert_eq!(rig.session(), Some(renewed));
}

#[test]
fn tokens_that_cannot_be_saved_are_held_until_they_can() {
    let rig = Rig::new();
    let obstacle = rig.folder().join("session.json.new");
    std::fs::create_dir(&obstacle).unwrap();
    let old = rig.expire_session();
    let mut server = rig.server();
    server.call(TOOL, week());
    server.call("get_workouts", week());
    assert_eq!((rig.refreshes(), rig.session()), (1, Some(old)));
    std::fs::remove_dir(obstacle).unwrap();
    server.process.finish();
    assert_session_is_whole(&rig);
}

#[test]
fn no_token_is_spent_while_the_folder_cannot_be_written() {
    let rig = Rig::new();
    std::fs::create_dir(rig.folder().join("store.json.new")).unwrap();
    rig.expire_session();
    assert_says(&rig.fail(TOOL, week()), &["Cannot write", "OURA_MCP_SESSION_DIR"]);
    assert_eq!(rig.refreshes(), 0);
}

#[test]
fn a_logout_counts_from_the_next_call_and_drops_the_cache() {
    let rig = Rig::new();
    let session = rig.session().unwrap();
    let mut server = rig.server();
    server.call(TOOL, week());
    assert_says(&rig.run(&["login", "--logout"]).stdout, &["Signed out"]);
    assert_says(&server.fail(TOOL, week()), &["Not signed in", "login"]);
    assert_eq!((&server.call("check_auth_status", json!({}))["authenticated"], rig.session()), (&json!(false), None));

    rig.write_session(&session);
    server.call(TOOL, week());
    assert_eq!(rig.sim.seen("daily_sleep").len(), 2);
}

#[test]
fn a_logout_during_a_refresh_is_not_undone() {
    let by_command = |rig: &Rig| assert_eq!(rig.run(&["login", "--logout"]).status, Some(0));
    let by_hand = |rig: &Rig| std::fs::remove_file(rig.folder().join("session.json")).unwrap();
    for log_out in [by_command, by_hand] {
        let rig = Rig::new();
        let (server, _) = mid_refresh(&rig, 1500);
        log_out(&rig);
        server.process.finish();
        assert_eq!(rig.session(), None);
    }
}

#[test]
fn a_missing_scope_is_named_and_causes_no_refresh() {
    for refusal in [401, 403] {
        let rig = Rig::signed_out();
        rig.sim.change(|oura| (oura.withheld_scopes, oura.missing_scope_status) = (vec!["stress".to_owned()], refusal));
        rig.write_session(&rig.sim.session());
        assert_says(&rig.fail("get_daily_resilience", week()), &["`stress` scope", "login"]);
        let summary = rig.call("get_daily_summary", week());
        assert_says(summary["unavailable"]["daily_resilience"].as_str().unwrap(), &["`stress` scope"]);
        assert_eq!((&summary["count"], rig.refreshes()), (&json!(7), 0));
        assert_eq!(status(&rig)["scopes_missing"], json!(["stress"]));
    }
}

#[test]
fn scopes_that_oura_did_not_report_are_unknown_and_not_missing() {
    let rig = Rig::signed_out();
    rig.sim.change(|oura| oura.reports_scope = false);
    rig.write_session(&rig.sim.session());
    let status = status(&rig);
    assert_eq!(
        (&status["scopes_granted"], &status["scopes_missing"], status.get("next_step")),
        (&Value::Null, &Value::Null, None)
    );
}

#[test]
fn a_damaged_session_is_reported_and_left_as_it_is() {
    let rig = Rig::new();
    let text = rig.session().unwrap().to_string();
    let path = rig.folder().join("session.json");
    std::fs::write(&path, &text[..text.len() / 2]).unwrap();
    assert_says(&rig.fail(TOOL, week()), &["cannot be read", "login"]);
    assert_eq!(std::fs::read_to_string(path).unwrap(), text[..text.len() / 2]);
}

/// The Secret Service is found through a variable, which on other systems would not keep a test from the real keyring.
#[cfg(target_os = "linux")]
mod keyring {
    use super::*;

    #[test]
    fn one_that_is_out_of_reach_is_not_called_signed_out() {
        let rig = Rig::signed_out().with("OURA_MCP_SESSION_STORE", "auto");
        assert_says(&rig.fail(TOOL, week()), &["Not signed in"]);

        std::fs::create_dir_all(rig.folder()).unwrap();
        std::fs::write(rig.folder().join("store.json"), r#"{"store": "keyring"}"#).unwrap();
        let texts =
            [rig.fail(TOOL, week()), status(&rig)["next_step"].to_string(), rig.run(&["login", "--logout"]).stderr];
        for text in texts {
            assert_says(&text, &["keyring is unreachable", "DBUS_SESSION_BUS_ADDRESS"]);
            assert!(!text.to_lowercase().contains("not signed in"));
        }
    }

    #[test]
    fn it_is_not_touched_at_start_up_and_its_silence_times_out_with_advice() {
        let rig = Rig::signed_out().with("OURA_MCP_SESSION_STORE", "auto").with("OURA_MCP_CALL_SECONDS", 3);
        let bus = std::os::unix::net::UnixListener::bind(rig.home().join("bus")).unwrap();
        bus.set_nonblocking(true).unwrap();
        let mut server = rig.server();
        server.tools();
        assert!(bus.accept().is_err());

        assert_says(&server.fail(TOOL, week()), &["keyring did not answer", "prompt"]);
        let _unanswered = bus.accept().unwrap();
        assert_eq!(server.process.finish().status, Some(0));
    }
}
