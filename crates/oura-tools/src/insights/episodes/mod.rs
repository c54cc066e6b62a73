//! `find_episodes`: spells of strain, trips and periods of rest mode, and how long each took to get
//! over.

mod found;

use jiff::civil::Date;
use oura_analysis::metric::{BREATHS, HRV, SLEEP_HR, TOTAL_SLEEP};
use oura_analysis::{Metric, Peak};
use oura_core::Days;
use oura_core::phrases::{listed, some_of};
use oura_source::compute::Job;
use serde::Serialize;
use serde_json::Value;

use super::answer::Answer;
use super::arguments::{END_OR_EXPORT, YEAR_BACK};
use super::caveats::{self, Nights};
use super::load::{Loaded, Plan};
use super::question::{Question, ask};
use super::recovery::NO_DIAGNOSIS;
use crate::reply::{Block, Body, DateRange, Named, Reply, number};
use crate::request::ArgumentError;
use crate::text::wording::{signed, tag_words};
use crate::{Tool, ToolError};
pub use found::{Episodes, Found, Kind};

pub static TOOL: Tool = Tool {
    name: "find_episodes",
    title: "Spells of strain, and trips",
    description: "\"When was I run down, ill or away, and how long did it take?\" Oura's spells of strain, trips and rest mode, \
        with the nights until things were usual again.",
    params: &[YEAR_BACK, END_OR_EXPORT],
    run: ask::<Search>,
};

/// More would not fit a small reply. A note has the dates of the rest.
const MOST_SHOWN: usize = 7;
pub const NIGHTS_TO_USUAL: &str = "The nights to usual are those until no signal was out: from the start of a spell, and \
    from the end of a trip or of rest mode. They include any missing night, and do not measure how one felt.";
const MOST_SINGLE_NIGHTS: usize = 4;
/// A night that has any of these is there, whichever of them the ring did not measure.
static OF_A_NIGHT: [&Metric; 4] = [&TOTAL_SLEEP, &SLEEP_HR, &BREATHS, &HRV];

struct Search {
    range: Days,
}

#[derive(Serialize)]
struct Figures {
    #[serde(flatten)]
    nights: Nights,
    /// How many there were of each kind. It is null where that is not known.
    counts: Named<Option<usize>>,
    single_strain_nights: usize,
    heaviest_single_nights: Vec<Date>,
    episodes: Vec<Described>,
}

#[derive(Serialize)]
struct Described {
    kind: &'static str,
    #[serde(flatten)]
    days: DateRange,
    peak_date: Option<Date>,
    strain_nights: usize,
    /// Each signal that was out, on its furthest night, less its usual value.
    out: Named<Value>,
    nights_to_usual: Option<i64>,
    sleep_change_min: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hours_ahead: Option<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tags: Vec<String>,
}

impl Question for Search {
    fn read(answer: &mut Answer) -> Result<Self, ArgumentError> {
        Ok(Self {
            range: answer.range(365)?,
        })
    }

    fn plan(&self) -> Plan {
        Episodes::plan(Plan::default(), self.range)
    }

    fn answer(self, mut answer: Answer, loaded: &Loaded, job: &Job) -> Result<Reply, ToolError> {
        loaded.require(HRV.needs())?;
        let nights = caveats::coverage(&mut answer, loaded, &OF_A_NIGHT, self.range);
        caveats::equipment(&mut answer, loaded, &OF_A_NIGHT, self.range);
        let episodes = Episodes::new(&mut answer, loaded, self.range);
        job.checkpoint()?;
        let (shown, rest) = episodes.most_telling(MOST_SHOWN);
        if !rest.is_empty() {
            let starts = some_of(
                rest.iter()
                    .rev()
                    .map(|each| format!("{} {}", each.kind.name(), each.episode.days.first)),
                8,
            );
            answer.note(format!(
                "Not shown, with their starts: {starts}. Ask about a shorter range for those."
            ));
        }
        if !shown.is_empty() {
            answer.note(format!(
                "`out` is each signal's furthest night less its usual value. {NIGHTS_TO_USUAL}"
            ));
        }
        if episodes.count(Kind::Strain) > 0 {
            answer.qualify(NO_DIAGNOSIS);
        }
        let count = |kind: Kind| episodes.knows(kind).then(|| episodes.count(kind));
        let figures = Figures {
            nights,
            counts: Kind::ALL
                .into_iter()
                .map(|kind| (kind.name(), count(kind)))
                .collect(),
            single_strain_nights: episodes.single_nights.len(),
            heaviest_single_nights: episodes
                .single_nights
                .iter()
                .copied()
                .take(MOST_SINGLE_NIGHTS)
                .collect(),
            episodes: shown.iter().map(|found| describe(found, loaded)).collect(),
        };
        let insight = answer.finish(
            &episodes.summary(nights.days, loaded),
            &figures,
            Body::records(&figures.episodes),
        );
        Ok(insight.showing(vec![table(&shown, loaded)]).into())
    }
}

fn describe(found: &Found, loaded: &Loaded) -> Described {
    let Found { kind, episode, .. } = found;
    let distance = |peak: &Peak| {
        (
            peak.metric.name,
            number(peak.value - peak.usual, peak.metric.places),
        )
    };
    Described {
        kind: kind.name(),
        days: episode.days.into(),
        peak_date: episode.peak,
        strain_nights: episode.strained_nights,
        out: episode.out.iter().map(distance).collect(),
        nights_to_usual: found.nights_to_usual,
        sleep_change_min: found.sleep_change.map(|minutes| number(minutes, 0)),
        hours_ahead: found.hours_ahead.map(|hours| number(hours, 2)),
        tags: found
            .tags(loaded)
            .iter()
            .map(|name| tag_words(name))
            .collect(),
    }
}

fn table(shown: &[&Found], loaded: &Loaded) -> Block {
    let row = |found: &&Found| {
        let furthest = found.episode.out.first().map(|peak| {
            format!(
                "{} {}",
                peak.metric.label,
                signed(peak.metric, peak.value - peak.usual)
            )
        });
        [
            found.kind.name().into(),
            found.episode.days.first.to_string().into(),
            found.episode.days.last.to_string().into(),
            found.nights_to_usual.into(),
            furthest.into(),
            listed(found.tags(loaded).iter().map(|name| tag_words(name)), "and").into(),
        ]
    };
    Block::table(
        ["kind", "from", "to", "nights_to_usual", "out", "tags"],
        shown.iter().map(row),
    )
}
