//! What one night's figures come to, in words. They describe, and never diagnose.

use jiff::civil::Date;
use oura_analysis::metric::{HRV, READINESS_SCORE, TEMPERATURE};
use oura_analysis::{Cycle, Departure, HrvWeek, Lasting, Metric, Recovery, Route, Strain, contributors};

use crate::text::wording::{change, counted, level, listed, sentences, some_of, tag};
use crate::tools::insights::answer::Answer;
use crate::tools::insights::findings;
use crate::tools::insights::load::Loaded;

/// One signal this far out weighs as much as two.
const FAR_OUT_Z: f64 = 4.0;
/// A readiness this far from usual is worth explaining.
const NOTABLE_POINTS: f64 = 5.0;
const NOTABLE_C: f64 = 0.5;
const RARE_WEEK_SHARE: f64 = 0.1;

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
    pub fn of(recovery: &Recovery) -> Self {
        let Some(strain) = &recovery.strain else { return Self::CannotTell };
        let fresh = strain.out.iter().filter(|signal| !signal.recurring);
        match fresh.map(|signal| if signal.z.abs() >= FAR_OUT_Z { 2 } else { 1 }).sum() {
            0 | 1 if !strain.lasting.is_empty() => Self::Lasting,
            0 if recovery.cycle.as_ref().is_some_and(|cycle| cycle.is_warm_now) => Self::Recurring,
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
    let Cycle { rise_c, lasting_days, every_days, .. } = cycle;
    format!("temperature runs about {rise_c:.1} °C higher for {lasting_days:.0} days in every {every_days:.0}")
}

pub fn explain(answer: &mut Answer, recovery: &Recovery, status: Status) {
    if status == Status::CannotTell {
        return;
    }
    answer.note(
        "An estimate is the night less the baseline's median; up and down mean beyond ordinary nights. Contributors are \
         1-100 ratings, not measurements.",
    );
    if recovery.hrv_week.is_some_and(|week| !(week.band[0]..=week.band[1]).contains(&week.mean)) {
        answer.note(
            "hrv_week's band is a convention, not a test: weeks_as_far_pct says how often a week strays this far.",
        );
    }
    if let Some(cycle) = &recovery.cycle {
        let (pattern, spells) = (cycle_in_words(cycle), cycle.spells.len());
        let part = if cycle.is_warm_now { "seems to be in" } else { "is not in" };
        answer.note(format!(
            "A recurring pattern, as a menstrual cycle gives: {pattern} (seen {spells} times). This night {part} its \
             warm part."
        ));
    }
    if matches!(status, Status::OneSignal | Status::Strain | Status::Lasting) {
        answer.note(
            "A signal is out at 2 SD. Alcohol, hard training, travel, the luteal phase and illness all look alike here, so \
             this is no diagnosis.",
        );
    }
}

pub fn summary(recovery: &Recovery, status: Status, day: Date, tags: &[&str], loaded: &Loaded) -> String {
    let Some(strain) = &recovery.strain else { return without_baseline(recovery, day, loaded) };
    let state = match (status, &recovery.cycle) {
        (Status::Recurring, Some(cycle)) => format!("fits a recurring pattern: {}", cycle_in_words(cycle)),
        (Status::OneSignal | Status::Strain, _) => signs(recovery, strain, status, tags),
        (Status::Lasting, _) if strain.out.iter().any(|signal| !signal.recurring) => {
            signs(recovery, strain, status, tags)
        }
        (Status::Lasting, _) => "is like the nights before it, but those have not been usual".to_owned(),
        _ => format!("shows no sign of strain in {}", listed(strain.judged.iter().map(|metric| metric.label), "or")),
    };
    let is_said = |metric: &Metric| *metric == READINESS_SCORE || strain.out.iter().any(|out| out.metric == metric);
    let unusual = recovery.departures.iter().filter(|each| each.finding.verdict().is_clear() && !is_said(each.metric));
    let unusual: Vec<String> = unusual.filter_map(said).collect();
    let low_week = recovery.hrv_week.filter(is_rarely_low);
    let is_ordinary = |each: &Departure| !each.finding.estimate.is_ok_and(|estimate| estimate.is_clear_alone());
    let is_calm = low_week.is_none() && strain.judged.len() > 2 && recovery.departures.iter().all(is_ordinary);
    let lasting = strain
        .lasting
        .iter()
        .map(|Lasting { metric, recent, earlier }| format!("{} {}", metric.label, change(metric, recent - earlier)));
    let lasting = Some(listed(lasting, "and")).filter(|text| !text.is_empty());
    let clauses = [
        lasting.map(|text| {
            format!("the last three weeks have had {text} than the year before, which the baseline partly hides")
        }),
        readiness(recovery, day, loaded),
        (!unusual.is_empty()).then(|| format!("also unusual: {}", listed(unusual, "and"))),
        low_week.map(|week| format!("the week's HRV is unusually low, at {}", level(&HRV, week.mean))),
        match status {
            Status::Strain => Some("this speaks for an easier day".to_owned()),
            Status::NoStrain if is_calm => Some("nothing here is outside the usual range".to_owned()),
            _ => None,
        },
    ];
    let rest = clauses.into_iter().flatten().collect::<Vec<_>>().join("; ");
    sentences([format!("the night that ended on {day} {state}"), rest])
}

fn without_baseline(recovery: &Recovery, day: Date, loaded: &Loaded) -> String {
    let reason =
        departure(recovery, &HRV).and_then(|hrv| findings::reason(&HRV, &hrv.finding, loaded)).unwrap_or_default();
    // Temperature comes as a deviation, and so means something even now.
    let warmth = departure(recovery, &TEMPERATURE).and_then(|each| each.value).filter(|value| *value >= NOTABLE_C);
    let warmth = warmth.map(|value| format!(" Oura puts its temperature {value:.1} °C above a baseline of its own."));
    format!("The night that ended on {day} cannot be set against a baseline: {reason}.{}", warmth.unwrap_or_default())
}

fn departure<'a>(recovery: &'a Recovery, metric: &Metric) -> Option<&'a Departure> {
    recovery.departures.iter().find(|each| each.metric == metric)
}

fn said(departure: &Departure) -> Option<String> {
    Some(format!("{} {}", departure.metric.label, change(departure.metric, departure.finding.estimate.ok()?.value)))
}

fn is_rarely_low(week: &HrvWeek) -> bool {
    week.mean < week.band[0] && week.share_as_far.is_some_and(|share| share <= RARE_WEEK_SHARE)
}

fn signs(recovery: &Recovery, strain: &Strain, status: Status, tags: &[&str]) -> String {
    let fresh = || strain.out.iter().filter(|signal| !signal.recurring);
    let out = listed(fresh().filter_map(|signal| said(departure(recovery, signal.metric)?)), "and");
    let spell = fresh().map(|signal| signal.nights).max().filter(|nights| *nights > 1);
    let spell = spell.map(|nights| format!(", for up to {nights} nights running")).unwrap_or_default();
    let tags = Some(some_of(tags.iter().map(|name| tag(name)), 3)).filter(|tags| !tags.is_empty());
    let tags = tags.map(|tags| format!(", after {tags}")).unwrap_or_default();
    let before = match strain.earlier_nights {
        0 => String::new(),
        nights => format!("; the like was seen on {} of {}", strain.earlier_alike, counted(nights, "earlier night")),
    };
    let state = if status == Status::Strain { "shows strain" } else { "has one sign of strain" };
    format!("{state} ({out} than usual{spell}){tags}{before}")
}

/// With the contributor that moved furthest the same way.
fn readiness(recovery: &Recovery, day: Date, loaded: &Loaded) -> Option<String> {
    let departure = departure(recovery, &READINESS_SCORE)?;
    let (score, usual) = departure.value.zip(departure.usual)?;
    let mut moved = contributors(&loaded.records, Route::DailyReadiness, day).into_iter();
    let main =
        moved.find(|each| (each.rating > each.usual) == (score > usual) && (score - usual).abs() >= NOTABLE_POINTS);
    let way = if score > usual { "up" } else { "down" };
    let why = main.map(|each| format!(", with its {} rating {way} the most", each.name.replace('_', " ")));
    Some(format!("readiness is {score} against a usual {usual}{}", why.unwrap_or_default()))
}
