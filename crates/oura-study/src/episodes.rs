//! Spells of strain, trips and periods of rest mode, and how long each took to get over.

use jiff::civil::Date;
use oura_analysis::metric::{BREATHS, HRV, SLEEP_HR, TOTAL_SLEEP};
use oura_analysis::{Episode, JetLag, Metric, Signals, Tagging, trips};
use oura_core::collection::REST_MODE_PERIOD;
use oura_core::{Days, days_between, shift};
use oura_source::compute::Job;
use serde::Deserialize;

use crate::Question;
use crate::caveat::Caveat;
use crate::circumstances::Equipment;
use crate::coverage::{Nights, coverage};
use crate::error::StudyError;
use crate::loaded::{Loaded, Unread};
use crate::plan::Plan;

/// A trip that touches the range is told whole.
const LONGEST_TRIP_DAYS: i64 = 42;
const MOST_TAGS: usize = 2;
/// A night that has any of these is there, whichever of them the ring did not measure.
static OF_A_NIGHT: [&Metric; 4] = [&TOTAL_SLEEP, &SLEEP_HR, &BREATHS, &HRV];

pub struct EpisodesQuestion {
    pub range: Days,
}

pub struct EpisodesStudy {
    pub nights: Nights,
    /// Oldest first.
    pub all: Vec<FoundEpisode>,
    /// The nights of strain that are in no spell, the heaviest first.
    pub single_nights: Vec<Date>,
    /// The kinds that the data can show.
    pub known: Vec<EpisodeKind>,
    pub caveats: Vec<Caveat>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EpisodeKind {
    Strain,
    Trip,
    RestMode,
}

pub struct FoundEpisode {
    pub kind: EpisodeKind,
    pub episode: Episode,
    /// Nothing if things are not usual yet, or if the nights that would tell are missing.
    pub nights_to_usual: Option<i64>,
    /// For a trip, how far its clock was ahead of the one before.
    pub hours_ahead: Option<f64>,
    pub jet_lag: Option<JetLag>,
    /// Its mean minutes of sleep, less those of the 60 days before.
    pub sleep_change: Option<f64>,
    /// Those that bear on its nights, with the ones that are known to move a night first.
    pub tags: Vec<String>,
}

impl EpisodeKind {
    pub const ALL: [Self; 3] = [Self::Strain, Self::Trip, Self::RestMode];

    pub fn name(self) -> &'static str {
        match self {
            Self::Strain => "strain",
            Self::Trip => "trip",
            Self::RestMode => "rest_mode",
        }
    }
}

impl EpisodesQuestion {
    fn with_trips(&self) -> Days {
        self.range.widened(LONGEST_TRIP_DAYS, LONGEST_TRIP_DAYS)
    }
}

impl Question for EpisodesQuestion {
    type Study = EpisodesStudy;

    fn add_to(&self, plan: Plan) -> Plan {
        plan.need(
            [Signals::needs(), JetLag::needs()].concat(),
            Signals::reads(self.range),
        )
        .circumstances(&[&HRV], self.with_trips())
        .tags(Tagging::reads(self.range), self.range)
        .list(&REST_MODE_PERIOD, &[], self.range)
    }

    fn study(&self, loaded: &Loaded, job: &Job) -> Result<EpisodesStudy, StudyError> {
        let range = self.range;
        loaded.require(HRV.needs())?;
        let (nights, mut caveats) = coverage(loaded, &OF_A_NIGHT, range);
        caveats.extend(Equipment::within(loaded, &OF_A_NIGHT, range).caveats(&[]));
        let signals = Signals::new(&loaded.records, range);
        job.checkpoint()?;
        let spells = signals.spells();
        let mut single_nights = signals.strained_nights();
        single_nights.retain(|day| !spells.iter().any(|spell| spell.days.contains(*day)));

        let mut known = Vec::new();
        let mut all = Vec::from_iter(
            spells
                .into_iter()
                .map(|spell| FoundEpisode::new(EpisodeKind::Strain, spell, loaded)),
        );
        if signals.judged_nights() > 0 {
            known.push(EpisodeKind::Strain);
        }
        // Only the times of a night show its time zone.
        if loaded.records.last_waking(range).is_some() {
            known.push(EpisodeKind::Trip);
        }
        let trips = trips(&loaded.records, self.with_trips(), &loaded.clock.zone);
        let mut periods = Vec::from_iter(trips.into_iter().map(|days| (EpisodeKind::Trip, days)));
        match rest_modes(loaded, range) {
            Ok(rests) => {
                known.push(EpisodeKind::RestMode);
                periods.extend(rests.into_iter().map(|days| (EpisodeKind::RestMode, days)));
            }
            Err(caveat) => caveats.push(*caveat),
        }
        for (kind, days) in periods {
            if days.overlap(range).count() > 0 {
                all.push(FoundEpisode::new(kind, signals.during(days), loaded));
            }
        }
        all.sort_by_key(|found| found.episode.days.first);
        Ok(EpisodesStudy {
            nights,
            all,
            single_nights,
            known,
            caveats,
        })
    }
}

impl EpisodesStudy {
    pub fn of_kind(&self, kind: EpisodeKind) -> impl DoubleEndedIterator<Item = &FoundEpisode> {
        self.all.iter().filter(move |found| found.kind == kind)
    }

    /// Nothing, where the data cannot show that kind.
    pub fn count(&self, kind: EpisodeKind) -> Option<usize> {
        self.known
            .contains(&kind)
            .then(|| self.of_kind(kind).count())
    }

    pub fn heaviest_spell(&self) -> Option<&FoundEpisode> {
        self.of_kind(EpisodeKind::Strain)
            .max_by(|a, b| a.episode.burden.total_cmp(&b.episode.burden))
    }

    /// The heaviest spells and the latest of each kind, and then the rest. Both are oldest first.
    pub fn most_telling(&self, most: usize) -> (Vec<&FoundEpisode>, Vec<&FoundEpisode>) {
        let mut shown = Vec::from_iter(&self.all);
        shown.sort_by_cached_key(|found| self.turn_of(found));
        let mut rest = shown.split_off(most.min(shown.len()));
        shown.sort_by_key(|found| found.episode.days.first);
        rest.sort_by_key(|found| found.episode.days.first);
        (shown, rest)
    }

    /// Each kind takes its turn, and spells have two.
    fn turn_of(&self, found: &FoundEpisode) -> usize {
        let own = &found.episode;
        let later = self
            .of_kind(found.kind)
            .filter(|other| other.episode.days.first > own.days.first)
            .count();
        let heavier = self
            .of_kind(found.kind)
            .filter(|other| other.episode.burden > own.burden)
            .count();
        match found.kind {
            EpisodeKind::Strain if later == 0 => 0,
            EpisodeKind::Strain => heavier,
            EpisodeKind::Trip => 2 * later,
            EpisodeKind::RestMode => 3 * later + 1,
        }
    }
}

impl FoundEpisode {
    fn new(kind: EpisodeKind, episode: Episode, loaded: &Loaded) -> Self {
        let days = episode.days;
        let before = Days::ending(shift(days.first, -1), 60);
        let sleep = loaded.series(&TOTAL_SLEEP, before.hull(days));
        let offsets =
            offset_hours(loaded, Days::single(days.first)).zip(offset_hours(loaded, before));
        // Of a trip, only the tags that may explain its worst night matter.
        let tagged_days = if kind == EpisodeKind::Strain {
            Some(days)
        } else {
            episode.peak.map(Days::single)
        };
        let tagging = tagged_days.map(|days| Tagging::new(&loaded.records, days));
        let jet_lag = (kind == EpisodeKind::Trip)
            .then(|| JetLag::new(&loaded.records, days))
            .flatten();
        let upset_at_home = jet_lag.and_then(|jet_lag| jet_lag.home).unwrap_or_default();
        Self {
            kind,
            jet_lag,
            nights_to_usual: episode.usual_again.map(|usual| match kind {
                EpisodeKind::Strain => days_between(days.first, usual),
                EpisodeKind::Trip | EpisodeKind::RestMode => {
                    upset_at_home.max(days_between(days.last, usual) - 1)
                }
            }),
            hours_ahead: offsets
                .filter(|_| kind == EpisodeKind::Trip)
                .map(|(away, home)| away - home),
            sleep_change: sleep
                .mean(days)
                .zip(sleep.mean(before))
                .map(|(during, before)| during - before),
            tags: tagging
                .iter()
                .flat_map(Tagging::telling_first)
                .take(MOST_TAGS)
                .map(str::to_owned)
                .collect(),
            episode,
        }
    }
}

/// Of the last night of `days`.
fn offset_hours(loaded: &Loaded, days: Days) -> Option<f64> {
    Some(f64::from(loaded.records.last_waking(days)?.offset.seconds()) / 3600.0)
}

#[derive(Deserialize)]
struct RestMode {
    start_day: Date,
    end_day: Option<Date>,
}

/// One that is still on ends with the range.
fn rest_modes(loaded: &Loaded, range: Days) -> Result<Vec<Days>, Box<Caveat>> {
    let routes = vec![REST_MODE_PERIOD.route];
    let parts = loaded
        .list(&REST_MODE_PERIOD)
        .map_err(|error| match Unread::from(&error) {
            Unread::NotExported => Caveat::NotExported(routes),
            _ => Caveat::Unread { routes, error },
        })?;
    let mut periods = Vec::new();
    for document in parts.iter().flat_map(|part| part.iter()) {
        let RestMode { start_day, end_day } =
            document.view().map_err(|_| Caveat::RestModeUndated)?;
        periods.push(Days {
            first: start_day,
            last: end_day.unwrap_or(range.last).max(start_day),
        });
    }
    Ok(periods)
}
