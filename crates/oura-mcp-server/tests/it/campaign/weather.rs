//! How Oura behaves for one round.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use oura_sim::{Behaviour, Bounds, Failure, Fault, TokenEndpoints};
use oura_testing::Rig;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;

const ROUTES: [&str; 9] = [
    "usercollection",
    "/sleep",
    "daily_",
    "daily_readiness",
    "daily_activity",
    "enhanced_tag",
    "workout",
    "heartrate",
    "ring_configuration",
];

/// What may cost the session. No client can prevent it: Oura has spent the token, and the new one
/// is gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Peril {
    Kill,
    LostReply,
}

#[derive(Debug)]
pub struct Weather {
    pub peril: Option<Peril>,
    /// Whether the token endpoint falls silent once. The lock is then held for 55 seconds, which
    /// only a long run can spare.
    stalls: bool,
    bounds: Bounds,
    endpoints: TokenEndpoints,
    page_size: usize,
    latency_ms: u64,
    /// Newest first, no last token, gzip, no scopes in a token's reply.
    quirks: [bool; 4],
}

impl Weather {
    pub fn of_round(round: u64, dice: &mut Pcg64) -> Self {
        let bounds = [
            Bounds::UtcInstant,
            Bounds::Inclusive,
            Bounds::EndExclusive,
            Bounds::StartExclusive,
        ];
        Self {
            peril: [(2, Peril::Kill), (3, Peril::LostReply)]
                .iter()
                .find(|(at, _)| round % 10 == *at)
                .map(|it| it.1),
            stalls: round == 15,
            bounds: *bounds.choose(dice).unwrap(),
            endpoints: *[
                TokenEndpoints::Both,
                TokenEndpoints::New,
                TokenEndpoints::Documented,
            ]
            .choose(dice)
            .unwrap(),
            page_size: *[20, 100, 2500].choose(dice).unwrap(),
            latency_ms: dice.random_range(0..40),
            quirks: dice.random(),
        }
    }

    pub fn is_deadly(&self) -> bool {
        self.peril.is_some()
    }

    /// Order and bounds hold for the whole round: changed between two pages, they would lose rows
    /// beyond anyone's notice.
    pub fn begin(&self, rig: &Rig) {
        let [newest_first, omit_last_token, gzip, hides_scope] = self.quirks;
        rig.sim.change(|behaviour| {
            *behaviour = Behaviour {
                bounds: self.bounds,
                page_size: self.page_size,
                sample_page_size: 10 * self.page_size.min(100),
                newest_first,
                omit_last_token,
                gzip,
                latency_ms: self.latency_ms,
                // Long enough for cancellations and signals to fall into it.
                token_latency_ms: 400,
                token_endpoints: self.endpoints,
                token_seconds: 3,
                reuse_revokes: true,
                reports_scope: !hides_scope,
                rate_limit: usize::MAX / 2,
                ..Behaviour::default()
            }
        });
        match self.peril {
            Some(Peril::LostReply) => rig
                .sim
                .add_fault(Fault::always("token", Failure::LostReply).after(1)),
            _ if self.stalls => rig.sim.add_fault(Fault::once("token", Failure::Stall)),
            _ => {}
        }
    }

    /// Adds a fault every few moments, until the round is over.
    pub fn rage(&self, rig: &Rig, mut dice: Pcg64, is_over: &AtomicBool) {
        while !is_over.load(Ordering::Relaxed) {
            let roll = dice.random_range(0..100);
            rig.sim.change(|behaviour| {
                (behaviour.membership_lapsed, behaviour.rate_limit) =
                    (roll == 0, if roll == 1 { 1 } else { usize::MAX / 2 });
            });
            match roll {
                0..=1 => {}
                2..=9 if self.is_deadly() => {}
                2 => rig.sim.expire_access_tokens(),
                3..=4 => rig.sim.add_fault(Fault {
                    times: Some(2),
                    ..Fault::once("usercollection", Failure::Status(401))
                }),
                5..=9 => rig
                    .sim
                    .add_fault(Fault::once("token", failure_of_tokens(&mut dice))),
                _ => {
                    let (route, failure) = failure_of_data(&mut dice);
                    // One failure is usually cured by a retry, and four in a row are not.
                    let times = if matches!(failure, Failure::Stall | Failure::Flood) {
                        1
                    } else {
                        dice.random_range(1..=6)
                    };
                    rig.sim.add_fault(Fault {
                        times: Some(times),
                        ..Fault::once(route, failure).after(dice.random_range(0..4))
                    });
                }
            }
            std::thread::sleep(Duration::from_millis(dice.random_range(20..200)));
        }
    }
}

pub fn calm(rig: &Rig) {
    rig.sim.change(|behaviour| {
        behaviour.faults.clear();
        (behaviour.membership_lapsed, behaviour.rate_limit) = (false, usize::MAX / 2);
    });
}

/// Those that any endpoint may have, none of which spends a token.
fn common_failures() -> Vec<Failure> {
    let statuses = [400, 403, 404, 408, 429, 500, 502, 503].map(Failure::Status);
    let bodies = ["", "{}", "null", "[[]]", r#"{"data":[{"id":"#]
        .map(|body| Failure::Reply(200, body.to_owned()));
    let others = [
        Failure::Html(200),
        Failure::Html(502),
        Failure::RateLimit(1),
        Failure::Drop,
        Failure::Flood,
    ];
    [&statuses[..], &bodies, &others].concat()
}

fn failure_of_tokens(dice: &mut Pcg64) -> Failure {
    let unavailable = Failure::Reply(400, r#"{"error":"temporarily_unavailable"}"#.to_owned());
    [common_failures(), vec![Failure::Status(401), unavailable]]
        .concat()
        .choose(dice)
        .unwrap()
        .clone()
}

fn failure_of_data(dice: &mut Pcg64) -> (&'static str, Failure) {
    let route = *ROUTES.choose(dice).unwrap();
    let no_scope = r#"{"detail":"Token is not authorized access daily scope."}"#;
    let mut failures = common_failures();
    failures.extend([
        Failure::RateLimit(120),
        Failure::LostReply,
        Failure::Stall,
        Failure::Loop,
    ]);
    failures.extend([401, 403].map(|status| Failure::Reply(status, no_scope.to_owned())));
    // On a route with documents by id, this could pass for one.
    failures.extend(
        (route == "heartrate").then(|| Failure::Reply(200, r#"{"data":[{"bpm":60}]}"#.to_owned())),
    );
    (route, failures.choose(dice).unwrap().clone())
}
