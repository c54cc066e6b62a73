//! The stored session: its format, its scopes, where it is looked for, and logging out.

use oura_testing::documents::week;
use oura_testing::{Rig, assert_only_first_says, assert_says};
use serde_json::{Value, json};

use crate::refresh::{TOOL, mid_refresh, status};
use crate::rig::Executable;

#[test]
fn a_file_from_the_python_server_is_a_sign_in_and_keeps_its_unknown_fields() {
    let rig = Rig::new().with(
        "OURA_MCP_SESSION_STORE",
        if cfg!(target_os = "linux") {
            "auto"
        } else {
            "file"
        },
    );
    let mut old = rig.expire_session();
    (old["extra"], old["from_the_future"]) = (json!({"id_token": "sim-secret-id"}), json!([1]));
    old["scope"] = "extapi:daily spo2Daily".into();
    rig.write_session(&old);
    rig.sim.change(|oura| oura.reports_scope = false);
    rig.server().call(TOOL, week());

    let new = rig.session().unwrap();
    assert!(
        new["refresh_token"] != old["refresh_token"]
            && new["expires_at"].as_f64() > old["expires_at"].as_f64()
    );
    for field in [
        "client_id",
        "client_secret",
        "scope",
        "token_type",
        "extra",
        "from_the_future",
    ] {
        assert_eq!(new[field], old[field], "{field}");
    }
    let status = status(&rig);
    assert_eq!(
        (&status["mode"], &status["storage"], &status["client_id"]),
        (&json!("live"), &json!("file"), &old["client_id"])
    );
    assert_eq!(
        (&status["authenticated"], &status["scopes_granted"]),
        (&json!(true), &json!(["daily", "spo2"]))
    );
    assert!(
        (86_000..=86_400).contains(&status["access_token_expires_in_seconds"].as_i64().unwrap())
    );
    assert_says(
        status["next_step"].as_str().unwrap(),
        &["ring_configuration", "login"],
    );
}

#[test]
fn a_logout_counts_from_the_next_call_and_drops_the_cache() {
    let rig = Rig::new();
    let session = rig.session().unwrap();
    let mut server = rig.server();
    server.call(TOOL, week());
    assert_says(&rig.run(&["login", "--logout"]).stdout, &["Signed out"]);
    assert_says(&server.fail(TOOL, week()), &["Not signed in", "login"]);
    assert_eq!(
        (
            &server.call("check_auth_status", json!({}))["authenticated"],
            rig.session()
        ),
        (&json!(false), None)
    );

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
        rig.sim.change(|oura| {
            (oura.withheld_scopes, oura.missing_scope_status) = (vec!["stress".to_owned()], refusal)
        });
        rig.write_session(&rig.sim.session());
        assert_says(
            &rig.server().fail("get_daily_resilience", week()),
            &["`stress` scope", "login"],
        );
        let summary = rig.server().call("get_daily_summary", week());
        assert_says(
            summary["unavailable"]["daily_resilience"].as_str().unwrap(),
            &["`stress` scope"],
        );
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
        (
            &status["scopes_granted"],
            &status["scopes_missing"],
            status.get("next_step")
        ),
        (&Value::Null, &Value::Null, None)
    );
}

#[test]
fn a_damaged_session_is_reported_and_left_as_it_is() {
    let rig = Rig::new();
    let text = rig.session().unwrap().to_string();
    let path = rig.folder().join("session.json");
    std::fs::write(&path, &text[..text.len() / 2]).unwrap();
    assert_says(
        &rig.server().fail(TOOL, week()),
        &["cannot be read", "login"],
    );
    assert_eq!(
        std::fs::read_to_string(path).unwrap(),
        text[..text.len() / 2]
    );
}

/// The Secret Service is found through a variable, which on other systems would not keep a test
/// from the real keyring.
#[cfg(target_os = "linux")]
mod keyring {
    use super::*;

    #[test]
    fn one_that_is_out_of_reach_is_not_called_signed_out() {
        let rig = Rig::signed_out().with("OURA_MCP_SESSION_STORE", "auto");
        assert_says(&rig.server().fail(TOOL, week()), &["Not signed in"]);

        std::fs::create_dir_all(rig.folder()).unwrap();
        std::fs::write(rig.folder().join("store.json"), r#"{"store": "keyring"}"#).unwrap();
        let texts = [
            rig.server().fail(TOOL, week()),
            status(&rig)["next_step"].to_string(),
            rig.run(&["login", "--logout"]).stderr,
        ];
        assert_says(
            &Rig::signed_out()
                .with("OURA_MCP_SESSION_DIR", rig.folder().display())
                .server()
                .fail(TOOL, week()),
            &["stored in the keyring"],
        );
        for text in texts {
            assert_says(
                &text,
                &["keyring is unreachable", "DBUS_SESSION_BUS_ADDRESS"],
            );
            assert_only_first_says(
                &Rig::signed_out().fail(TOOL, week()).to_lowercase(),
                &text.to_lowercase(),
                "not signed in",
            );
        }
    }

    #[test]
    fn it_is_not_touched_at_start_up_and_its_silence_times_out_with_advice() {
        let rig = Rig::signed_out()
            .with("OURA_MCP_SESSION_STORE", "auto")
            .with("OURA_MCP_CALL_SECONDS", 3);
        let bus = std::os::unix::net::UnixListener::bind(rig.home().join("bus")).unwrap();
        bus.set_nonblocking(true).unwrap();
        let mut server = rig.server();
        server.tools();
        assert!(bus.accept().is_err());

        assert_says(
            &server.fail(TOOL, week()),
            &["keyring did not answer", "prompt"],
        );
        let _unanswered = bus.accept().unwrap();
        assert_eq!(server.process.finish().status, Some(0));
    }
}
