//! `doctor`: each fault shows on its own line, with its cure, in a report that is safe to share.

use jiff::civil::Date;
use jiff::{Timestamp, ToSpan};
use oura_sim::{Failure, Fault};
use oura_testing::{Rig, assert_says};
use serde_json::json;

use crate::rig::Executable;

/// Signed in, with a night that ended on `today` and a fresh pulse.
fn healthy() -> (Rig, Date) {
    let (rig, today) = Rig::at_noon();
    serve_night(&rig, today, "long_sleep");
    serve_pulse(&rig, 1);
    #[cfg(unix)]
    set_mode(&rig, 0o600);
    (rig, today)
}

#[cfg(unix)]
fn set_mode(rig: &Rig, mode: u32) {
    let permissions = std::os::unix::fs::PermissionsExt::from_mode(mode);
    std::fs::set_permissions(rig.folder().join("session.json"), permissions).unwrap();
}

fn serve_night(rig: &Rig, day: Date, kind: &str) {
    let time = |hour| {
        day.at(hour, 0, 0, 0)
            .in_tz(rig.zone())
            .unwrap()
            .strftime("%FT%T%:z")
            .to_string()
    };
    let sleep = json!({"id": "a", "day": day.to_string(), "type": kind, "bedtime_start": time(0), "bedtime_end": time(7)});
    rig.sim.serve("sleep", vec![sleep]);
}

fn serve_pulse(rig: &Rig, hours_ago: i64) {
    let sample = json!({"timestamp": (Timestamp::now() - hours_ago.hours()).to_string(), "bpm": 177, "source": "awake"});
    rig.sim.serve("heartrate", vec![sample]);
}

/// The report, once it has been searched for what must not be in it.
fn report(rig: &Rig, status: i32) -> String {
    let ended = rig.run(&["doctor"]);
    assert_eq!(
        (ended.status, ended.stderr.as_str()),
        (Some(status), ""),
        "{}",
        ended.stdout
    );
    let (session, person) = (rig.sim.session(), rig.wearer.personal_info());
    let home = rig.home().file_name().unwrap().to_str();
    for private in [
        home,
        session["client_id"].as_str(),
        person["email"].as_str(),
        person["id"].as_str(),
        Some("177"),
    ] {
        assert!(
            !ended.stdout.contains(private.unwrap()),
            "{private:?} is in:\n{}",
            ended.stdout
        );
    }
    ended.stdout
}

/// The lines that warn or fail are exactly these: their grade, subject, and a phrase of their text.
#[track_caller]
fn check(rig: &Rig, expected: &[(&str, &str, &str)]) {
    let report = report(
        rig,
        expected.iter().any(|(grade, ..)| *grade == "FAIL").into(),
    );
    let faults: Vec<&str> = report
        .lines()
        .filter(|line| line.starts_with("warn") || line.starts_with("FAIL"))
        .collect();
    assert_eq!(faults.len(), expected.len(), "{report}");
    for (line, (grade, subject, phrase)) in faults.iter().zip(expected) {
        assert!(
            line.starts_with(&format!("{grade}  {subject}  ")) && line.contains(phrase),
            "{report}"
        );
    }
}

#[test]
fn a_sound_set_up_gets_a_line_for_each_check() {
    let (rig, _) = healthy();
    let report = report(&rig, 0)
        .replace(rig.zone(), "ZONE")
        .replace('\\', "/");
    let (version, findings) = report.split_once('\n').unwrap();
    assert_says(version, &[env!("CARGO_PKG_VERSION"), std::env::consts::OS]);
    insta::assert_snapshot!(findings);
}

#[test]
fn signed_out_it_still_tries_oura_and_leaves_nothing_behind() {
    let rig = Rig::signed_out();
    check(&rig, &[("FAIL", "sign-in", "oura-mcp-server login")]);
    assert!(!rig.sim.seen("sandbox").is_empty() && !rig.folder().exists());
    rig.sim.add_fault(Fault::always("", Failure::Drop));
    check(
        &rig,
        &[
            ("FAIL", "sign-in", "Not signed in"),
            ("FAIL", "reachability", "network"),
        ],
    );
}

#[test]
fn it_asks_oura_and_so_finds_a_revoked_grant_or_a_lapsed_membership() {
    let (rig, _) = healthy();
    rig.sim.change(|sim| sim.membership_lapsed = true);
    check(&rig, &[("FAIL", "membership", "export")]);
    rig.sim.change(|sim| sim.membership_lapsed = false);
    rig.sim.revoke_grants();
    check(&rig, &[("FAIL", "sign-in", "sign in again")]);
}

#[test]
fn an_expired_token_is_renewed_and_is_no_fault() {
    let (rig, _) = healthy();
    rig.expire_session();
    check(&rig, &[]);
    assert_eq!(rig.refreshes(), 1);
}

#[test]
fn a_missing_scope_is_found_even_where_oura_never_listed_the_scopes() {
    for (reports_scope, status) in [(true, 401), (false, 403)] {
        let (rig, _) = healthy();
        rig.sim.change(|sim| {
            (sim.reports_scope, sim.missing_scope_status) = (reports_scope, status);
            sim.withheld_scopes = ["email", "stress", "ring_configuration"]
                .map(String::from)
                .into();
        });
        rig.write_session(&rig.sim.session());
        #[cfg(unix)]
        set_mode(&rig, 0o600);
        let lines = ["scope email", "scope stress", "scope ring_configuration"]
            .map(|scope| ("warn", scope, "login"));
        check(&rig, &lines[usize::from(!reports_scope)..]);
        assert_eq!(rig.refreshes(), 0);
    }
}

#[test]
fn an_outage_is_told_once_and_one_failing_route_costs_only_its_scope() {
    let (rig, _) = healthy();
    rig.sim
        .add_fault(Fault::always("workout", Failure::Status(500)));
    check(
        &rig,
        &[
            ("warn", "reachability", "Some requests"),
            ("warn", "scope workout", "500"),
        ],
    );
    for (failure, phrase) in [
        (Failure::Html(502), "502"),
        (Failure::Html(407), "407"),
        (Failure::Status(404), "404"),
        (
            Failure::Reply(
                400,
                json!({"detail": format!("no user {}", rig.wearer.personal_info()["email"])})
                    .to_string(),
            ),
            "400",
        ),
        (Failure::RateLimit(60), "60 seconds"),
        (Failure::Stall, "in time. Check the network"),
    ] {
        let rig = healthy().0.with(
            "OURA_MCP_CALL_SECONDS",
            if failure == Failure::Stall { 1 } else { 45 },
        );
        rig.sim.add_fault(Fault::always("", failure));
        check(&rig, &[("FAIL", "reachability", phrase)]);
    }
}

#[test]
fn a_refusal_is_blamed_on_what_it_covers() {
    let (rig, _) = healthy();
    rig.sim
        .add_fault(Fault::always("workout", Failure::Status(401)));
    check(&rig, &[("warn", "scope workout", "not the rest")]);

    let (rig, _) = healthy();
    rig.sim.add_fault(Fault::always("", Failure::Html(403)));
    check(
        &rig,
        &[
            ("FAIL", "reachability", "proxy"),
            ("FAIL", "membership", "likely"),
        ],
    );
    assert_says(&report(&rig, 1), &["--    time zone"]);
    check(
        &rig.with("OURA_MCP_SOURCE", "sandbox"),
        &[
            ("warn", "source", "sandbox"),
            ("FAIL", "reachability", "proxy"),
        ],
    );
}

#[test]
fn a_store_that_is_damaged_or_unreadable_is_named_without_its_path() {
    let (rig, _) = healthy();
    std::fs::write(
        rig.folder().join("session.json"),
        "{\"access_token\": \"sim-secret",
    )
    .unwrap();
    check(&rig, &[("FAIL", "session store", "sign in again")]);

    let folder = rig.home().join("my-name");
    std::fs::create_dir_all(folder.join("session.json")).unwrap();
    let rig = rig.with("OURA_MCP_SESSION_DIR", "my-name");
    check(&rig, &[("FAIL", "session store", "$OURA_MCP_SESSION_DIR")]);
    assert!(!report(&rig, 1).contains("my-name"));
}

#[cfg(unix)]
#[test]
fn a_session_file_that_others_can_read_is_pointed_out() {
    let (rig, _) = healthy();
    set_mode(&rig, 0o644);
    let set_folder_mode = |mode| {
        std::fs::set_permissions(
            rig.folder(),
            std::os::unix::fs::PermissionsExt::from_mode(mode),
        )
    };
    set_folder_mode(0o700).unwrap();
    check(&rig, &[]);
    set_folder_mode(0o755).unwrap();
    check(
        &rig,
        &[(
            "warn",
            "session store",
            "chmod 600 ~/.oura-mcp-server/session.json",
        )],
    );
}

#[test]
fn stale_data_is_told_by_its_age() {
    let (rig, today) = healthy();
    serve_night(&rig, today - 3.days(), "long_sleep");
    serve_pulse(&rig, 100);
    check(
        &rig,
        &[
            ("warn", "freshness of sleep", "3 days ago"),
            ("warn", "freshness of heart rate", "4 days old"),
        ],
    );
    serve_night(&rig, today, "sleep");
    rig.sim.serve("heartrate", Vec::new());
    check(
        &rig,
        &[
            ("warn", "freshness of sleep", "no night"),
            ("warn", "freshness of heart rate", "no sample"),
        ],
    );
}

#[test]
fn a_zone_that_the_ring_disagrees_with_is_pointed_out() {
    let (rig, today) = healthy();
    let zone = rig.zone().to_owned();
    let rig = rig.with("OURA_MCP_TIMEZONE", "Asia/Kathmandu");
    serve_night(&rig, today, "long_sleep");
    check(
        &rig.with("OURA_MCP_TIMEZONE", zone),
        &[("warn", "time zone", "UTC+05:45")],
    );

    #[cfg(unix)]
    check(
        &Rig::signed_out()
            .with("OURA_MCP_TIMEZONE", "")
            .with("TZ", "UTC"),
        &[
            ("FAIL", "sign-in", "login"),
            ("warn", "time zone", "OURA_MCP_TIMEZONE"),
        ],
    );
}

#[test]
fn the_demo_contacts_nobody_and_says_what_it_is() {
    let rig = Rig::at_noon().0.with("OURA_MCP_SOURCE", "demo");
    assert_says(&report(&rig, 0), &["invented wearer", "--source api"]);
    assert!(rig.sim.seen("").is_empty());
    check(
        &rig.with("OURA_MCP_SOURCE", "sandbox"),
        &[("warn", "source", "sandbox")],
    );
}
