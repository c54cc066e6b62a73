//! The episodes of a range, and their words. The report tells the same ones as the tool.

use jiff::civil::Date;
use oura_analysis::metric::{HRV, TOTAL_SLEEP};
use oura_analysis::{Episode, Signals, Tagging, trips};
use oura_core::collection::REST_MODE_PERIOD;
use oura_core::phrases::{counted, listed};
use oura_core::{Days, days_between, shift};
use oura_source::SourceError;
use serde::Deserialize;

use crate::insights::answer::Answer;
use crate::insights::load::{Loaded, Plan};
use crate::reply::number;
use crate::text::advice;
use crate::text::wording::{change, sentences, tag};

/// A trip that touches the range is told whole.
const LONGEST_TRIP_DAYS: i64 = 42;
const MOST_TAGS: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Strain,
    Trip,
    RestMode,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Strain, Self::Trip, Self::RestMode];

    pub fn name(self) -> &'static str {
        match self {
            Self::Strain => "strain",
            Self::Trip => "trip",
            Self::RestMode => "rest_mode",
        }
    }
}

pub struct Found {
    pub kind: Kind,
    pub episode: Episode,
    /// Nothing if things are not usual yet, or if the nights that would tell are missing.
    pub nights_to_usual: Option<i64>,
    /// For a trip, how far its clock was ahead of the one before.
    pub hours_ahead: Option<f64>,
    /// Its mean minutes of sleep, less those of the 60 days before.
    pub sleep_change: Option<f64>,
}

impl Found {
    fn new(kind: Kind, episode: Episode, loaded: &Loaded) -> Self {
        let nights_until = |usual: Date| match kind {
            Kind::Strain => days_between(episode.days.first, usual),
            Kind::Trip | Kind::RestMode => days_between(episode.days.last, usual) - 1,
        };
        let offset = |days: Days| {
            Some(f64::from(loaded.records.last_waking(days)?.offset.seconds()) / 3600.0)
        };
        let before = Days::ending(shift(episode.days.first, -1), 60);
        let sleep = loaded.series(&TOTAL_SLEEP, before.hull(episode.days));
        Self {
            kind,
            nights_to_usual: episode.usual_again.map(nights_until),
            hours_ahead: offset(Days::ending(episode.days.first, 1))
                .zip(offset(before))
                .map(|(away, home)| away - home)
                .filter(|_| kind == Kind::Trip),
            sleep_change: sleep
                .mean(episode.days)
                .zip(sleep.mean(before))
                .map(|(during, before)| during - before),
            episode,
        }
    }

    fn trip_in_words(&self) -> String {
        let zone = self.hours_ahead.map(|hours| {
            format!(
                ", {} h {}",
                number(hours.abs(), 2),
                if hours > 0.0 { "ahead" } else { "behind" }
            )
        });
        let sleep = self
            .sleep_change
            .map(|minutes| format!(", with sleep {} than before", change(&TOTAL_SLEEP, minutes)));
        let ending = match self.nights_to_usual {
            Some(nights) => format!("; no signal was out by night {} back home", nights + 1),
            None => String::new(),
        };
        format!(
            "the latest trip ran from {}{}{}{ending}",
            self.episode.days,
            zone.unwrap_or_default(),
            sleep.unwrap_or_default()
        )
    }

    /// Those that bear on its nights, with the ones that are known to move a night first.
    pub fn tags(&self, loaded: &Loaded) -> Vec<String> {
        // Of a trip, only those that may explain its worst night matter.
        let days = match (self.kind, self.episode.peak) {
            (Kind::Strain, _) => self.episode.days,
            (_, Some(peak)) => Days::ending(peak, 1),
            (_, None) => return Vec::new(),
        };
        Tagging::new(&loaded.records, days)
            .telling_first()
            .take(MOST_TAGS)
            .map(str::to_owned)
            .collect()
    }

    /// "sleeping pulse 11 bpm higher and HRV 20 ms lower"
    pub fn furthest(&self, most: usize) -> String {
        let told = self.episode.out.iter().take(most).map(|peak| {
            format!(
                "{} {}",
                peak.metric.label,
                change(peak.metric, peak.value - peak.usual)
            )
        });
        listed(told, "and")
    }

    fn in_words(&self, loaded: &Loaded) -> String {
        let tags = match listed(self.tags(loaded).iter().map(|name| tag(name)), "and") {
            names if names.is_empty() => names,
            names => format!(", tagged {names}"),
        };
        let ending = match self.nights_to_usual {
            Some(nights) => format!(
                "things were usual again after {}",
                counted(nights as usize, "night")
            ),
            None => "the data does not show things usual again".to_owned(),
        };
        format!(
            "ran from {}{tags}, with {} than usual at the furthest; {ending}",
            self.episode.days,
            self.furthest(3)
        )
    }
}

#[derive(Deserialize)]
struct RestMode {
    start_day: Date,
    end_day: Option<Date>,
}

pub struct Episodes {
    /// Oldest first.
    pub all: Vec<Found>,
    /// The nights of strain that are in no spell, the heaviest first.
    pub single_nights: Vec<Date>,
    /// Only the times of a night show its time zone.
    knows_trips: bool,
    knows_rest_mode: bool,
    judged_nights: usize,
}

impl Episodes {
    pub fn plan(plan: Plan, range: Days) -> Plan {
        let around = range.widened(LONGEST_TRIP_DAYS, LONGEST_TRIP_DAYS);
        let plan = plan
            .need(Signals::needs(), Signals::reads(range))
            .circumstances(&[&HRV], around);
        plan.tags(Tagging::reads(range), range)
            .list(&REST_MODE_PERIOD, &[], range)
    }

    pub fn new(answer: &mut Answer, loaded: &Loaded, range: Days) -> Self {
        let signals = Signals::new(&loaded.records, range);
        let spells = signals.spells();
        let mut single_nights = signals.strained_nights();
        single_nights.retain(|day| !spells.iter().any(|spell| spell.days.contains(*day)));
        let mut all = Vec::from_iter(
            spells
                .into_iter()
                .map(|spell| Found::new(Kind::Strain, spell, loaded)),
        );

        let trips = trips(
            &loaded.records,
            range.widened(LONGEST_TRIP_DAYS, LONGEST_TRIP_DAYS),
            &answer.call.clock.zone,
        );
        let rests = rest_modes(answer, loaded, range);
        let knows_rest_mode = rests.is_some();
        for (kind, periods) in [
            (Kind::Trip, trips),
            (Kind::RestMode, rests.unwrap_or_default()),
        ] {
            let touching = periods
                .into_iter()
                .filter(|days| days.overlap(range).count() > 0);
            all.extend(touching.map(|days| Found::new(kind, signals.during(days), loaded)));
        }
        all.sort_by_key(|found| found.episode.days.first);
        answer.note("A trip shows only if it was to another time zone.");
        let knows_trips = loaded.records.last_waking(range).is_some();
        Self {
            all,
            single_nights,
            knows_trips,
            knows_rest_mode,
            judged_nights: signals.judged_nights(),
        }
    }

    fn of_kind(&self, kind: Kind) -> impl DoubleEndedIterator<Item = &Found> {
        self.all.iter().filter(move |found| found.kind == kind)
    }

    pub fn knows(&self, kind: Kind) -> bool {
        match kind {
            Kind::Strain => self.judged_nights > 0,
            Kind::Trip => self.knows_trips,
            Kind::RestMode => self.knows_rest_mode,
        }
    }

    pub fn count(&self, kind: Kind) -> usize {
        self.of_kind(kind).count()
    }

    /// The heaviest spells and the latest of each kind, and then the rest. Both are oldest first.
    pub fn most_telling(&self, most: usize) -> (Vec<&Found>, Vec<&Found>) {
        // Each kind takes its turn, and spells have two.
        let turn = |found: &Found| {
            let later = self
                .of_kind(found.kind)
                .filter(|other| other.episode.days.first > found.episode.days.first)
                .count();
            let heavier = self
                .of_kind(found.kind)
                .filter(|other| other.episode.burden > found.episode.burden)
                .count();
            match found.kind {
                Kind::Strain if later == 0 => 0,
                Kind::Strain => heavier,
                Kind::Trip => 2 * later,
                Kind::RestMode => 3 * later + 1,
            }
        };
        let mut shown = Vec::from_iter(&self.all);
        shown.sort_by_cached_key(|found| turn(found));
        let mut rest = shown.split_off(most.min(shown.len()));
        shown.sort_by_key(|found| found.episode.days.first);
        rest.sort_by_key(|found| found.episode.days.first);
        (shown, rest)
    }

    pub fn summary(&self, range: Days, loaded: &Loaded) -> String {
        let some = |kind: Kind, noun: &str, of: &str| match self.count(kind) {
            0 => format!("no {noun}{of}"),
            count => format!("{}{of}", counted(count, noun)),
        };
        let mut counts = Vec::new();
        if self.knows(Kind::Strain) {
            counts.push(some(Kind::Strain, "spell", " of strain"));
        }
        if self.knows(Kind::Trip) {
            counts.push(some(Kind::Trip, "trip", " to another time zone"));
        }
        if self.count(Kind::RestMode) > 0 {
            counts.push(some(Kind::RestMode, "period", " of rest mode"));
        }
        let mut said = Vec::new();
        if !counts.is_empty() {
            said.push(format!(
                "the days from {range} had {}",
                listed(counts, "and")
            ));
        }
        if !self.knows(Kind::Trip) {
            said.push("trips cannot be seen, as no night of these days has its times".to_owned());
        }
        if self.judged_nights == 0 {
            said.push("strain cannot be judged, as no night has both its readings and 14 nights before it".to_owned());
        }
        let heaviest = self
            .of_kind(Kind::Strain)
            .max_by(|a, b| a.episode.burden.total_cmp(&b.episode.burden));
        if let Some((heaviest, latest)) = heaviest.zip(self.of_kind(Kind::Strain).next_back()) {
            let which = if self.count(Kind::Strain) == 1 {
                "the spell"
            } else {
                "the heaviest spell"
            };
            said.push(format!("{which} {}", heaviest.in_words(loaded)));
            if latest.episode.days != heaviest.episode.days {
                said.push(format!("the latest ran from {}", latest.episode.days));
            }
        }
        if let Some(heaviest) = self.single_nights.first() {
            let nights = counted(self.single_nights.len(), "single night");
            said.push(format!(
                "{nights} outside any spell showed strain, the most on {heaviest}"
            ));
        }
        said.extend(
            self.of_kind(Kind::Trip)
                .next_back()
                .map(Found::trip_in_words),
        );
        sentences(said)
    }
}

/// Nothing, if they are not known. One that is still on ends with the range.
fn rest_modes(answer: &mut Answer, loaded: &Loaded, range: Days) -> Option<Vec<Days>> {
    let parts = match loaded.list(&REST_MODE_PERIOD) {
        Ok(parts) => parts,
        Err(SourceError::NotExported(_)) => {
            answer.note("The export does not have rest mode.");
            return None;
        }
        Err(error) => {
            answer.note(format!(
                "This answer lacks rest mode. {}",
                advice::explain_source(&error)
            ));
            return None;
        }
    };
    let mut periods = Vec::new();
    for document in parts.iter().flat_map(|part| part.iter()) {
        let Ok(RestMode { start_day, end_day }) = document.view() else {
            answer
                .note("This answer lacks rest mode, as one of its periods has no readable dates.");
            return None;
        };
        periods.push(Days {
            first: start_day,
            last: end_day.unwrap_or(range.last).max(start_day),
        });
    }
    Some(periods)
}
