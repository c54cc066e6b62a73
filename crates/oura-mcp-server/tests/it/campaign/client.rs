//! One unruly client: it asks several things at once, cancels, hangs up, and ends its server with
//! signals.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use oura_testing::{Rig, data};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;
use rustix::process::Signal;
use serde_json::{Value, json};

use super::questions::{Question, content};
use super::tally::Tally;
use super::weather::{Peril, Weather};
use crate::rig::{Executable, Process, Server};

pub fn tells_of_loss(error: &str) -> bool {
    [
        "no longer accepts the stored sign-in",
        "Not signed in",
        "cannot be read: it",
    ]
    .iter()
    .any(|words| error.contains(words))
}

pub struct Client<'a> {
    rig: &'a Rig,
    weather: &'a Weather,
    questions: &'a [Question],
    tally: &'a Tally,
    dice: Pcg64,
    /// Calls to the present server that nobody waits for. Should a reply come, it must be right all
    /// the same.
    abandoned: BTreeMap<u64, &'a Question>,
}

impl<'a> Client<'a> {
    pub fn new(
        rig: &'a Rig,
        weather: &'a Weather,
        questions: &'a [Question],
        tally: &'a Tally,
        dice: Pcg64,
    ) -> Self {
        Self {
            rig,
            weather,
            questions,
            tally,
            dice,
            abandoned: BTreeMap::new(),
        }
    }

    pub fn play(mut self, mut calls: usize) {
        let mut server = self.start();
        while calls > 0 {
            let burst = self.dice.random_range(1..=3).min(calls);
            calls -= burst;
            let asked: Vec<(u64, &Question)> =
                (0..burst).map(|_| self.begin(&mut server)).collect();
            let (roll, pause) = (
                self.dice.random_range(0..100),
                self.dice.random_range(0..500),
            );
            let (ending, signal) = match roll {
                0..12 => ("bursts cancelled", None),
                12..18 => ("servers ended by EOF", None),
                18..24 => ("servers ended by SIGTERM", Some(Signal::TERM)),
                24..80 if self.weather.peril == Some(Peril::Kill) => {
                    ("servers ended by SIGKILL", Some(Signal::KILL))
                }
                _ => {
                    asked
                        .into_iter()
                        .for_each(|(id, question)| self.follow(&mut server, id, question));
                    continue;
                }
            };
            std::thread::sleep(Duration::from_millis(pause));
            self.tally.count(ending);
            self.abandoned.extend(asked.iter().copied());
            if roll < 12 {
                asked.iter().for_each(|(id, _)| {
                    server.notify("notifications/cancelled", json!({"requestId": id}))
                });
            } else {
                self.end(server, signal);
                server = self.start();
            }
        }
        self.end(server, None);
    }

    fn start(&mut self) -> Server {
        let mut command = self.rig.command(env!("CARGO_BIN_EXE_oura-mcp-server"), &[]);
        command.env(
            "OURA_MCP_CACHE_SECONDS",
            if self.dice.random() { "300" } else { "0" },
        );
        Server::initialize(Process::spawn(command))
    }

    fn begin(&mut self, server: &mut Server) -> (u64, &'a Question) {
        let question = self.questions.choose(&mut self.dice).unwrap();
        self.tally.count("calls");
        (
            server.begin(question.tool, question.arguments.clone()),
            question,
        )
    }

    /// Waits for the reply, and for those that its `next_token` leads to.
    fn follow(&self, server: &mut Server, mut id: u64, question: &Question) {
        let mut earlier = None;
        loop {
            let started = Instant::now();
            let message = server.receive(id);
            self.tally.waited(started.elapsed());
            let Some(reply) = self.judge(&message, question, earlier.as_ref()) else {
                return;
            };
            if !reply["next_token"].is_string() {
                return;
            }
            let mut arguments = question.arguments.clone();
            arguments["next_token"] = reply["next_token"].clone();
            earlier = Some(reply)
                .filter(|reply| !data(reply).is_empty())
                .or(earlier);
            self.tally.count("calls");
            id = server.begin(question.tool, arguments);
        }
    }

    fn judge(&self, message: &Value, question: &Question, after: Option<&Value>) -> Option<Value> {
        match content(&message["result"]) {
            Ok(reply) => {
                self.tally.count(question.judge(&reply, after));
                Some(reply)
            }
            Err(error) => {
                assert!(
                    !tells_of_loss(&error) || self.weather.is_deadly(),
                    "{error}"
                );
                let cures = ["ry again", "login", "Check ", "check it", "cancelled"];
                assert!(
                    error.len() < 500 && cures.iter().any(|cure| error.contains(cure)),
                    "no cure in: {error}"
                );
                self.tally.count("errors");
                None
            }
        }
    }

    fn end(&mut self, server: Server, signal: Option<Signal>) {
        let ended = match signal {
            Some(signal) => {
                server.process.signal(signal);
                server.process.wait()
            }
            None => server.process.finish(),
        };
        assert_eq!(
            ended.status,
            Some(0).filter(|_| signal != Some(Signal::KILL)),
            "{}",
            ended.stderr
        );
        assert!(!ended.stderr.contains("panicked"), "{}", ended.stderr);
        if ended.stderr.contains("Finishing a renewal") {
            self.tally
                .count("servers that were ended during a renewal, or while waiting for one");
        }
        let (lines, abandoned) = (
            Vec::from_iter(ended.stdout.lines()),
            std::mem::take(&mut self.abandoned),
        );
        for (index, line) in lines.iter().enumerate() {
            let Ok(message) = serde_json::from_str::<Value>(line) else {
                // A signal can fall in the middle of a long reply.
                assert!(
                    signal.is_some() && index + 1 == lines.len(),
                    "a stray line on stdout: {line}"
                );
                continue;
            };
            if let Some(question) = message["id"].as_u64().and_then(|id| abandoned.get(&id)) {
                self.judge(&message, question, None);
            }
        }
    }
}
