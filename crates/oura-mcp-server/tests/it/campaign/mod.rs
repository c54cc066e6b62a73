//! Sixteen servers on one session, while Oura fails in every way that the simulator knows and
//! clients come and go.
//!
//! The seed fixes each client's questions and actions, and each round's faults. How they interleave
//! is up to the machine.
//!
//! Access tokens last three seconds, and reusing a refresh token revokes the grant. Each client
//! asks up to three things at once, and at random cancels them, closes the server's input or sends
//! SIGTERM. Meanwhile the simulator fails in every way that it knows, on the data routes and on the
//! token endpoints, and changes its paging, order and date bounds from round to round.
//!
//! The run fails unless all of this holds:
//!
//! - Each answer equals the one given without faults. Or else it says what it lacks, and the rows
//!   and estimates that it has are the same; where a habit could not be allowed for, the unadjusted
//!   ones, and where a new ring could not, the plain means. A cut list is followed to its end.
//! - Each error is short and says what to do. No output holds a secret, no wait lasts two minutes,
//!   and a server exits with 0 after the end of its input or SIGTERM.
//! - After each round, the session can still be renewed.
//! - Two rounds in ten are deadly: servers get SIGKILL, or the reply to a refresh is lost. Oura may
//!   then have spent the token with nobody left to store its successor. If so, the next call and
//!   `check_auth_status` must both say to sign in again.

mod client;
mod questions;
mod tally;
mod weather;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use oura_testing::{Rig, assert_says};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::json;

use crate::rig::{Executable, Server};
use client::Client;
use questions::Question;
use tally::Tally;
use weather::Weather;

const SERVERS: u64 = 16;
/// For each server in a round.
const CALLS: usize = 10;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| {
        text.parse()
            .unwrap_or_else(|_| panic!("{name} must be a number"))
    })
}

#[test]
#[ignore = "it takes every core, so `cargo campaign` runs it after the other tests"]
fn no_session_is_lost_and_no_answer_is_wrong() {
    let (seed, calls) = (
        setting("OURA_CAMPAIGN_SEED", 1),
        setting("OURA_CAMPAIGN_CALLS", 600),
    );
    let rig = Rig::in_zone("America/New_York").with_both_token_endpoints();
    let dice = &mut Pcg64::seed_from_u64(seed);
    let questions = questions::ask_in_calm(&rig, dice, calls / 50);
    let rig = rig.with("OURA_MCP_CALL_SECONDS", 6);
    let tally = Tally::default();
    for round in 0..calls.div_ceil(SERVERS * CALLS as u64) {
        let weather = Weather::of_round(round, dice);
        eprintln!("Seed {seed}, round {round}: {weather:?}");
        weather.begin(&rig);
        if round == 0 {
            rig.write_session(&rig.sim.session());
        }
        play(&rig, &weather, &questions, &tally, dice);
        weather::calm(&rig);
        let is_alive = is_alive(&rig, &weather, dice.random());
        assert!(is_alive || weather.is_deadly(), "the session was lost");
        tally.count(match (weather.is_deadly(), is_alive) {
            (false, _) => "rounds that must keep the session, and did",
            (true, true) => "deadly rounds that kept the session",
            (true, false) => "deadly rounds that lost the session, and said so",
        });
        if !is_alive {
            rig.write_session(&rig.sim.session());
        }
    }
    eprintln!("{tally}{:6} refresh requests", rig.refreshes());
    assert!(tally.of("calls") >= calls && tally.of("answers, whole") > 0 && tally.of("errors") > 0);
}

fn play(rig: &Rig, weather: &Weather, questions: &[Question], tally: &Tally, dice: &mut Pcg64) {
    let is_over = &AtomicBool::new(false);
    let mut fork = || Pcg64::seed_from_u64(dice.random());
    std::thread::scope(|scope| {
        let storm = fork();
        scope.spawn(move || weather.rage(rig, storm, is_over));
        let play = |dice| {
            scope.spawn(move || Client::new(rig, weather, questions, tally, dice).play(CALLS))
        };
        let clients: Vec<_> = (0..SERVERS).map(|_| fork()).map(play).collect();
        let failures = clients
            .into_iter()
            .filter_map(|client| client.join().err())
            .count();
        is_over.store(true, Ordering::Relaxed);
        assert_eq!(failures, 0, "clients failed");
    });
}

/// Whether the stored tokens work, and can be renewed. If they cannot, the next call and the status
/// must both say so.
fn is_alive(rig: &Rig, weather: &Weather, status_first: bool) -> bool {
    let started = Instant::now();
    // A `Retry-After` or a futile refresh is heeded for a few seconds more. Deadly weather has
    // neither.
    let may_wait = || !weather.is_deadly() && started.elapsed() < Duration::from_secs(60);
    let call = |server: &mut Server| loop {
        let id = server.begin("get_personal_info", json!({}));
        match server.outcome(id) {
            Err(error) if !client::tells_of_loss(&error) && may_wait() => {
                std::thread::sleep(Duration::from_millis(200))
            }
            outcome => return outcome,
        }
    };
    let (mut server, status) = (rig.server(), || {
        rig.server().call("check_auth_status", json!({}))
    });
    let before = status_first.then(status);
    let outcome = call(&mut server);
    let status = before.unwrap_or_else(status);
    if let Err(error) = &outcome {
        assert_says(
            error,
            &[
                "no longer accepts the stored sign-in",
                "oura-mcp-server login",
            ],
        );
        assert_eq!(status["authenticated"], false, "{status}");
        assert_says(&status["next_step"].to_string(), &["oura-mcp-server login"]);
        return false;
    }
    assert!(
        status["authenticated"] == true || status["next_step"].to_string().contains("401"),
        "{status}"
    );
    rig.sim.expire_access_tokens();
    call(&mut server).expect("the session seemed alive, but cannot be renewed");
    true
}
