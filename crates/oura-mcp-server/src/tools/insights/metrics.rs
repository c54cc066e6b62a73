//! `get_metrics`: a table of metrics by day or period.

use oura_analysis::{Days, Group, Grouping, Metric, Route, Series, Spread, metric};
use serde_json::Value;

use super::answer::Answer;
use super::arguments::{self, start_date};
use super::caveats::{self, Nights};
use super::findings::rounded;
use super::load::{Loaded, Plan};
use super::question::{Question, ask};
use crate::compute::{Job, Stopped};
use crate::reply::{self, Body, Insight, Reply, Size, Stats};
use crate::request::{ArgumentError, Kind, Param};
use crate::text::wording::{counted, level, sentence, some_of};
use crate::tools::{END_DATE, Tool, ToolError};

pub static TOOL: Tool = Tool {
    name: "get_metrics",
    title: "Metrics",
    description: "A small table of metrics by day or period, with each one's mean and spread. A night is dated by \
        the morning it ends. Null is missing, not zero.",
    params: &[
        Param::described_by("metrics", Kind::List, names).required(),
        start_date("YYYY-MM-DD or like -30d. Default: 14 days, or more to suit by"),
        END_DATE,
        Param::new("by", Kind::Choice(groupings), "Default: day. Use month for years"),
    ],
    run: ask::<Tabulation>,
};

/// A longer table is read for its trend, and so is worth a request to learn of a change of ring.
const LONGEST_GLANCE_DAYS: i64 = 31;

fn names() -> String {
    let names = Vec::from_iter(metric::all().map(|metric| metric.name)).join(" ");
    let remarks = metric::all().filter_map(|metric| Some(format!(". {}: {}", metric.name, metric.remark()?)));
    names + &String::from_iter(remarks)
}

fn groupings() -> Vec<String> {
    Grouping::ALL.map(|by| by.name().to_owned()).into()
}

fn default_days(by: Grouping) -> i64 {
    match by {
        Grouping::Day => 14,
        Grouping::Week | Grouping::Weekday => 84,
        Grouping::Month => 365,
        Grouping::Year => 5 * 365,
    }
}

struct Tabulation {
    metrics: Vec<&'static Metric>,
    by: Option<Grouping>,
    range: Days,
}

impl Question for Tabulation {
    fn read(answer: &mut Answer) -> Result<Self, ArgumentError> {
        let metrics = arguments::metrics(&answer.call.args, &[])?;
        answer.metrics_arg(&metrics);
        let by = Grouping::ALL.into_iter().find(|by| answer.call.args.text("by") == Some(by.name()));
        Ok(Self { metrics, by, range: answer.range(default_days(by.unwrap_or(Grouping::Day)))? })
    }

    fn plan(&self) -> Plan {
        let rings = (self.range.count() > LONGEST_GLANCE_DAYS).then_some((Route::Ring, &[][..]));
        Plan::default().metrics(&self.metrics, self.range).need(rings, self.range)
    }

    fn answer(self, mut answer: Answer, loaded: &Loaded, job: &Job) -> Result<Reply, ToolError> {
        let Self { metrics, by, range } = self;
        loaded.require_any(&metrics)?;
        let nights = caveats::coverage(&mut answer, loaded, &metrics, range);
        caveats::equipment(&mut answer, loaded, &metrics, range);
        caveats::travel(&mut answer, loaded, &[range]);
        answer.notes(caveats::scattered(loaded, &metrics, range));
        if metrics.iter().any(|metric| metric.is_clock()) {
            answer.note("Times are hours from that day's local midnight: -0.5 is 23:30 the evening before.");
        }
        let series = metrics.iter().map(|metric| loaded.series(metric, range)).collect();
        let table = Table { loaded, metrics: &metrics, series, range, nights };
        Ok(table.finest_that_fits(answer, by, job)?.into())
    }
}

fn stats(metric: &Metric, series: &Series) -> Stats {
    let values = series.values(Days::ALL);
    let spread = Spread::of(&values);
    Stats {
        unit: metric.unit,
        count: values.len(),
        mean: rounded(metric, spread.map(|spread| spread.mean)),
        sd: rounded(metric, spread.and_then(|spread| spread.sd)),
        min: rounded(metric, spread.map(|spread| spread.min)),
        max: rounded(metric, spread.map(|spread| spread.max)),
    }
}

struct Table<'a> {
    loaded: &'a Loaded,
    metrics: &'a [&'static Metric],
    series: Vec<Series>,
    range: Days,
    nights: Nights,
}

impl Table<'_> {
    fn columns(&self) -> impl Iterator<Item = (&'static Metric, &Series)> {
        self.metrics.iter().copied().zip(&self.series)
    }

    /// By the grouping that was `asked` for, or else by the finest that fits in a reply. Failing that, the first rows.
    fn finest_that_fits(&self, answer: Answer, asked: Option<Grouping>, job: &Job) -> Result<Insight, Stopped> {
        let fits = |reply: &Insight| Size::of(reply).fits_in(Size::limit(answer.call.reply_tokens));
        let coarser = [Grouping::Day, Grouping::Week, Grouping::Month];
        for by in asked.as_ref().map_or(&coarser[..], std::slice::from_ref) {
            job.checkpoint()?;
            let mut answer = answer.clone();
            if asked.is_none() && *by != Grouping::Day {
                answer.note(format!("Rows are by {}, since a row a day would not fit in one reply.", by.name()));
            }
            let reply = self.reply(answer, *by, usize::MAX);
            if fits(&reply) || *by == Grouping::Weekday {
                return Ok(reply);
            }
        }
        let by = asked.unwrap_or(Grouping::Year);
        let counts: Vec<usize> = (1..=by.groups(self.range).len()).collect();
        let fitting =
            counts.partition_point(|rows| job.checkpoint().is_ok() && fits(&self.reply(answer.clone(), by, *rows)));
        job.checkpoint()?;
        Ok(self.reply(answer, by, fitting.max(1)))
    }

    fn reply(&self, mut answer: Answer, by: Grouping, most_rows: usize) -> Insight {
        answer.arg("by", by.name());
        let mut groups = by.groups(self.range);
        let left_out = groups.split_off(most_rows.min(groups.len()));
        let names = [by.name()].into_iter().chain(self.metrics.iter().map(|metric| metric.name));
        let mut table = reply::Table {
            stats: Some(self.columns().map(|(metric, series)| (metric.name, stats(metric, series))).collect()),
            tables: None,
            streamed: 0,
            truncated: !left_out.is_empty(),
            next_start_date: left_out.first().and_then(|group| group.days.first()).copied(),
            columns: names.map(str::to_owned).collect(),
            rows: groups.iter().map(|group| self.row(by, group)).collect(),
            counts: None,
        };
        if let Some(next) = table.next_start_date {
            answer.note(format!(
                "The rows stop early, as the reply is full; `stats` covers the whole range. For the rest, call again with \
                 start_date={next} and end_date={}.",
                self.range.last
            ));
        }
        if by != Grouping::Day {
            let counts = |group: &Group| self.series.iter().map(|series| group.mean(series).1).collect();
            table.counts = Some(groups.iter().map(counts).collect());
            let cut = match by.cuts(self.range) {
                [true, true] => " The range covers only part of the first and the last.",
                [true, false] => " The range covers only part of the first.",
                [false, true] => " The range covers only part of the last.",
                [false, false] => "",
            };
            let period = if by == Grouping::Week { "week from Monday" } else { by.name() };
            answer.note(format!("Each row is the daily mean in a {period}, and `counts` has the days behind it.{cut}"));
        }
        answer.finish(&self.summary(), &self.nights, Body::Table(table))
    }

    fn row(&self, by: Grouping, group: &Group) -> Vec<Value> {
        let cell = |(metric, series): (&Metric, &Series)| match by {
            Grouping::Day => rounded(metric, self.loaded.reading(metric, group.days[0]).map(|reading| reading.value)),
            _ => rounded(metric, group.mean(series).0),
        };
        [group.label.as_str().into()].into_iter().chain(self.columns().map(cell)).collect()
    }

    fn summary(&self) -> String {
        let present = self.nights.nights_present;
        let verb = if self.range.count() == 1 { " was" } else { " averaged" };
        let means = self.columns().filter_map(|(metric, series)| {
            let values = series.values(self.range);
            Some((metric, Spread::of(&values)?.mean, values.len()))
        });
        let said = |(index, (metric, mean, count)): (usize, (&Metric, f64, usize))| {
            let own = if count == present { String::new() } else { format!(" ({})", counted(count, "day")) };
            format!("{}{} {}{own}", metric.label, if index == 0 { verb } else { "" }, level(metric, mean))
        };
        let means = some_of(means.enumerate().map(said), 5);
        let days = counted(self.range.count() as usize, "day");
        match means.is_empty() {
            true => format!("There is no complete value of these metrics for {}.", self.range),
            false => sentence(&format!("for {}, with data on {present} of {days}, {means}", self.range)),
        }
    }
}
