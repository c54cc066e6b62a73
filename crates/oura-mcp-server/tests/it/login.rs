//! Signing in, with the test in the part of the browser.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};

use oura_sim::{CLIENT_ID, CLIENT_SECRET, Failure, Fault, TokenEndpoints};
use oura_testing::documents::week;
use oura_testing::{Rig, assert_says};
use serde_json::json;
use url::Url;

use crate::rig::{Ended, Executable, Process};

fn rig() -> Rig {
    with_application(Rig::signed_out())
}

pub fn with_application(rig: Rig) -> Rig {
    rig.with("OURA_CLIENT_ID", CLIENT_ID)
        .with("OURA_CLIENT_SECRET", CLIENT_SECRET)
}

/// The whole response to a GET, head included.
fn get(address: &str) -> String {
    let url = Url::parse(address).unwrap();
    let mut stream = TcpStream::connect(&*url.socket_addrs(|| None).unwrap()).unwrap();
    let target = &url[url::Position::BeforePath..];
    write!(stream, "GET {target} HTTP/1.1\r\nHost: localhost\r\nUser-Agent: browser\r\nConnection: close\r\n\r\n")
        .unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    response
}

/// Opens the next consent address that `login` prints, and gives the address that Oura redirects
/// to.
fn consent(login: &mut Process) -> Option<String> {
    let address =
        std::iter::from_fn(|| login.read_line()).find(|line| line.contains("/authorize?"))?;
    get(&address)
        .lines()
        .find_map(|line| line.strip_prefix("location: "))
        .map(str::to_owned)
}

/// Pastes for as long as `login` asks.
fn paste(mut login: Process) -> Ended {
    while let Some(redirect) = consent(&mut login) {
        login.write_line(&redirect);
    }
    login.wait()
}

pub fn log_in(rig: &Rig) -> Ended {
    paste(rig.spawn(&["login", "--paste"]))
}

/// A port below the range from which the system hands them out, so that no other test's socket
/// takes it meanwhile.
fn free_port() -> u16 {
    static NEXT: std::sync::atomic::AtomicU16 = std::sync::atomic::AtomicU16::new(0);
    let base = 20_000 + (std::process::id() % 500) as u16 * 20;
    let mut candidates =
        std::iter::repeat_with(|| base + NEXT.fetch_add(1, std::sync::atomic::Ordering::Relaxed));
    candidates
        .find(|port| TcpStream::connect(("127.0.0.1", *port)).is_err())
        .unwrap()
}

#[track_caller]
fn assert_fails(rig: &Rig, ended: &Ended, phrases: &[&str]) {
    assert_eq!((ended.status, rig.session()), (Some(1), None), "{ended:?}");
    assert_says(&ended.stderr, phrases);
}

#[test]
fn the_browser_brings_the_code_to_the_listener() {
    let port = free_port();
    // Registered with a trailing slash, which must be neither added nor dropped.
    let uri = format!("http://localhost:{port}/callback/");
    let rig = rig();
    rig.sim
        .change(|oura| (oura.redirect_uri, oura.token_latency_ms) = (Some(uri.clone()), 1000));
    let mut login = rig.spawn(&["login", "--no-browser", "--redirect-uri", &uri]);
    let redirect = consent(&mut login).unwrap();

    assert_says(
        &get(&format!("http://127.0.0.1:{port}/favicon.ico")),
        &["404"],
    );
    assert_says(&get(&format!("{uri}?code=forged&state=guess")), &["400"]);
    if TcpListener::bind("[::1]:0").is_ok() {
        assert_says(&get(&format!("http://[::1]:{port}/callback/")), &["400"]);
    }
    for _ in 0..2 {
        assert_says(&get(&redirect), &["200 OK", "close this tab"]);
    }
    let ended = login.wait();
    assert_eq!(ended.status, Some(0), "{ended:?}");
    assert_says(&ended.stdout, &[&format!("exactly: {uri}\n"), "Signed in"]);
    assert!(
        ended.stdout.find("legal/api-agreement").unwrap()
            < ended.stdout.find("/oauth/authorize").unwrap()
    );

    let (asked, exchanges) = (
        rig.sim.seen("authorize").remove(0).params,
        rig.sim.seen("token"),
    );
    assert_eq!(
        (
            asked["scope"].split(' ').count(),
            asked["code_challenge_method"].as_str()
        ),
        (11, "S256")
    );
    assert_eq!(
        (exchanges.len(), &exchanges[0].params["redirect_uri"]),
        (1, &uri)
    );
    assert_eq!(
        rig.server().call("check_auth_status", json!({}))["scopes_missing"],
        json!([])
    );
}

#[cfg(unix)]
#[test]
fn the_browser_is_started_without_our_output_or_the_secret() {
    use std::os::unix::fs::PermissionsExt;
    let rig = rig();
    let (script, pipe) = (rig.home().join("browser"), rig.home().join("opened"));
    assert!(
        std::process::Command::new("mkfifo")
            .arg(&pipe)
            .status()
            .unwrap()
            .success()
    );
    std::fs::write(
        &script,
        "#!/bin/sh\necho noise; echo noise >&2\necho \"$OURA_CLIENT_SECRET$1\" > opened\n",
    )
    .unwrap();
    std::fs::set_permissions(&script, std::fs::Permissions::from_mode(0o755)).unwrap();
    let rig = rig.with("BROWSER", script.display()).with(
        "OURA_MCP_REDIRECT_URI",
        format!("http://localhost:{}/", free_port()),
    );

    let mut login = rig.spawn(&["login"]);
    let redirect = consent(&mut login).unwrap();
    assert!(
        std::fs::read_to_string(pipe)
            .unwrap()
            .starts_with(&format!("{}/oauth/authorize?", rig.sim.origin()))
    );
    get(&redirect);
    let ended = login.wait();
    assert!(
        ended.status == Some(0) && !ended.stdout.contains("noise") && ended.stderr.is_empty(),
        "{ended:?}"
    );
}

#[test]
fn the_second_executable_asks_for_what_the_variables_do_not_give() {
    let rig = Rig::signed_out();
    let spawn =
        |args: &[&str]| Process::spawn(rig.command(env!("CARGO_BIN_EXE_oura-mcp-login"), args));
    assert_fails(&rig, &spawn(&["--paste"]).finish(), &["OURA_CLIENT_ID"]);

    let mut login = spawn(&["--paste"]);
    login.write_line(&format!(" {CLIENT_ID} \n{CLIENT_SECRET}"));
    assert_eq!(paste(login).status, Some(0));
    let status = spawn(&["--status"]).finish();
    assert_eq!(status.status, Some(0));
    assert_says(
        &status.stdout,
        &[
            "Signed in",
            CLIENT_ID,
            "heart_health",
            "expires in 23 hours",
        ],
    );

    assert_eq!(spawn(&["--logout"]).finish().status, Some(0));
    let status = spawn(&["--status"]).finish();
    assert_eq!((status.status, rig.session()), (Some(1), None));
    assert_says(&status.stdout, &["Not signed in"]);
    assert_says(
        &spawn(&["--logout"]).finish().stdout,
        &["no stored sign-in"],
    );
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_keyring_the_session_goes_into_a_private_file() {
    use std::os::unix::fs::PermissionsExt;
    let insisting = rig().with("OURA_MCP_SESSION_STORE", "keyring");
    assert_fails(&insisting, &log_in(&insisting), &["keyring is unreachable"]);
    assert!(insisting.sim.seen("authorize").is_empty());

    let rig = rig()
        .with("OURA_MCP_SESSION_STORE", "auto")
        .with("OURA_MCP_SESSION_DIR", "~/.oura-mcp-server");
    assert_says(&log_in(&rig).stdout, &["A file is used", "unencrypted"]);
    let mode =
        |path: std::path::PathBuf| std::fs::metadata(path).unwrap().permissions().mode() & 0o777;
    assert_eq!(
        (mode(rig.folder()), mode(rig.folder().join("session.json"))),
        (0o700, 0o600)
    );
    assert!(
        !std::fs::read_to_string(rig.folder().join("store.json"))
            .unwrap()
            .contains("sim-secret")
    );
    assert_eq!(
        rig.server().call("check_auth_status", json!({}))["storage"],
        "file"
    );
}

#[test]
fn a_running_server_takes_up_a_new_login_and_nothing_of_the_old_account() {
    let rig = rig();
    let mut server = rig.server();
    server.fail("get_workouts", week());
    for account in ["first", "second"] {
        rig.sim
            .serve("workout", vec![json!({"id": account, "day": "2026-03-04"})]);
        assert_eq!(log_in(&rig).status, Some(0));
        assert_eq!(
            server.call("get_workouts", week())["data"][0]["id"],
            account
        );
    }
}

#[test]
fn a_refused_code_is_replaced_by_a_fresh_one_for_the_other_endpoint() {
    let rig = rig().with_both_token_endpoints();
    rig.sim
        .change(|oura| oura.token_endpoints = TokenEndpoints::Documented);
    assert_eq!(log_in(&rig).status, Some(0));
    rig.expire_session();
    rig.server().call("get_workouts", week());

    let seen = rig.sim.seen("token");
    let paths: Vec<&str> = seen.iter().map(|seen| seen.path.as_str()).collect();
    assert_eq!(
        paths,
        ["/oauth/v2/ext/oauth-token", "/oauth/token", "/oauth/token"]
    );
    assert_ne!(seen[0].params["code"], seen[1].params["code"]);
}

#[test]
fn a_wrong_secret_is_named_whichever_endpoint_knows_the_application() {
    for endpoints in [
        TokenEndpoints::Both,
        TokenEndpoints::New,
        TokenEndpoints::Documented,
    ] {
        let rig = rig()
            .with_both_token_endpoints()
            .with("OURA_CLIENT_SECRET", "sim-secret-wrong");
        rig.sim.change(|oura| oura.token_endpoints = endpoints);
        assert_fails(&rig, &log_in(&rig), &["client secret", "Copy both again"]);
    }
}

#[test]
fn a_redirect_mismatch_shows_the_exact_string() {
    let rig = rig();
    let refusal =
        json!({"error": "invalid_grant", "error_description": "The redirect_uri does not match."});
    rig.sim.add_fault(Fault::always(
        "token",
        Failure::Reply(400, refusal.to_string()),
    ));
    assert_fails(
        &rig,
        &log_in(&rig),
        &[
            "\"http://localhost:8765/callback\"",
            "trailing slash",
            "--redirect-uri",
        ],
    );
}

#[test]
fn denied_consent_leaves_the_old_sign_in() {
    let rig = rig();
    let session = rig.sim.session();
    rig.write_session(&session);
    rig.sim.change(|oura| oura.denies_consent = true);
    let ended = log_in(&rig);
    assert_eq!((ended.status, rig.session()), (Some(1), Some(session)));
    assert_says(&ended.stderr, &["denied", "allow access"]);
}

#[test]
fn unticked_scopes_are_named() {
    let rig = rig();
    rig.sim
        .change(|oura| oura.withheld_scopes = vec!["tag".to_owned(), "spo2".to_owned()]);
    assert_says(&log_in(&rig).stdout, &["Not granted: tag spo2"]);
}

#[test]
fn a_port_in_use_is_named_before_consent() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let (rig, port) = (rig(), taken.local_addr().unwrap().port());
    let ended = rig.run(&[
        "login",
        "--no-browser",
        "--redirect-uri",
        &format!("http://localhost:{port}/callback"),
    ]);
    assert_fails(
        &rig,
        &ended,
        &[&format!("Port {port} is in use"), "--paste"],
    );
    assert!(
        !ended.stdout.contains(&rig.sim.origin()),
        "no address for consent is shown"
    );
}

#[test]
fn no_answer_times_out_with_the_likely_causes() {
    let (rig, uri) = (rig(), format!("http://localhost:{}/callback", free_port()));
    for way in ["--no-browser", "--paste"] {
        let ended = rig
            .spawn(&["login", way, "--timeout", "1", "--redirect-uri", &uri])
            .wait();
        assert_fails(&rig, &ended, &["Timed out", "client ID", &uri]);
    }
}

#[test]
fn an_address_from_another_attempt_is_not_exchanged() {
    let rig = rig();
    let stale = consent(&mut rig.spawn(&["login", "--paste"])).unwrap();
    let mut login = rig.spawn(&["login", "--paste"]);
    login.write_line(&stale);
    assert_fails(&rig, &login.wait(), &["another sign-in attempt"]);
    assert!(rig.sim.seen("token").is_empty());
}

#[test]
fn a_redirect_uri_elsewhere_falls_back_to_pasting() {
    let rig = rig().with("OURA_MCP_REDIRECT_URI", "https://example.com/oura");
    assert_eq!(paste(rig.spawn(&["login", "--no-browser"])).status, Some(0));
}

#[test]
fn an_application_that_only_the_newer_addresses_know_signs_in_and_renews_there() {
    let rig = rig().with_both_token_endpoints();
    rig.sim.keep_only_newer_addresses();
    let ended = log_in(&rig);
    assert_eq!(ended.status, Some(0), "{ended:?}");
    assert_eq!(
        rig.server().call("check_auth_status", json!({}))["scopes_missing"],
        json!([])
    );
    assert!(
        rig.sim.seen("/v2/oauth/authorize")[0].params["scope"]
            .starts_with("extapi:email extapi:personal")
    );

    rig.expire_session();
    assert_eq!(rig.server().call("get_daily_sleep", week())["count"], 7);
    assert_eq!(
        (rig.refreshes(), rig.sim.seen("/v2/oauth/token").len()),
        (1, 2)
    );
    // What worked is tried first from then on.
    log_in(&rig);
    assert_eq!(rig.sim.seen("authorize").len(), 4);
}

#[test]
fn an_error_or_an_empty_grant_from_the_older_consent_page_leads_straight_to_the_newer_one() {
    let rig = rig().with_both_token_endpoints();
    let mut login = rig.spawn(&["login", "--paste"]);
    let redirect = consent(&mut login).unwrap();
    login.write_line(&redirect.replace("code=", "error=invalid_scope&was="));
    assert_eq!(paste(login).status, Some(0));
    assert_eq!(
        Vec::from_iter(rig.sim.seen("token").into_iter().map(|seen| seen.path)),
        ["/v2/oauth/token"]
    );

    let rig = self::rig();
    let empty = json!({"access_token": "a", "refresh_token": "r", "scope": ""}).to_string();
    rig.sim
        .add_fault(Fault::once("token", Failure::Reply(200, empty)));
    assert_eq!(log_in(&rig).status, Some(0));
    assert_eq!(rig.server().call("get_daily_sleep", week())["count"], 7);

    let rig = self::rig();
    assert_eq!(
        paste(rig.spawn(&["login", "--paste", "--newer-addresses"])).status,
        Some(0)
    );
    assert_eq!(
        Vec::from_iter(rig.sim.seen("authorize").into_iter().map(|seen| seen.path)),
        ["/v2/oauth/authorize"]
    );
}

#[test]
fn the_newest_consent_page_is_tried_when_the_others_fail_or_first_on_request() {
    let pages =
        |rig: &Rig| Vec::from_iter(rig.sim.seen("authorize").into_iter().map(|seen| seen.path));
    let rig = rig();
    let mut login = rig.spawn(&["login", "--paste"]);
    for _page in 0..2 {
        let redirect = consent(&mut login).unwrap();
        login.write_line(&redirect.replace("code=", "error=unauthorized_client&was="));
    }
    assert_eq!(paste(login).status, Some(0));
    assert_eq!(
        pages(&rig),
        ["/oauth/authorize", "/v2/oauth/authorize", "/authorize"]
    );

    let rig = self::rig();
    assert_eq!(
        paste(rig.spawn(&["login", "--paste", "--newest-page"])).status,
        Some(0)
    );
    assert_eq!(pages(&rig), ["/authorize"]);
}

#[test]
fn the_stored_client_is_offered_but_its_secret_only_with_its_own_id() {
    let rig = Rig::new();
    let before = rig.session().unwrap();
    let mut login = rig.spawn(&["login", "--paste"]);
    login.write_line("\n");
    let ended = paste(login);
    assert_says(
        &ended.stdout,
        &[
            &format!("Enter keeps {CLIENT_ID}"),
            "Enter keeps the stored one",
            "Signed in",
        ],
    );
    assert_ne!(
        rig.session().unwrap()["refresh_token"],
        before["refresh_token"]
    );

    let mut login = rig.spawn(&["login", "--paste"]);
    login.write_line("another-client\n");
    assert_says(&login.finish().stderr, &["No client secret was given"]);
}
