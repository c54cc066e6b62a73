//! `find_episodes`: spells of strain, trips and periods of rest mode.

use jiff::civil::Date;
use oura_core::phrases::listed;
use oura_core::sanitise::tag_words;
use oura_study::{EpisodeKind, EpisodesQuestion, EpisodesStudy, FoundEpisode};
use oura_words::measures::signed;
use serde::Serialize;
use serde_json::Value;

use super::arguments::{END_OR_EXPORT, YEAR_BACK};
use super::ask::ask;
use super::findings::NightCounts;
use super::request::Request;
use crate::reply::{Block, Body, DateRange, Insight, Named, number};
use crate::request::ArgumentError;
use crate::tool::Tool;

/// More would not fit a small reply. A note has the dates of the rest.
const MOST_SHOWN: usize = 7;
const MOST_SINGLE_NIGHTS: usize = 4;

pub static TOOL: Tool = Tool {
    name: "find_episodes",
    title: "Spells of strain, and trips",
    description: "\"When was I run down, ill or away, and for how long?\" Oura's spells of strain, trips across time zones and rest mode.",
    params: &[YEAR_BACK, END_OR_EXPORT],
    run: |call| ask(call, read, reply),
};

#[derive(Serialize)]
struct EpisodesReply {
    #[serde(flatten)]
    nights: NightCounts,
    /// How many there were of each kind. It is null where that is not known.
    counts: Named<Option<usize>>,
    single_strain_nights: usize,
    heaviest_single_nights: Vec<Date>,
    episodes: Vec<EpisodeFields>,
}

#[derive(Serialize)]
struct EpisodeFields {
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
    /// The nights of upset sleep, `out` and back `home`.
    #[serde(skip_serializing_if = "Option::is_none")]
    jet_lag_nights: Option<Named<Option<i64>>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tags: Vec<String>,
}

fn read(request: &mut Request) -> Result<EpisodesQuestion, ArgumentError> {
    Ok(EpisodesQuestion {
        range: request.range(365)?,
    })
}

fn reply(request: &Request, _: &EpisodesQuestion, study: &EpisodesStudy) -> Insight {
    let (shown, rest) = study.most_telling(MOST_SHOWN);
    let figures = EpisodesReply {
        nights: study.nights.into(),
        counts: EpisodeKind::ALL
            .into_iter()
            .map(|kind| (kind.name(), study.count(kind)))
            .collect(),
        single_strain_nights: study.single_nights.len(),
        heaviest_single_nights: study
            .single_nights
            .iter()
            .copied()
            .take(MOST_SINGLE_NIGHTS)
            .collect(),
        episodes: shown.iter().copied().map(describe).collect(),
    };
    let table = Block::table(
        ["kind", "from", "to", "nights_to_usual", "furthest", "tags"],
        shown.iter().copied().map(row),
    );
    let told = oura_words::episodes::told(study, &rest, request.calendar());
    request
        .reply(told, &figures, Body::records(&figures.episodes))
        .showing(vec![table])
}

fn describe(found: &FoundEpisode) -> EpisodeFields {
    let episode = &found.episode;
    EpisodeFields {
        kind: found.kind.name(),
        days: episode.days.into(),
        peak_date: episode.peak,
        strain_nights: episode.strained_nights,
        out: episode
            .out
            .iter()
            .map(|peak| {
                (
                    peak.metric.name,
                    number(peak.value - peak.usual, peak.metric.places),
                )
            })
            .collect(),
        nights_to_usual: found.nights_to_usual,
        sleep_change_min: found.sleep_change.map(|minutes| number(minutes, 0)),
        hours_ahead: found.hours_ahead.map(|hours| number(hours, 2)),
        jet_lag_nights: found.jet_lag.map(|jet_lag| {
            [("out", jet_lag.out), ("home", jet_lag.home)]
                .into_iter()
                .collect()
        }),
        tags: found.tags.iter().map(|name| tag_words(name)).collect(),
    }
}

fn row(found: &FoundEpisode) -> [Value; 6] {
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
        listed(found.tags.iter().map(|name| tag_words(name)), "and").into(),
    ]
}
