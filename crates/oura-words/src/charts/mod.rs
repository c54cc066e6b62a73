//! The words of a picture beside its answer: its title, how to read it, and its figures.

mod factors;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use oura_analysis::metric::{Partial, YES, clock};
use oura_analysis::{Grouping, Metric, Night, Point, Profile, Timing};
use oura_core::Days;
use oura_core::phrases::{counted, listed, some_of};
use oura_core::sanitise::tag;
use oura_source::SourceKind;
use oura_study::{
    Caveat, Change, Compared, Lack, Loaded, MetricTrend, NightStudy, NightsStudy, Oddity, Overview,
    ScheduleStudy, TableStudy, TrendStudy, Weight,
};

use crate::calendar::Calendar;
use crate::factor::{side, tags_with_nights};
use crate::lacks::{reason, unread_reason};
use crate::measures::{between, duration, level, level_of_a_day, noun};
use crate::prose::{capital, joined, sentence};
use crate::table::{self, Rows};
use crate::told::{Form, Telling, Told};
use crate::{caveats, nights, pattern, spoken};
pub use factors::{
    allowance, of_around, of_dose, of_effect, of_lags, of_scatter, scatter_lag, sides,
};

/// Over fewer days, a weekday's mean is only a night or two.
const LEAST_DAYS_FOR_WEEKDAYS: i64 = 28;
pub const USUAL_RANGE: &str =
    "The usual range holds 19 in 20 ordinary values, going by the two months before.";
pub const SCHEDULE_KEY: &str = "Each bar runs from going to bed to getting up, by the local clock, and is dated by the morning. A sleep that ends after 18:00 goes with the next day.";
pub const PARTIAL_DAYS: &str = "Unfinished or partly recorded days count as no data.";
pub const NO_DATA: &str = "No data for these days";

/// What one kind of chart says.
pub struct ChartWords {
    pub title: String,
    pub told: Told,
    /// How to read the picture.
    pub key: String,
    /// Lines of figures, for a reader who cannot see it.
    pub details: Vec<String>,
}

impl ChartWords {
    /// It stands alone, for a client that shows no image, and has the answer first.
    pub fn caption(&self, telling: &Telling, days: Days, zone: Option<&str>) -> String {
        let zone = zone.map(|zone| format!(" ({zone})")).unwrap_or_default();
        let mut lines = vec![
            telling.summary.clone(),
            joined([&format!("Chart: {}, {days}{zone}.", self.title), &self.key]),
        ];
        lines.extend(self.details.iter().filter(|line| !line.is_empty()).cloned());
        lines.extend(
            (!telling.notes.is_empty()).then(|| format!("Notes: {}", telling.notes.join(" "))),
        );
        lines.join("\n")
    }

    /// What the picture says under itself, since it is passed on without its caption.
    pub fn footnote(
        &self,
        journal_labels: &[&str],
        source: SourceKind,
        calendar: Calendar,
    ) -> String {
        let decisive = self
            .told
            .caveats()
            .iter()
            .filter(|caveat| caveat.weight() == Weight::Decisive);
        let decisive =
            decisive.filter_map(|caveat| caveats::in_words(caveat, Form::Shown, calendar));
        let journal = (!journal_labels.is_empty())
            .then(|| format!("From your journal: {}.", listed(journal_labels, "and")));
        joined(
            [self.key.clone()]
                .into_iter()
                .chain(journal)
                .chain(decisive.map(|words| sentence(&words)))
                .chain([credit(source).to_owned()]),
        )
    }

    /// Adds what the PNG calls a name that its font cannot draw.
    pub fn with_stand_in(mut self, name: &str, stand_in: &str) -> Self {
        self.told = self.told.must_note([format!(
            "the PNG's font cannot draw {}, and calls it {stand_in}",
            tag(name)
        )]);
        self
    }
}

/// Empty for the owner's own data.
pub fn warning(source: SourceKind) -> &'static str {
    match source {
        SourceKind::Demo => "Demo data: an invented wearer",
        SourceKind::Sandbox => "Sandbox data: made-up values",
        SourceKind::Api | SourceKind::Export => "",
    }
}

pub fn credit(source: SourceKind) -> &'static str {
    match source {
        SourceKind::Api => "Source: Oura ring.",
        SourceKind::Export => "Source: Oura ring, from an export.",
        SourceKind::Sandbox => "Source: Oura's sandbox.",
        SourceKind::Demo => "Source: the built-in demo.",
    }
}

/// "HRV: mean 48.2 ms over 88 nights, from 31 ms (3 October) to 70 ms (20 November)."
pub fn overview_line(
    metric: &Metric,
    overview: Result<Overview, Lack>,
    calendar: Calendar,
) -> String {
    let name = capital(metric.label);
    let overview = match overview {
        Ok(overview) => overview,
        Err(lack) => return format!("{name}: {}.", reason(metric, lack)),
    };
    let days = counted(overview.count, noun(metric));
    let [low, high] = [overview.lowest, overview.highest]
        .map(|(day, value)| format!("{} ({})", level(metric, value), calendar.date(day)));
    match overview.count {
        _ if metric.is_event() => {
            format!("{name}: yes on {:.0} of {days}.", overview.total() / YES)
        }
        1 => format!("{name}: one value, {low}."),
        _ => format!(
            "{name}: mean {} over {days}, from {low} to {high}.",
            level(metric, overview.mean)
        ),
    }
}

/// A day's value for a readout, or why none is drawn.
pub fn readout(loaded: &Loaded, metric: &Metric, day: Date) -> String {
    let Some(reading) = loaded.reading(metric, day) else {
        return loaded
            .unread(metric.needs())
            .map_or("no data", unread_reason)
            .to_owned();
    };
    let doubt = match reading.partial {
        None => "",
        Some(Partial::Unfinished) => " so far, and not drawn",
        Some(Partial::Unworn) => " with the ring mostly off, and not drawn",
        Some(Partial::NoNight) => " without a night, and not drawn",
    };
    format!("{}{doubt}", level_of_a_day(metric, reading.value))
}

fn partial_days_key(caveats: &[Caveat]) -> &'static str {
    let has_any = caveats.iter().any(|caveat| {
        matches!(
            caveat,
            Caveat::OddDays {
                oddity: Oddity::Partial(_),
                ..
            }
        )
    });
    if has_any { PARTIAL_DAYS } else { "" }
}

pub fn of_calendar(study: &TableStudy, calendar: Calendar) -> ChartWords {
    let column = &study.columns[0];
    let metric = column.metric;
    let days = study.nights.days;
    let mut details = Vec::new();
    if column.overview.is_ok() && days.count() >= LEAST_DAYS_FOR_WEEKDAYS && metric.is_daily() {
        let weekdays = Grouping::Weekday.groups(days);
        let means = weekdays.iter().filter_map(|weekday| {
            Some(format!(
                "{} {}",
                weekday.label,
                level(metric, weekday.mean(&column.series).0?)
            ))
        });
        details.push(format!("By weekday: {}.", Vec::from_iter(means).join(", ")));
    }
    let dating = if metric.timing == Timing::Night {
        "A night is dated by the morning on which it ends."
    } else {
        ""
    };
    let rows = Rows {
        by: Grouping::Day,
        is_coarsened: false,
        next: None,
    };
    ChartWords {
        title: format!("{} by {}", capital(metric.label), noun(metric)),
        told: table::told(study, rows, calendar),
        key: joined([dating, partial_days_key(&study.caveats)]),
        details,
    }
}

/// What a timeline has drawn beside the values.
pub struct TimelineMarks {
    pub has_usual_range: bool,
    /// Each with its nights.
    pub tags: Vec<(String, usize)>,
    pub tags_marked: usize,
    /// If a warm phase is shaded: whether periods are recorded.
    pub shading: Option<bool>,
}

impl TimelineMarks {
    pub fn key(&self) -> String {
        let shading = match self.shading {
            None => "",
            Some(true) => "The luteal phase of the cycle is shaded, to within a few days.",
            Some(false) => {
                "Shaded are the warm spells of a monthly rhythm in temperature, to within a few days."
            }
        };
        let lanes = match self.tags.len() {
            0 => String::new(),
            all if all <= self.tags_marked => "A tag is marked at the morning after.".to_owned(),
            all => format!(
                "The {} commonest of {all} tags are marked, each at the morning after.",
                self.tags_marked
            ),
        };
        joined([
            if self.has_usual_range {
                USUAL_RANGE
            } else {
                ""
            },
            shading,
            &lanes,
        ])
    }
}

/// `told` is of the trends, or of the change since a date.
pub fn of_timeline(
    study: &TrendStudy,
    told: Told,
    marks: &TimelineMarks,
    mut details: Vec<String>,
) -> ChartWords {
    let marked = &marks.tags[..marks.tags_marked];
    details.extend((!marked.is_empty()).then(|| {
        format!(
            "Tags marked, with their nights: {}.",
            tags_with_nights(marked, marked.len())
        )
    }));
    ChartWords {
        title: capital(&some_of(
            study.metrics.iter().map(|each| each.metric.label),
            4,
        )),
        told,
        key: joined([&marks.key(), partial_days_key(&study.caveats)]),
        details,
    }
}

/// "Latest: 48 ms on 3 May, against a usual 38 to 60 ms."
pub fn latest_line(
    metric: &Metric,
    (day, value): Point,
    usual: Option<[f64; 2]>,
    calendar: Calendar,
) -> String {
    let usual = usual.map(|usual| format!(", against a usual {}", between(metric, usual)));
    format!(
        "Latest: {} on {}{}.",
        level_of_a_day(metric, value),
        calendar.date(day),
        usual.unwrap_or_default()
    )
}

/// Beside a panel's name: "Mean 48 ms; rose from 44 to 51 ms".
pub fn trend_remark(trend: &MetricTrend, overview: Result<Overview, Lack>) -> String {
    let metric = trend.metric;
    let remark = match (overview, trend.main_move()) {
        (Err(Lack::Scattered(_)), _) => "Too scattered for a mean".to_owned(),
        (Err(Lack::Unread(unread)), _) => capital(unread_reason(unread)),
        (Err(_), _) => "No data".to_owned(),
        (Ok(overview), _) if overview.count == 1 => level(metric, overview.mean),
        (Ok(overview), None) => format!("Mean {}", spoken::mean(metric, overview.mean)),
        (Ok(overview), Some((_, change))) => format!(
            "Mean {}; {} {}",
            spoken::mean(metric, overview.mean),
            spoken::verb(&change),
            spoken::from_to(&change)
        ),
    };
    remark.replace('-', "−")
}

pub fn since_remark(change: &Change) -> String {
    format!("Mean {} before", spoken::against(change)).replace('-', "−")
}

pub fn of_schedule(study: &ScheduleStudy, calendar: Calendar) -> ChartWords {
    let kinds = [
        ("Before workdays", study.schedule.workdays),
        ("Before Saturday and Sunday", study.schedule.free_days),
    ];
    let lines = kinds
        .into_iter()
        .filter(|_| study.nights.days.count() > 1)
        .filter_map(|(name, times)| {
            let times = times.filter(|times| !times.is_scattered())?;
            Some(format!(
                "{name}: {} to {}, over {}.",
                clock(times.bedtime),
                clock(times.waking),
                counted(times.nights, "night")
            ))
        });
    ChartWords {
        title: "Time in bed".to_owned(),
        told: pattern::told_schedule(study, calendar),
        key: SCHEDULE_KEY.to_owned(),
        details: vec![joined(lines)],
    }
}

pub fn of_night(study: &NightStudy, calendar: Calendar) -> ChartWords {
    let named = |metrics: &[&Metric]| {
        let known = metrics.iter().filter_map(|metric| {
            Some(format!(
                "{} {}",
                metric.label,
                level(metric, study.value(metric)?)
            ))
        });
        Some(listed(known, "and"))
            .filter(|known| !known.is_empty())
            .map(|known| sentence(&known))
    };
    let mut details = Vec::new();
    if study.absence.is_none() {
        details.push(joined(
            [named(&NightStudy::STAGES), named(&NightStudy::READINGS)]
                .into_iter()
                .flatten(),
        ));
        details.push(not_drawn(study));
    }
    ChartWords {
        title: format!("The night that ended on {}", study.day.strftime("%A")),
        told: nights::told_totals(study, calendar),
        key: study
            .night
            .as_ref()
            .map(|night| clock_key(night, &study.zone))
            .unwrap_or_default(),
        details,
    }
}

/// Which clock the axis shows.
fn clock_key(night: &Night, zone: &TimeZone) -> String {
    let [from, to] = [night.start, night.end].map(|at| {
        at.instant
            .to_zoned_datetime(TimeZone::fixed(at.offset))
            .strftime("UTC%:z")
            .to_string()
    });
    if night.start.offset == night.end.offset {
        format!("Times are local, at {from}.")
    } else if zone.to_offset(night.end.instant) == night.end.offset {
        format!("Times are local; the clocks changed in the night from {from} to {to}.")
    } else {
        format!("The axis keeps to the clock at bedtime, {from}; by waking it was {to}.")
    }
}

fn not_drawn(study: &NightStudy) -> String {
    let Some(night) = &study.night else {
        return "Its times are missing or implausible, so nothing is drawn over time.".to_owned();
    };
    let counts = [
        ("stages", night.stages.len()),
        ("pulse", night.pulse.len()),
        ("HRV", night.hrv.len()),
    ];
    let missing = listed(
        counts
            .into_iter()
            .filter(|(_, count)| *count == 0)
            .map(|(name, _)| name),
        "or",
    );
    let missing = (!missing.is_empty()).then(|| format!("The data has no {missing} over time."));
    let others = (study.other_sleeps > 0).then(|| {
        format!(
            "Not drawn: {} of that day.",
            counted(study.other_sleeps, "other sleep")
        )
    });
    joined(missing.into_iter().chain(others))
}

pub fn of_curve(study: &NightsStudy, details: Vec<String>, calendar: Calendar) -> ChartWords {
    let title = match &study.compared {
        Compared::All(_) => "The course of a night".to_owned(),
        Compared::One { day, .. } => day
            .strftime("The night that ended on %a %-d %b, against the usual")
            .to_string(),
        Compared::ByFactor { study, .. } => format!(
            "The course of a night {}",
            side(&study.effects.factor, true)
        ),
    };
    let key = "Each night is stretched to one length, and each dot is the mean of a tenth of it. The low point is the mean of the nights' own.";
    ChartWords {
        title,
        told: nights::told(study, calendar),
        key: key.to_owned(),
        details,
    }
}

/// Beside the panels of the pulse and of the wakings, for a single profile.
pub fn curve_remarks(profile: &Profile) -> [String; 2] {
    let pulse = nights::pulse_clause(profile).map(|clause| capital(&clause));
    let wakings = profile
        .wakings
        .zip(profile.minutes_awake)
        .map(|(count, minutes)| {
            format!(
                "{count:.1} wakings a night, for {} in all",
                duration(minutes)
            )
        });
    [pulse, wakings].map(Option::unwrap_or_default)
}
