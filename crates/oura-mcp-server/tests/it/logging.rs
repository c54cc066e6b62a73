//! `--verbose` and `OURA_MCP_LOG` tell what was done, and nothing that is private.

use oura_sim::{Failure, Fault};
use oura_testing::{Rig, assert_says};
use serde_json::json;

use crate::rig::Executable;

#[test]
fn requests_retries_renewals_and_timings_are_logged_without_secrets_arguments_or_data() {
    let rig = Rig::new().with("OURA_MCP_LOG", "trace");
    let before = rig.expire_session();
    let tag = json!({"id": "private-id", "start_day": "2024-03-03", "tag_type_code": null, "comment": "migraine"});
    rig.sim.serve("enhanced_tag", vec![tag]);
    let failure = Failure::Reply(500, r#"{"detail": "private detail"}"#.to_owned());
    rig.sim.change(|oura| {
        oura.faults.push(Fault {
            times: Some(1),
            ..Fault::always("enhanced_tag", failure)
        })
    });

    let mut server = rig.server();
    let sql = "SELECT comment AS headache FROM tags";
    assert_eq!(
        server.call("query_sql", json!({"sql": sql, "start_date": "2024-03-01"}))["rows"],
        json!([["migraine"]])
    );
    server.fail("analyze_trend", json!({"metrics": "headache"}));
    server.fail("headache", json!({}));
    server.fail(
        "get_document",
        json!({"data_type": "sleep", "document_id": "private-id"}),
    );
    let log = server.process.finish().stderr;

    assert_says(
        &log,
        &[
            "renewed the sign-in took=",
            r#"request route="enhanced_tag" status=500"#,
            r#"retrying route="enhanced_tag" cause="server error" attempt=1"#,
            r#"request route="enhanced_tag" status=200 took="#,
            r#"answered tool="query_sql" took="#,
            r#"failed tool="analyze_trend" cause="argument""#,
            r#"request route="sleep" status=404"#,
        ],
    );
    let after = rig.session().unwrap();
    let secrets = ["access_token", "refresh_token", "client_secret"]
        .map(|name| [&before[name], &after[name]]);
    let secrets = secrets
        .as_flattened()
        .iter()
        .map(|secret| secret.as_str().unwrap());
    for private in secrets.chain(["migraine", "headache", "2024-", "private"]) {
        assert!(!log.contains(private), "{private} in {log}");
    }
}

#[test]
fn the_flag_stands_anywhere_and_overrides_the_variable_and_silence_is_the_default() {
    let log = |level: &str, args: &[&str]| Rig::signed_out().with("OURA_MCP_LOG", level).run(args);
    let call = ["call", "--demo", "get_daily_sleep"];
    for level in ["", "off", "0", "warn"] {
        assert_eq!(log(level, &call).stderr, "");
    }
    for ended in [
        log("INFO", &call),
        log("1", &call),
        log("off", &[&["--verbose"], &call[..]].concat()),
        log("", &[&call[..], &["--verbose"]].concat()),
    ] {
        assert_says(&ended.stderr, &["answered"]);
        assert!(serde_json::from_str::<serde_json::Value>(&ended.stdout).is_ok());
    }
    let refused = log("loud", &call);
    assert_eq!(refused.status, Some(2));
    assert_says(
        &refused.stderr,
        &["OURA_MCP_LOG", "off, error, warn, info, debug"],
    );
}
