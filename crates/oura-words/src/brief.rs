//! The brief. Its reader is a doctor or a coach, and so it does not say "you".

use oura_analysis::Timing;
use oura_core::Days;
use oura_core::phrases::{counted, listed};
use oura_study::{BriefMetric, BriefStudy, Caveat, Counted, EpisodeKind, Weight, When};

use crate::calendar::{Calendar, exact_length};
use crate::changes::{by_how_much, means};
use crate::charts::{ChartWords, overview_line};
use crate::episodes::furthest;
use crate::lacks::{nothing_told, reason};

use crate::prose::{capital, sentence, so_many, word_count};
use crate::told::{Form, Told};
use crate::{caveats, spoken};

pub const TITLE: &str = "Sleep and recovery";
/// With the heading and the key, a page then has under 150.
const MOST_WORDS: usize = 105;
const MOST_DOUBTS: usize = 2;

pub struct Brief {
    pub told: Told,
    /// The sentences after the first.
    pub lines: Vec<String>,
    /// The caveats that change what it says.
    pub doubts: Vec<String>,
}

impl Brief {
    /// `of_source` are the caveats of the data as a whole.
    pub fn new(study: &BriefStudy, of_source: &[Caveat], calendar: Calendar) -> Self {
        let is_counted = |each: &&BriefMetric| {
            study
                .counted
                .iter()
                .any(|counted| counted.metric == each.metric)
        };
        let measured = Vec::from_iter(study.shown.iter().filter(|each| !is_counted(each)));
        let (moved, steady): (Vec<&BriefMetric>, Vec<_>) =
            measured.iter().partition(|each| each.moved().is_some());
        let (clear, unclear): (Vec<&BriefMetric>, Vec<_>) =
            moved.iter().partition(|each| each.is_clear);
        let change = |each: &&BriefMetric| change_line(each, study.nights.days, calendar);

        let mut lines = Vec::from_iter(clear.iter().take(1).filter_map(change));
        lines.extend(study.counted.iter().map(|each| {
            count_line(
                each,
                study.since.as_ref().map(|since| calendar.date(since.date)),
            )
        }));
        lines.extend(clear.iter().skip(1).filter_map(change));
        lines.extend(spell_line(study, calendar));
        let by_chance = unclear.iter().filter_map(change);
        lines.extend(by_chance.map(|line| format!("{line}, which may be chance")));
        lines.extend(steady_lines(&steady, study, calendar));
        lines.extend(others_lines(study));
        let lacks = measured
            .iter()
            .filter_map(|each| Some((each.metric, each.overview.err()?)));
        let lacks = Vec::from_iter(lacks);
        let told = match lines.is_empty() {
            true => nothing_told(&lacks, &calendar.during(study.nights.days)),
            false => Told::new([lines.remove(0)]),
        };
        lines.extend(
            lacks.iter().map(|(metric, lack)| {
                format!("{}: {}", spoken::name(metric), reason(metric, *lack))
            }),
        );

        let decisive = study
            .caveats
            .iter()
            .chain(of_source)
            .filter(|caveat| caveat.weight() == Weight::Decisive);
        let doubts =
            decisive.filter_map(|caveat| caveats::in_words(caveat, Form::Report, calendar));
        let doubts = Vec::from_iter(doubts.take(MOST_DOUBTS).map(|doubt| sentence(&doubt)));
        let mut words =
            word_count(&told.tell(Form::Report, calendar).headline) + word_count(&doubts.join(" "));
        lines.retain(|line| {
            let fits = words + word_count(line) <= MOST_WORDS;
            words += if fits { word_count(line) } else { 0 };
            fits
        });
        Self {
            told: told.with_caveats(&study.caveats),
            lines: lines.iter().map(|line| sentence(line)).collect(),
            doubts,
        }
    }

    pub fn of_chart(self, study: &BriefStudy, calendar: Calendar) -> ChartWords {
        let figures = study
            .shown
            .iter()
            .map(|each| overview_line(each.metric, each.overview, calendar));
        ChartWords {
            title: TITLE.to_owned(),
            told: self.told,
            key: key(study),
            details: [self.lines.join(" ")].into_iter().chain(figures).collect(),
        }
    }
}

pub fn key(study: &BriefStudy) -> String {
    let is_nightly = study
        .shown
        .iter()
        .any(|each| each.metric.timing == Timing::Night);
    let each = if is_nightly { "night" } else { "day" };
    format!(
        "From {} with data. A consumer ring is no medical device.",
        counted(study.nights.present, each)
    )
}

/// Beside a metric's chart.
pub fn remark(each: &BriefMetric, study: &BriefStudy) -> String {
    if let Some(counted) = study.counted.iter().find(|own| own.metric == each.metric) {
        let (with, known) = counted.whole();
        return format!("On {with} of {known} days");
    }
    let remark = match (each.change, each.overview) {
        (Some((When::Since(_) | When::AgainstBefore, change)), _) => {
            format!("Mean {} before", spoken::against(&change))
        }
        (Some((_, change)), _) if change.has_moved() => capital(&format!(
            "{} {}",
            spoken::verb(&change),
            spoken::from_to(&change)
        )),
        (_, Ok(overview)) => format!("Mean {}", spoken::mean(each.metric, overview.mean)),
        (_, Err(_)) => "No mean".to_owned(),
    };
    remark.replace('-', "−")
}

fn change_line(each: &BriefMetric, days: Days, calendar: Calendar) -> Option<String> {
    let (when, change) = each.change?;
    let name = spoken::name(each.metric);
    let (verb, figures) = (spoken::verb(&change), spoken::from_to(&change));
    Some(match when {
        When::Since(date) => format!("{name} {verb} after {}, {figures}", calendar.date(date)),
        When::Around(date, false) => {
            format!("{name} {verb} around {}, {figures}", calendar.date(date))
        }
        When::Around(date, true) => format!(
            "{name} {verb} {figures} around {}, when the ring or its software changed",
            calendar.date(date)
        ),
        When::Across => format!("{name} {verb} over this time, {figures}"),
        When::AgainstBefore => format!(
            "{name} was {} than in {}, {}",
            by_how_much(&change),
            days_before(days),
            spoken::against(&change)
        )
        .replace("as high than", "as high as"),
    })
}

fn days_before(days: Days) -> String {
    format!(
        "the {} before",
        exact_length(days.count()).unwrap_or_else(|| "period".to_owned())
    )
}

/// `"migraine" was recorded on 9 of 90 days: 2 of 45 in the first half, and 7 of 45 in the second`
pub fn count_line(counted: &Counted, date: Option<String>) -> String {
    let [(first, of_first), (second, of_second)] = counted.parts;
    let (with, known) = counted.whole();
    let all = format!(
        "{} was recorded on {with} of {}",
        spoken::name(counted.metric),
        so_many(known, "day")
    );
    match date {
        _ if of_first == 0 || of_second == 0 || with == 0 => all,
        Some(date) => {
            format!("{all}: {first} of {of_first} up to {date}, and {second} of {of_second} after")
        }
        None => format!(
            "{all}: {first} of {of_first} in the first half, and {second} of {of_second} in the second"
        ),
    }
}

fn spell_line(study: &BriefStudy, calendar: Calendar) -> Option<String> {
    let episodes = study.episodes.as_ref()?;
    let spell = episodes.heaviest_spell()?;
    let which = match episodes.count(EpisodeKind::Strain)? {
        1 => "a spell of strain".to_owned(),
        count => format!("the worst of {} of strain", so_many(count, "spell")),
    };
    Some(format!(
        "in {which}, {}, {}",
        calendar.span(spell.episode.days),
        furthest(spell, 2)
    ))
}

fn steady_lines(steady: &[&BriefMetric], study: &BriefStudy, calendar: Calendar) -> Vec<String> {
    let averages = |has_a_change: bool| {
        let those = steady
            .iter()
            .filter(|each| each.change.is_some() == has_a_change);
        let known =
            Vec::from_iter(those.filter_map(|each| Some((each.metric, each.overview.ok()?.mean))));
        (!known.is_empty()).then(|| means(&known[..known.len().min(4)]))
    };
    let when = study
        .since
        .as_ref()
        .map(|since| format!(" after {}", calendar.date(since.date)))
        .unwrap_or_default();
    let held = averages(true).map(|means| format!("{means}, with little change{when}"));
    let unjudged =
        averages(false).map(|means| format!("{means}, on too few days to show a change"));
    held.into_iter().chain(unjudged).collect()
}

/// Of the metrics that have no chart.
fn others_lines(study: &BriefStudy) -> Vec<String> {
    let names = |is_such: fn(&BriefMetric) -> bool| {
        let such = study.others.iter().filter(|each| is_such(each));
        let each = such.filter_map(|each| {
            Some(format!(
                "{} {}",
                spoken::name(each.metric),
                spoken::verb(&each.moved()?)
            ))
        });
        Some(listed(each, "and")).filter(|names| !names.is_empty())
    };
    let clear = names(|each| each.is_clear).map(|names| format!("also, {names}"));
    let unclear = names(|each| !each.is_clear).map(|names| format!("{names}, which may be chance"));
    let steady = study
        .others
        .iter()
        .filter(|each| each.change.is_some() && each.moved().is_none())
        .count();
    let steady =
        (steady > 0).then(|| format!("{} changed little", so_many(steady, "other measure")));
    [clear, unclear, steady].into_iter().flatten().collect()
}
