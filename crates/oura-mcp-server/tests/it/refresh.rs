//! Renewing the session: it survives everything but Oura's refusal, and that is reported once.

use oura_sim::{Failure, Fault, TokenEndpoints};
use oura_testing::documents::week;
use oura_testing::{Rig, assert_says};
use serde_json::{Value, json};

use crate::rig::{Executable, Server};

pub const TOOL: &str = "get_daily_sleep";

/// A server whose call is waiting for a refresh that Oura has acted on and not yet answered.
pub fn mid_refresh(rig: &Rig, latency_ms: u64) -> (Server, u64) {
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
    assert_ne!(rig.server().call(TOOL, week())["count"], 0);
    assert_eq!(rig.refreshes(), before + 1);
}

pub fn status(rig: &Rig) -> Value {
    rig.server().call("check_auth_status", json!({}))
}

#[test]
fn eight_copies_with_one_expired_token_refresh_once() {
    let rig = Rig::new();
    rig.expire_session();
    rig.sim.change(|oura| oura.token_latency_ms = 1500);
    let mut servers = [(); 8].map(|()| rig.server());
    let calls = servers
        .each_mut()
        .map(|server| [(); 10].map(|()| server.begin(TOOL, week())));
    for (server, ids) in servers.iter_mut().zip(calls) {
        assert!(
            ids.into_iter()
                .all(|id| server.outcome(id).unwrap()["count"] != 0)
        );
    }
    assert_eq!(rig.refreshes(), 1);
}

#[test]
fn a_token_is_renewed_shortly_before_it_expires_and_used_if_that_fails() {
    let rig = Rig::new();
    let mut session = rig.session().unwrap();
    session["expires_at"] = (jiff::Timestamp::now().as_second() + 100).into();
    rig.write_session(&session);
    rig.sim
        .add_fault(Fault::once("token", Failure::Status(503)));
    assert_eq!(rig.server().call("get_daily_summary", week())["count"], 7);
    assert_eq!((rig.refreshes(), rig.session()), (1, Some(session.clone())));
    rig.server().call(TOOL, week());
    assert_ne!(
        rig.session().unwrap()["access_token"],
        session["access_token"]
    );
}

#[test]
fn seven_routes_that_meet_a_401_share_one_refresh() {
    let rig = Rig::new();
    rig.sim.expire_access_tokens();
    assert_eq!(
        rig.server().call("get_daily_summary", week())["unavailable"],
        json!({})
    );
    assert_eq!(rig.refreshes(), 1);
}

#[test]
fn a_401_that_a_refresh_does_not_cure_causes_no_more_refreshes() {
    let rig = Rig::new();
    rig.sim
        .add_fault(Fault::always("daily_s", Failure::Status(401)));
    for tool in [TOOL, "get_daily_stress", TOOL, "get_daily_spo2"] {
        assert_says(&rig.server().fail(tool, week()), &["401", "login"]);
    }
    assert_eq!(
        rig.server().call("get_daily_summary", week())["unavailable"]
            .as_object()
            .unwrap()
            .len(),
        3
    );
    assert_eq!(
        (rig.refreshes(), &status(&rig)["authenticated"]),
        (1, &json!(false))
    );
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
            let error = rig.server().fail("get_daily_summary", week());
            assert_says(&error, &["no longer accepts"]);
            assert_eq!(error.matches("login").count(), 1);
        }
        assert_eq!(
            (&status(&rig)["authenticated"], rig.refreshes()),
            (&json!(false), before + 1)
        );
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
        rig.server().fail(TOOL, week());
        assert_eq!(status(&rig)["authenticated"], survives);
    }
}

#[test]
fn a_failing_token_endpoint_is_a_passing_failure() {
    for failure in [
        Failure::Status(503),
        Failure::Html(200),
        Failure::Drop,
        Failure::Stall,
        Failure::RateLimit(0),
    ] {
        let rig = Rig::new()
            .with_both_token_endpoints()
            .with("OURA_MCP_CALL_SECONDS", 3);
        let session = rig.expire_session();
        rig.sim.add_fault(Fault::once("token", failure.clone()));
        assert_says(
            &rig.server()
                .fail("get_daily_summary", week())
                .to_lowercase(),
            &["try again"],
        );
        assert_eq!(
            (rig.session(), rig.refreshes()),
            (Some(session), 1),
            "{failure:?}"
        );
        assert_session_is_whole(&rig.with("OURA_MCP_CALL_SECONDS", 45));
    }
}

#[test]
fn the_other_token_endpoint_is_tried_and_remembered() {
    let rig = Rig::new().with_both_token_endpoints();
    rig.sim
        .change(|oura| oura.token_endpoints = TokenEndpoints::Documented);
    for _ in 0..2 {
        rig.expire_session();
        rig.server().call(TOOL, week());
    }
    let paths: Vec<String> = rig
        .sim
        .seen("token")
        .into_iter()
        .map(|seen| seen.path)
        .collect();
    assert_eq!(
        paths,
        ["/oauth/v2/ext/oauth-token", "/oauth/token", "/oauth/token"]
    );
}

#[test]
fn a_refusal_by_one_endpoint_is_no_verdict_while_the_other_is_down() {
    let rig = Rig::new().with_both_token_endpoints();
    rig.sim
        .change(|oura| oura.token_endpoints = TokenEndpoints::Documented);
    rig.sim
        .add_fault(Fault::once("/oauth/token", Failure::Status(503)));
    rig.expire_session();
    assert_says(&rig.server().fail(TOOL, week()), &["is kept"]);
    assert_ne!(rig.server().call(TOOL, week())["count"], 0);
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
fn tokens_that_cannot_be_saved_are_held_until_they_can_and_nobody_spends_the_old_one() {
    let rig = Rig::new();
    let obstacle = rig.folder().join("session.json.new");
    std::fs::create_dir(&obstacle).unwrap();
    let old = rig.expire_session();
    let mut server = rig.server();
    server.call(TOOL, week());
    server.call("get_workouts", week());
    assert_says(
        &server.call("check_auth_status", json!({}))["next_step"].to_string(),
        &["could not be saved"],
    );
    assert_says(&rig.server().fail(TOOL, week()), &["could not save it"]);
    assert_eq!(status(&rig)["authenticated"], false);
    assert_eq!((rig.refreshes(), rig.session()), (1, Some(old)));

    std::fs::remove_dir(&obstacle).unwrap();
    assert_eq!(server.process.finish().status, Some(0));
    assert_session_is_whole(&rig);

    std::fs::create_dir(obstacle).unwrap();
    rig.expire_session();
    let ended = rig.run(&["call", "get_personal_info"]);
    assert!(
        ended.status == Some(1) && ended.stdout.contains("age"),
        "{ended:?}"
    );
    assert_says(&ended.stderr, &["could not be saved"]);
}

#[test]
fn only_a_refusal_of_the_grant_or_the_client_ends_a_session() {
    let refusal = |error: &str| Failure::Reply(400, json!({"error": error}).to_string());
    for failure in [
        refusal("temporarily_unavailable"),
        refusal("invalid_request"),
        Failure::Html(400),
        Failure::Html(403),
    ] {
        let rig = Rig::new().with_both_token_endpoints();
        rig.expire_session();
        rig.sim.add_fault(Fault::always("token", failure));
        assert_says(&rig.server().fail(TOOL, week()), &["is kept"]);
        assert_says(
            &status(&rig)["next_step"].to_string(),
            &["could not be renewed"],
        );
        rig.sim.change(|oura| oura.faults.clear());
        assert_ne!(rig.server().call(TOOL, week())["count"], 0);
    }
}

#[test]
fn a_grant_refused_by_the_only_endpoint_that_answers_points_to_login() {
    let rig = Rig::new().with_both_token_endpoints();
    rig.sim.revoke_grants();
    rig.sim
        .add_fault(Fault::always("/oauth/token", Failure::Status(404)));
    assert_says(
        &rig.server().fail(TOOL, week()),
        &["invalid_grant", "login"],
    );
}

#[test]
fn a_session_that_ends_after_oura_has_moved_the_application_is_reported_as_ended() {
    let rig = Rig::new().with_both_token_endpoints();
    rig.sim
        .change(|oura| oura.token_endpoints = TokenEndpoints::Documented);
    rig.expire_session();
    rig.server().call(TOOL, week());
    rig.sim
        .change(|oura| oura.token_endpoints = TokenEndpoints::New);
    rig.sim.revoke_grants();
    assert_says(
        &rig.server().fail(TOOL, week()),
        &["no longer accepts", "invalid_grant", "login"],
    );
    assert_eq!(status(&rig)["authenticated"], false);
}

#[test]
fn a_token_endpoint_that_stays_down_does_not_hide_the_other() {
    let rig = Rig::new().with_both_token_endpoints();
    rig.expire_session();
    rig.sim
        .add_fault(Fault::always("oauth-token", Failure::Status(503)));
    rig.server().fail(TOOL, week());
    assert_ne!(rig.server().call(TOOL, week())["count"], 0);
}

#[test]
fn a_rate_limit_at_the_token_endpoint_is_honoured_by_every_process() {
    let rig = Rig::new().with_both_token_endpoints();
    rig.expire_session();
    rig.sim
        .add_fault(Fault::once("token", Failure::RateLimit(600)));
    assert_says(&rig.server().fail(TOOL, week()), &["Wait 600 seconds"]);
    assert_says(&rig.server().fail(TOOL, week()), &["Wait "]);
    assert_eq!(rig.refreshes(), 1);
}

#[test]
fn a_refresh_that_is_slower_than_its_call_is_still_saved() {
    let rig = Rig::new().with("OURA_MCP_CALL_SECONDS", 1);
    let (mut server, id) = mid_refresh(&rig, 2500);
    assert_says(&server.outcome(id).unwrap_err(), &["not answered yet"]);
    assert_eq!(server.process.finish().status, Some(0));
    assert_session_is_whole(&rig.with("OURA_MCP_CALL_SECONDS", 45));
}

#[test]
fn a_silent_token_endpoint_does_not_stop_a_token_that_still_works() {
    let rig = Rig::new().with("OURA_MCP_CALL_SECONDS", 9);
    let mut session = rig.session().unwrap();
    session["expires_at"] = (jiff::Timestamp::now().as_second() + 100).into();
    rig.write_session(&session);
    rig.sim.add_fault(Fault::always("token", Failure::Stall));
    assert_ne!(rig.server().call(TOOL, week())["count"], 0);
}

#[test]
fn no_token_is_spent_while_the_folder_cannot_be_written() {
    let rig = Rig::new();
    std::fs::create_dir(rig.folder().join("store.json.new")).unwrap();
    rig.expire_session();
    assert_says(
        &rig.server().fail(TOOL, week()),
        &["Cannot write", "OURA_MCP_SESSION_DIR"],
    );
    assert_eq!(rig.refreshes(), 0);
}
