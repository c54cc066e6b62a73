//! Nothing that was logged is lost or repeated: not to other writers, a kill, a full disk or `forget`.

use std::time::Duration;

use oura_testing::{Rig, assert_says};
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::rig::{Executable, Process, Server};

fn logging() -> Rig {
    Rig::signed_out().with("OURA_MCP_TOOLSETS", "insights,log")
}

fn entry(number: usize) -> Value {
    json!({"entries": [format!("tea {number}"), format!("cake {number}")]})
}

/// The values of that name's rows, in order.
fn logged(rig: &Rig, name: &str) -> Vec<usize> {
    let file = std::fs::read_to_string(rig.folder().join("log.csv")).unwrap();
    let rows = file.lines().map(|line| Vec::from_iter(line.split(',')));
    let mut values = Vec::from_iter(
        rows.filter(|row| row[3] == name)
            .map(|row| row[4].parse::<usize>().unwrap()),
    );
    values.sort_unstable();
    values
}

#[test]
fn eight_servers_at_once_each_get_all_their_entries_in() {
    let rig = logging();
    std::thread::scope(|scope| {
        for writer in 0..8 {
            let mut server = rig.server();
            scope.spawn(move || {
                let calls = Vec::from_iter(
                    (1..=6).map(|own| server.begin("log_entry", entry(6 * writer + own))),
                );
                calls
                    .into_iter()
                    .for_each(|id| assert!(server.outcome(id).is_ok()));
            });
        }
    });
    assert_eq!(logged(&rig, "tea"), Vec::from_iter(1..=48));
}

#[test]
fn a_kill_leaves_each_call_whole_or_absent_and_every_answered_one_there() {
    let rig = logging();
    for round in 0..12 {
        let mut server = rig.server();
        server.call("log_entry", entry(10 * round + 1));
        for own in 2..6 {
            server.begin("log_entry", entry(10 * round + own));
        }
        std::thread::sleep(Duration::from_millis(round as u64));
        server.process.signal(Signal::KILL);
    }
    let tea = logged(&rig, "tea");
    assert_eq!(tea, logged(&rig, "cake"));
    assert!(tea.windows(2).all(|pair| pair[0] < pair[1]));
    assert!((0..12).all(|round| tea.contains(&(10 * round + 1))));
}

#[test]
fn a_full_disk_is_an_error_and_neither_that_nor_forget_takes_an_entry() {
    let rig = logging();
    let script = [
        "-c",
        r#"ulimit -f 2 && exec "$0""#,
        env!("CARGO_BIN_EXE_oura-mcp-server"),
    ];
    let mut server = Server::initialize(Process::spawn(rig.command("/bin/sh", &script)));
    let (refused, error) = (1..100)
        .find_map(|number| {
            let id = server.begin("log_entry", entry(number));
            Some((number, server.outcome(id).err()?))
        })
        .unwrap();
    assert_says(&error, &["free space", "Nothing was logged"]);

    rig.import(&[rig.write("dailysleep.csv", "id;day;score\na;2024-03-01;81\n")]);
    assert_eq!(rig.run(&["forget"]).status, Some(0));
    assert!(refused > 1);
    assert_eq!(logged(&rig, "tea"), Vec::from_iter(1..refused));
}
