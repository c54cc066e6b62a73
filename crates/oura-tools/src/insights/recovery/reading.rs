//! What one night's figures come to, in words. They describe, and never diagnose.

use jiff::civil::Date;
use oura_analysis::metric::{HRV, LOWEST_HR, READINESS_SCORE, TEMPERATURE, TOTAL_SLEEP};
use oura_analysis::{
    Cycle, Departure, Finding, HrvWeek, Lasting, Metric, Ongoing, Recovery, Route, Strain,
    contributors,
};
use oura_core::phrases::{counted, listed, some_of};

use crate::insights::answer::Answer;
use crate::insights::findings;
use crate::insights::load::Loaded;
use crate::reply::Caveat;
use crate::text::wording::{against, capital, change, level, sentences, tag};

/// A readiness this far from usual is worth explaining.
const NOTABLE_POINTS: f64 = 5.0;
const NOTABLE_C: f64 = 0.5;
const RARE_WEEK_SHARE: f64 = 0.1;
pub const NO_DIAGNOSIS: &str = "Alcohol, hard training, travel, hormones and illness all look alike here, so this is no diagnosis.";
/// Every summary opens with these.
static HEADLINE: [&Metric; 4] = [&READINESS_SCORE, &TOTAL_SLEEP, &HRV, &LOWEST_HR];

#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    NoStrain,
    OneSignal,
    Strain,
    Recurring,
    Lasting,
    CannotTell,
}

impl Status {
    fn of(recovery: &Recovery, ongoing: &[Ongoing]) -> Self {
        let Some(strain) = &recovery.strain else {
            return Self::CannotTell;
        };
        match strain.weight() {
            0 | 1 if !strain.lasting.is_empty() || !ongoing.is_empty() => Self::Lasting,
            0 if recovery
                .cycle
                .as_ref()
                .is_some_and(|cycle| cycle.is_warm_now) =>
            {
                Self::Recurring
            }
            0 => Self::NoStrain,
            1 => Self::OneSignal,
            _ => Self::Strain,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::NoStrain => "no_strain",
            Self::OneSignal => "one_signal",
            Self::Strain => "strain",
            Self::Recurring => "recurring_pattern",
            Self::Lasting => "lasting_shift",
            Self::CannotTell => "cannot_tell",
        }
    }
}

fn cycle_in_words(cycle: &Cycle) -> String {
    let Cycle {
        rise_c,
        lasting_days,
        every_days,
        ..
    } = cycle;
    format!(
        "temperature runs about {rise_c:.1} °C higher for {lasting_days:.0} days in every {every_days:.0}"
    )
}

pub struct Reading<'a> {
    recovery: &'a Recovery,
    pub ongoing: Vec<Ongoing>,
    pub status: Status,
    day: Date,
}

impl<'a> Reading<'a> {
    pub fn new(recovery: &'a Recovery, ongoing: Vec<Ongoing>, day: Date) -> Self {
        Self {
            status: Status::of(recovery, &ongoing),
            recovery,
            ongoing,
            day,
        }
    }

    pub fn explain(&self, answer: &mut Answer) {
        if self.status == Status::CannotTell {
            return;
        }
        answer.note(
            "An estimate is the night less the baseline's median; up and down mean beyond ordinary nights. Contributors \
             are 1-100 ratings, not measurements.",
        );
        if self
            .recovery
            .hrv_week
            .is_some_and(|week| !(week.band[0]..=week.band[1]).contains(&week.mean))
        {
            answer.note(
                "hrv_week's band is a convention, not a test: weeks_as_far_pct says how often a week strays this far.",
            );
        }
        if let Some(cycle) = &self.recovery.cycle {
            let (pattern, spells) = (cycle_in_words(cycle), cycle.spells.len());
            let name = if cycle.is_recorded() {
                "The menstrual cycle shows as a"
            } else {
                "There is a"
            };
            let part = if cycle.is_warm_now { "warm" } else { "cool" };
            answer.note_caveat(Caveat::RecurringPattern, format!(
                "{name} recurring pattern: {pattern} (seen {spells} times). This night seems to be in its {part} part, and the \
                 usual values are those of that part."
            ));
        }
        if matches!(
            self.status,
            Status::OneSignal | Status::Strain | Status::Lasting
        ) {
            answer.note_caveat(
                Caveat::NoDiagnosis,
                format!("A signal is out at 2 SD. {NO_DIAGNOSIS}"),
            );
        }
    }

    pub fn summary(&self, tags: &[&str], loaded: &Loaded) -> String {
        let Self {
            recovery,
            status,
            day,
            ..
        } = *self;
        let phase = recovery.cycle.as_ref().map_or(String::new(), |cycle| {
            let rhythm = if cycle.is_recorded() {
                "the cycle"
            } else {
                "a monthly rhythm"
            };
            format!(
                ", where usual is for the {} phase of {rhythm}",
                if cycle.is_warm_now { "warm" } else { "cool" }
            )
        });
        let opening = match headline(recovery) {
            figures if figures.is_empty() => format!("the night that ended on {day}"),
            figures => format!("the night that ended on {day} had {figures}{phase}. It"),
        };
        let Some(strain) = &recovery.strain else {
            return without_baseline(recovery, &opening, loaded);
        };
        let has_new_signal = strain
            .out
            .iter()
            .any(|signal| !signal.recurring && !self.is_ongoing(signal.metric));
        let state = match (status, &recovery.cycle) {
            (Status::Recurring, Some(cycle)) => {
                format!("fits a recurring pattern: {}", cycle_in_words(cycle))
            }
            (Status::OneSignal | Status::Strain | Status::Lasting, _) if has_new_signal => {
                signs(recovery, strain, status, tags)
            }
            (Status::Strain | Status::Lasting, _) => {
                "is like the nights before it, but those have not been usual".to_owned()
            }
            _ => {
                format!(
                    "shows no sign of strain in {}",
                    listed(strain.judged.iter().map(|metric| metric.label), "or")
                )
            }
        };
        let low_week = recovery.hrv_week.filter(is_rarely_low);
        let is_ordinary = |each: &Departure| {
            !each
                .finding
                .estimate
                .is_ok_and(|estimate| estimate.is_clear_alone())
        };
        let is_calm = low_week.is_none()
            && strain.judged.len() > 2
            && recovery.departures.iter().all(is_ordinary);
        let closing = match status {
            Status::Strain if has_new_signal => "this speaks for an easier day",
            Status::NoStrain if is_calm => "nothing here is outside the usual range",
            _ => "",
        };
        sentences([
            format!("{opening} {state}"),
            self.lasting(strain),
            readiness(recovery, day, loaded).unwrap_or_default(),
            self.others(strain, "also unusual", |finding| {
                finding.verdict().is_clear()
            }),
            self.others(strain, "borderline", Finding::is_borderline),
            low_week
                .map(|week| {
                    format!(
                        "the week's HRV is unusually low, at {}",
                        level(&HRV, week.mean)
                    )
                })
                .unwrap_or_default(),
            closing.to_owned(),
        ])
    }

    fn is_ongoing(&self, metric: &Metric) -> bool {
        self.ongoing.iter().any(|each| each.metric == metric)
    }

    /// What has been out for a week or more, and since when.
    fn lasting(&self, strain: &Strain) -> String {
        let dated = self.ongoing.iter().map(
            |Ongoing {
                 metric,
                 since,
                 nights,
                 recent,
                 usual,
                 ..
             }| {
                let size = change(metric, recent - usual);
                format!(
                    "{} has been {size} than before since {since} ({})",
                    metric.label,
                    counted(*nights, "night")
                )
            },
        );
        let undated = strain
            .lasting
            .iter()
            .filter(|each| !self.is_ongoing(each.metric));
        let undated = undated.map(
            |Lasting {
                 metric,
                 recent,
                 earlier,
             }| {
                format!(
                    "{} has been {} in the last three weeks than in the months before",
                    metric.label,
                    change(metric, recent - earlier)
                )
            },
        );
        match listed(dated.chain(undated), "and") {
            words if words.is_empty() => words,
            words => format!("{words}, which the baseline partly hides"),
        }
    }

    /// The departures of that kind that are no signal of strain.
    fn others(&self, strain: &Strain, heading: &str, is_such: fn(&Finding) -> bool) -> String {
        let is_signal = |metric: &Metric| strain.out.iter().any(|out| out.metric == metric);
        let such = self
            .recovery
            .departures
            .iter()
            .filter(|each| is_such(&each.finding) && !is_signal(each.metric));
        match listed(such.filter_map(said), "and") {
            words if words.is_empty() => words,
            words => format!("{heading}: {words}"),
        }
    }
}

/// "readiness 71 against a usual 80, total sleep 7 h 05 min against 7 h 20 min, ..."
fn headline(recovery: &Recovery) -> String {
    let mut told = Vec::new();
    for metric in HEADLINE {
        let Some(Departure {
            value: Some(value),
            usual,
            ..
        }) = departure(recovery, metric)
        else {
            continue;
        };
        let figures = match usual {
            Some(usual) if told.is_empty() => {
                against(metric, [*value, *usual]).replace("against", "against a usual")
            }
            Some(usual) => against(metric, [*value, *usual]),
            None => level(metric, *value),
        };
        told.push(format!("{} {figures}", metric.label));
    }
    listed(told, "and")
}

/// `why` says that there is no main sleep.
pub fn without_a_night(recovery: &Recovery, why: &str) -> String {
    let known = recovery.departures.iter().filter_map(|each| {
        Some(format!(
            "{} {}",
            each.metric.label,
            level(each.metric, each.value?)
        ))
    });
    match listed(known, "and") {
        known if known.is_empty() => format!("Recovery cannot be told: {why}."),
        known => {
            format!("Oura gave {known} for that date. Signs of strain cannot be judged, as {why}.")
        }
    }
}

fn without_baseline(recovery: &Recovery, opening: &str, loaded: &Loaded) -> String {
    let reason = departure(recovery, &HRV)
        .and_then(|hrv| findings::reason(&HRV, &hrv.finding, loaded))
        .unwrap_or_default();
    // Temperature comes as a deviation, and so means something even now.
    let warmth = departure(recovery, &TEMPERATURE)
        .and_then(|each| each.value)
        .filter(|value| *value >= NOTABLE_C);
    let warmth = warmth.map(|value| {
        format!(" Oura puts its temperature {value:.1} °C above a baseline of its own.")
    });
    format!(
        "{} cannot be set against a baseline: {reason}.{}",
        capital(opening),
        warmth.unwrap_or_default()
    )
}

fn departure<'a>(recovery: &'a Recovery, metric: &Metric) -> Option<&'a Departure> {
    recovery
        .departures
        .iter()
        .find(|each| each.metric == metric)
}

fn said(departure: &Departure) -> Option<String> {
    Some(format!(
        "{} {}",
        departure.metric.label,
        change(departure.metric, departure.finding.estimate.ok()?.value)
    ))
}

fn is_rarely_low(week: &HrvWeek) -> bool {
    week.mean < week.band[0]
        && week
            .share_as_far
            .is_some_and(|share| share <= RARE_WEEK_SHARE)
}

fn signs(recovery: &Recovery, strain: &Strain, status: Status, tags: &[&str]) -> String {
    let fresh = || strain.out.iter().filter(|signal| !signal.recurring);
    let out = listed(
        fresh().filter_map(|signal| said(departure(recovery, signal.metric)?)),
        "and",
    );
    let spell = fresh()
        .map(|signal| signal.nights)
        .max()
        .filter(|nights| *nights > 1);
    let spell = spell
        .map(|nights| format!(", for up to {nights} nights running"))
        .unwrap_or_default();
    let tags = Some(some_of(tags.iter().map(|name| tag(name)), 3)).filter(|tags| !tags.is_empty());
    let tags = tags
        .map(|tags| format!(", after {tags}"))
        .unwrap_or_default();
    let before = match strain.earlier_nights {
        0 => String::new(),
        nights => format!(
            "; the like was seen on {} of {}",
            strain.earlier_alike,
            counted(nights, "earlier night")
        ),
    };
    let state = if status == Status::Strain {
        "shows strain"
    } else {
        "has one sign of strain"
    };
    format!("{state} ({out} than usual{spell}){tags}{before}")
}

/// The contributor that moved furthest the same way as readiness, if that moved.
fn readiness(recovery: &Recovery, day: Date, loaded: &Loaded) -> Option<String> {
    let departure = departure(recovery, &READINESS_SCORE)?;
    let (score, usual) = departure.value.zip(departure.usual)?;
    let mut moved = contributors(&loaded.records, Route::DailyReadiness, day).into_iter();
    let main = moved.find(|each| {
        (each.rating > each.usual) == (score > usual) && (score - usual).abs() >= NOTABLE_POINTS
    });
    let way = if score > usual { "up" } else { "down" };
    Some(format!(
        "of the parts of readiness, the {} rating is {way} the most",
        main?.name.replace('_', " ")
    ))
}
