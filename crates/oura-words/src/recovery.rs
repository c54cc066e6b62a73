//! One night against the owner's usual ones. These words describe, and never diagnose.

use oura_analysis::metric::{
    HRV, LOWEST_HR, READINESS_SCORE, SLEEP_HR, SLEEP_SCORE, TEMPERATURE, TOTAL_SLEEP,
};
use oura_analysis::{Cycle, LastingShift, Metric, Shortfall};
use oura_core::phrases::listed;
use oura_core::sanitise::{tag, tag_words};
use oura_study::{Change, Lack, NightReading, Record, RecoveryStatus, RecoveryStudy};

use crate::calendar::Calendar;
use crate::lacks::{no_night, reason};
use crate::measures::duration;
use crate::prose::{
    self, as_many_as_fit, clauses, joined, number_word, so_many, times, was, word_count,
};
use crate::review::{STEEP_LOAD_RATIO, load_sentence};
use crate::spoken;
use crate::told::Told;

/// Oura gives the temperature against a baseline of its own, so this much is worth telling even
/// without ours.
const NOTABLE_C: f64 = 0.5;
pub(crate) const NO_DIAGNOSIS: &str = "illness, alcohol and hard training all look like this";

/// A headline, and the metrics whose figures it has.
struct Lead {
    told: Told,
    said: Vec<&'static Metric>,
}

pub fn told(study: &RecoveryStudy, calendar: Calendar) -> Told {
    if let Some(absence) = &study.absence {
        return no_night(absence, calendar)
            .must_say(scores_line(study, &[]))
            .with_caveats(&study.caveats);
    }
    let night = Morning { study, calendar };
    let Lead { told, said } = night
        .strain()
        .or_else(|| night.short_sleep())
        .or_else(|| night.one_signal())
        .or_else(|| night.fresh_shift())
        .or_else(|| night.readiness())
        .or_else(|| night.other_reading())
        .unwrap_or_else(|| night.ordinary());
    let is_strained = study.status == RecoveryStatus::Strain
        || study
            .lasting
            .iter()
            .any(|shift| shift.since.is_some() && shift.is_fresh(study.day));
    let load = study.load.filter(|load| load.ratio >= STEEP_LOAD_RATIO);
    let low_week = study.low_hrv_week().filter(|_| !study.is_lasting(&HRV));
    let (fresh, old): (Vec<&LastingShift>, Vec<&LastingShift>) = study
        .lasting
        .iter()
        .partition(|shift| shift.is_fresh(study.day));
    let fresh = Vec::from_iter(
        fresh
            .into_iter()
            .filter(|shift| shift.since.is_none() || !said.contains(&shift.metric)),
    );
    told.must_say(scores_line(study, &said))
        .must_say(night.also_unusual(&said))
        .must_say(night.shifts_clause(&fresh))
        .must_say(night.shifts_clause(&old))
        .must_say(night.no_baseline())
        .must_say(is_strained.then(|| NO_DIAGNOSIS.to_owned()))
        .may_say(night.signals_normal(&said))
        .may_say(low_week.map(|week| {
            format!(
                "your HRV over the week was unusually low, at {}",
                spoken::mean(&HRV, week.mean)
            )
        }))
        .may_say(load.map(|load| load_sentence(&load, calendar)))
        .must_note(study.cycle.as_ref().map(phase_remark))
        .with_caveats(&study.caveats)
}

#[derive(Clone, Copy)]
struct Morning<'a> {
    study: &'a RecoveryStudy,
    calendar: Calendar,
}

impl Morning<'_> {
    fn is_today(self) -> bool {
        self.study.day == self.calendar.today()
    }

    /// Empty for today, and otherwise " on 8 April".
    fn dated(self) -> String {
        if self.is_today() {
            String::new()
        } else {
            format!(" on {}", self.calendar.date(self.study.day))
        }
    }

    fn change(self, metric: &Metric) -> Option<Change> {
        self.study.reading(metric)?.change()
    }

    /// The signals that are out and are no part of a lasting shift.
    fn new_signals(self) -> Vec<Change> {
        let signals = self
            .study
            .signals()
            .into_iter()
            .filter(|signal| !self.study.is_lasting(signal.metric));
        signals
            .filter_map(|signal| self.change(signal.metric))
            .collect()
    }

    fn strain(self) -> Option<Lead> {
        if self.study.status != RecoveryStatus::Strain {
            return None;
        }
        let mut signals = self.new_signals();
        if signals.is_empty()
            && !self
                .study
                .lasting
                .iter()
                .any(|shift| shift.is_fresh(self.study.day))
        {
            signals = self
                .study
                .signals()
                .into_iter()
                .filter_map(|signal| self.change(signal.metric))
                .collect();
        }
        signals.first()?;
        let opening = if self.is_today() {
            "take it easier today".to_owned()
        } else {
            format!("you showed strain{}", self.dated())
        };
        let (headline, rest) = as_many_as_fit(&signals, 3, |shown| {
            format!("{opening}: your {}", off_usual(shown))
        });
        let said = signals[..signals.len() - rest.len()]
            .iter()
            .map(|change| change.metric)
            .collect();
        Some(Lead {
            told: Told::new([headline]).must_say(self.precedent()),
            said,
        })
    }

    fn one_signal(self) -> Option<Lead> {
        let signal = *self.new_signals().first()?;
        let opening = match self.is_today() {
            true => "you show one sign of strain, too little to call for rest".to_owned(),
            false => format!("you showed one sign of strain{}", self.dated()),
        };
        let headline = format!("{opening}: your {}", off_usual(&[signal]));
        Some(Lead {
            told: Told::new([headline]).must_say(self.precedent()),
            said: vec![signal.metric],
        })
    }

    /// What it followed, how long it has run, and how often the like has happened.
    fn precedent(self) -> Vec<String> {
        let Some(strain) = &self.study.strain else {
            return Vec::new();
        };
        let nights = self
            .study
            .signals()
            .iter()
            .map(|signal| signal.nights)
            .max()
            .unwrap_or(1);
        let tags = self
            .study
            .tags
            .iter()
            .flatten()
            .take(2)
            .map(|name| tag(name));
        let tags = listed(tags, "and");
        let history = if strain.earlier_nights >= 250 {
            "the past year".to_owned()
        } else {
            format!("{} earlier nights", strain.earlier_nights)
        };
        let mut parts = Vec::new();
        parts.extend((nights > 1).then(|| format!("has lasted {}", so_many(nights, "night"))));
        parts.extend((!tags.is_empty()).then(|| format!("came after {tags}")));
        parts.extend(
            (strain.earlier_nights >= 30).then(|| match strain.earlier_alike {
                0 => format!("has not happened before in {history}"),
                alike if 10 * alike >= strain.earlier_nights => format!(
                    "is common for you, on about one night in {}",
                    number_word((strain.earlier_nights + alike / 2) / alike)
                ),
                alike => format!("has happened {} before in {history}", times(alike)),
            }),
        );
        (0..parts.len())
            .map(|skipped| format!("that {}", listed(&parts[skipped..], "and")))
            .collect()
    }

    fn short_sleep(self) -> Option<Lead> {
        let reading = self
            .study
            .reading(&TOTAL_SLEEP)
            .filter(|reading| reading.is_unusual())?;
        let sleep = reading.change().filter(|change| change.size() < 0.0)?;
        let slept = duration(sleep.to);
        let rank = match reading.record {
            Some(record) => format!("your shortest night {}", among(record)),
            None => format!("{} less than usual", duration(sleep.size())),
        };
        let plain = format!(
            "you slept only {slept} {}, {rank}",
            self.calendar.night(self.study.day)
        );
        let readiness = self
            .change(&READINESS_SCORE)
            .filter(|change| change.has_moved() && change.size() < 0.0);
        if let Some(readiness) = readiness {
            let is_the_reason = matches!(
                self.study.readiness_reasons.main(false),
                Some("previous_night" | "sleep_balance")
            );
            let link = if is_the_reason {
                "mainly because you slept"
            } else {
                "after you slept"
            };
            let headline = format!(
                "{}, {link} {slept}, {rank}",
                self.readiness_clause(&readiness)
            );
            if word_count(&headline) <= prose::MOST_HEADLINE_WORDS {
                return Some(Lead {
                    told: Told::new([headline]),
                    said: vec![&READINESS_SCORE, &TOTAL_SLEEP],
                });
            }
        }
        Some(Lead {
            told: Told::new([plain]),
            said: vec![&TOTAL_SLEEP],
        })
    }

    fn fresh_shift(self) -> Option<Lead> {
        let shift = self
            .study
            .lasting
            .iter()
            .find(|shift| shift.since.is_some() && shift.is_fresh(self.study.day))?;
        let clause = self.shifts_clause(&[shift])?;
        let opening = if self.is_today() {
            String::new()
        } else {
            format!("as of {},", self.calendar.date(self.study.day))
        };
        let told = Told::new([joined([
            &opening,
            &format!("{clause}, a lasting sign of strain"),
        ])]);
        Some(Lead {
            told,
            said: vec![shift.metric],
        })
    }

    fn shifts_clause(self, shifts: &[&LastingShift]) -> Option<String> {
        let each = shifts
            .chunk_by(|a, b| a.since == b.since)
            .take(2)
            .map(|alike| {
                let sizes = alike.iter().enumerate().map(|(place, shift)| {
                    let size = spoken::difference(shift.metric, shift.recent - shift.earlier);
                    joined([
                        signal_name(shift.metric),
                        if place == 0 { "has been" } else { "" },
                        &size,
                    ])
                });
                let when = match alike[0].since {
                    Some(since) => format!("since {}", self.calendar.date(since)),
                    None => "lately than in the months before".to_owned(),
                };
                format!("your {} {when}", listed(sizes, "and"))
            });
        (!shifts.is_empty()).then(|| clauses(each.collect()))
    }

    /// "readiness was 66, against your usual 81"
    fn readiness_clause(self, change: &Change) -> String {
        format!(
            "readiness was {:.0}{}, against your usual {:.0}",
            change.to,
            self.dated(),
            change.from
        )
    }

    /// For a readiness that is off its usual, or that has no usual and Oura marks down.
    fn readiness(self) -> Option<Lead> {
        let reading = self.study.reading(&READINESS_SCORE)?;
        let (figures, is_up) = match reading.change() {
            Some(change) if change.has_moved() => {
                (self.readiness_clause(&change), change.size() > 0.0)
            }
            None if !self.study.readiness_reasons.low.is_empty() => {
                let score = reading.departure.value?;
                let reason = contributor(self.study.readiness_reasons.main(false)?);
                let headline = format!(
                    "your readiness was {score:.0}{}, and Oura marked it down most for {reason}",
                    self.dated()
                );
                return Some(Lead {
                    told: Told::new([headline]),
                    said: vec![&READINESS_SCORE],
                });
            }
            _ => return None,
        };
        let link = if is_up { "thanks to" } else { "because of" };
        let reason = self
            .study
            .readiness_reasons
            .main(is_up)
            .map(|name| format!(", mainly {link} {}", contributor(name)));
        let opening = match (self.is_unstrained(), is_up, self.is_today()) {
            (false, ..) => "your",
            (true, true, true) => "you are well recovered:",
            (true, true, false) => "you were well recovered:",
            (true, false, true) => "you show no sign of strain, though",
            (true, false, false) => "you showed no strain, though",
        };
        let reason = reason.unwrap_or_default();
        let told = Told::new([
            format!("{opening} {figures}{reason}"),
            format!("your {figures}{reason}"),
        ]);
        Some(Lead {
            told,
            said: vec![&READINESS_SCORE],
        })
    }

    fn is_unstrained(self) -> bool {
        matches!(
            self.study.status,
            RecoveryStatus::NoStrain | RecoveryStatus::Recurring
        )
    }

    /// The unusual readings that are not among `said`, the furthest first.
    fn unusual(self, said: &[&Metric]) -> Vec<Change> {
        let signals = self.new_signals();
        let readings = self
            .study
            .readings
            .iter()
            .filter(|reading| reading.is_unusual());
        let mut changes = Vec::from_iter(readings.filter_map(NightReading::change));
        changes.retain(|change| signals.iter().all(|signal| signal.metric != change.metric));
        changes.extend(signals);
        // The two pulses move together, and the scores have a line of their own.
        let has_pulse = said.contains(&&SLEEP_HR)
            || self.study.is_lasting(&SLEEP_HR)
            || changes.iter().any(|change| *change.metric == SLEEP_HR);
        changes.retain(|change| {
            let metric = change.metric;
            let is_told_elsewhere = said.contains(&metric)
                || self.study.is_lasting(metric)
                || [&READINESS_SCORE, &SLEEP_SCORE].contains(&metric);
            !(is_told_elsewhere || (*metric == LOWEST_HR && has_pulse))
        });
        changes.sort_by(|a, b| b.in_margins().total_cmp(&a.in_margins()));
        changes
    }

    fn other_reading(self) -> Option<Lead> {
        let change = *self.unusual(&[]).first()?;
        let metric = change.metric;
        let record = self.study.reading(metric)?.record.map(|record| {
            format!(
                ", your {} {}",
                spoken::superlative(metric, record.is_highest),
                among(record)
            )
        });
        let figures = format!(
            "your {}{}",
            off_usual(&[change]),
            record.unwrap_or_default()
        );
        let night = self.calendar.night(self.study.day);
        let calm = self
            .is_unstrained()
            .then(|| format!("there was no sign of strain {night}, and {figures}"));
        Some(Lead {
            told: Told::new(calm.into_iter().chain([format!("{night}, {figures}")])),
            said: vec![metric],
        })
    }

    fn also_unusual(self, said: &[&Metric]) -> Vec<String> {
        let changes = self.unusual(said);
        if changes.is_empty() {
            return Vec::new();
        }
        let names = listed(
            changes.iter().map(|change| signal_name(change.metric)),
            "and",
        );
        vec![
            format!("your {}", off_usual(&changes)),
            format!("your {names} {} unusual too", was(changes.len())),
        ]
    }

    fn ordinary(self) -> Lead {
        let night = self.calendar.night(self.study.day);
        let night = night.trim_start_matches("in ");
        let is_sleep_usual = self
            .study
            .reading(&SLEEP_SCORE)
            .is_none_or(|reading| !reading.is_unusual());
        let opening = match self.study.status {
            RecoveryStatus::CannotTell => format!("{night} had"),
            _ if !self.is_unstrained() || !self.study.lasting.is_empty() => {
                format!("{night} was like your recent ones:")
            }
            _ if !is_sleep_usual => format!("{night} showed no sign of strain:"),
            RecoveryStatus::Recurring => format!("{night} was normal for this time of your month:"),
            _ if self.is_today() => {
                "last night was normal for you, with nothing against training:".to_owned()
            }
            _ => format!("{night} was normal for you:"),
        };
        let known = [&READINESS_SCORE, &TOTAL_SLEEP, &HRV]
            .into_iter()
            .filter_map(|metric| Some((metric, self.study.reading(metric)?.departure.value?)));
        let known = Vec::from_iter(known);
        let (headline, rest) = as_many_as_fit(&known, 3, |shown| {
            let each = shown
                .iter()
                .map(|(metric, value)| match **metric == TOTAL_SLEEP {
                    true => format!("{} of sleep", duration(*value)),
                    false => format!("{} {}", metric.label, spoken::value(metric, *value)),
                });
            joined([&opening, &listed(each, "and")])
        });
        let said = known[..known.len() - rest.len()]
            .iter()
            .map(|(metric, _)| *metric)
            .collect();
        let told = if known.is_empty() {
            Told::new([format!("{night} has too few readings to tell")])
        } else {
            Told::new([headline])
        };
        Lead { told, said }
    }

    /// "your pulse, temperature and HRV were normal for you"
    fn signals_normal(self, said: &[&Metric]) -> Option<String> {
        let strain = self.study.strain.as_ref().filter(|_| {
            !matches!(
                self.study.status,
                RecoveryStatus::Strain | RecoveryStatus::Recurring
            )
        })?;
        let normal = strain.judged.iter().filter(|metric| {
            let is_out = strain.out.iter().any(|signal| signal.metric == **metric);
            let is_unusual = self
                .study
                .reading(metric)
                .is_some_and(NightReading::is_unusual);
            !(is_out || is_unusual || self.study.is_lasting(metric) || said.contains(metric))
        });
        let names = Vec::from_iter(normal.map(|metric| signal_name(metric)));
        (!names.is_empty()).then(|| {
            format!(
                "your {} {} normal for you",
                listed(&names, "and"),
                was(names.len())
            )
        })
    }

    fn no_baseline(self) -> Option<String> {
        let hrv = self
            .study
            .reading(&HRV)
            .filter(|_| self.study.strain.is_none())?;
        let why = match hrv.result.lack {
            Some(lack @ Lack::Short(Shortfall::Few { .. })) => {
                format!(" yet: {}", reason(&HRV, lack))
            }
            _ => " without a pulse or HRV".to_owned(),
        };
        let warmth = self
            .study
            .reading(&TEMPERATURE)
            .and_then(|reading| reading.departure.value)
            .filter(|value| *value >= NOTABLE_C);
        Some(match warmth {
            Some(warmth) => format!(
                "Oura puts your temperature {warmth:.1} °C up, but strain cannot be judged{why}"
            ),
            None => format!("strain cannot be judged{why}"),
        })
    }
}

/// The two scores and the sleep, as far as they are not among `said`. A score that is off has its
/// usual, and Oura's reason.
fn scores_line(study: &RecoveryStudy, said: &[&Metric]) -> Vec<String> {
    let mut wordings = [Vec::new(), Vec::new(), Vec::new()];
    for (metric, reasons) in [
        (&READINESS_SCORE, &study.readiness_reasons),
        (&SLEEP_SCORE, &study.sleep_reasons),
    ] {
        let Some(reading) = study.reading(metric).filter(|_| !said.contains(&metric)) else {
            continue;
        };
        let Some(score) = reading.departure.value else {
            continue;
        };
        let plain = format!("your {} was {score:.0}", metric.label);
        let moved = reading.change().filter(Change::has_moved);
        let with_usual = moved.map_or(plain.clone(), |change| {
            format!("{plain} against a usual {:.0}", change.from)
        });
        let is_down = moved.map_or(reading.departure.usual.is_none(), |change| {
            change.size() < 0.0
        });
        let reason = reasons
            .main(false)
            .filter(|_| is_down)
            .map(|name| format!(", marked down for {}", contributor(name)));
        wordings[0].push(with_usual.clone() + &reason.unwrap_or_default());
        wordings[1].push(with_usual);
        wordings[2].push(plain);
    }
    let sleep = study
        .reading(&TOTAL_SLEEP)
        .filter(|reading| !said.contains(&&TOTAL_SLEEP) && !reading.is_unusual());
    let slept = sleep
        .and_then(|reading| reading.departure.value)
        .map(|minutes| format!("you slept {}", duration(minutes)));
    let [fullest, middle, briefest] = wordings;
    let with_sleep = |parts: &[String]| Vec::from_iter(slept.iter().chain(parts).cloned());
    let all = [
        with_sleep(&fullest),
        with_sleep(&middle),
        fullest,
        middle,
        briefest,
    ];
    all.into_iter()
        .filter(|parts| !parts.is_empty())
        .map(clauses)
        .collect()
}

pub(crate) fn signal_name(metric: &Metric) -> &'static str {
    if *metric == SLEEP_HR {
        "pulse"
    } else {
        spoken::name(metric)
    }
}

/// "pulse was 11 bpm up and temperature 1.4 °C up"
pub(crate) fn off_usual(changes: &[Change]) -> String {
    let each = changes.iter().enumerate().map(|(place, change)| {
        let direction = if change.size() > 0.0 { "up" } else { "down" };
        let size = spoken::size(change.metric, change.size());
        joined([
            signal_name(change.metric),
            if place == 0 { "was" } else { "" },
            &size,
            direction,
        ])
    });
    listed(each, "and")
}

/// "in a year", "of 230"
fn among(record: Record) -> String {
    if record.is_of_a_year {
        "in a year".to_owned()
    } else {
        format!("of {}", record.nights)
    }
}

/// One of Oura's ratings, as a reason.
fn contributor(name: &str) -> String {
    match name {
        "activity_balance" => "your recent activity",
        "body_temperature" => "your temperature",
        "hrv_balance" => "your recent HRV",
        "previous_day_activity" => "the day before's activity",
        "previous_night" => "that night's sleep",
        "recovery_index" => "when your pulse settled",
        "resting_heart_rate" => "your resting pulse",
        "sleep_balance" => "your recent sleep",
        "sleep_regularity" => "your sleep times",
        "efficiency" => "time awake",
        "latency" => "time to fall asleep",
        "rem_sleep" => "REM sleep",
        "restfulness" => "restlessness",
        "total_sleep" => "its length",
        other => return tag_words(other),
    }
    .to_owned()
}

/// It calls the rhythm a cycle only for an owner who records periods.
fn phase_remark(cycle: &Cycle) -> String {
    let phase = if cycle.is_warm_now { "warm" } else { "cool" };
    let rhythm = if cycle.is_recorded() {
        "your cycle"
    } else {
        "a monthly rhythm in your temperature"
    };
    format!(
        "this night is probably in the {phase} phase of {rhythm}, and is judged by that phase's usual values"
    )
}
