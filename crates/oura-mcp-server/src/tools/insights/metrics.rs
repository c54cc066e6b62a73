//! `get_metrics`: a table of metrics by day or period.

use oura_analysis::{Days, Group, Grouping, Metric, Route, Series, Spread};
use serde_json::{Value, json};

use super::answer::Answer;
use super::findings::rounded;
use super::load::{Loaded, Plan};
use super::wording::{counted, level, sentence, some_of};
use super::{arguments, caveats};
use crate::call::Call;
use crate::reply::{Reply, tokens};
use crate::tools::ToolError;

/// A longer table is read for its trend, and so is worth a request to learn of a change of ring.
const LONGEST_GLANCE_DAYS: i64 = 31;

pub(super) fn groupings() -> Vec<String> {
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

pub(super) async fn table(call: &Call) -> Result<Reply, ToolError> {
    let mut answer = Answer::new(call);
    let metrics = arguments::metrics(&call.args, &[])?;
    answer.metrics_arg(&metrics);
    let asked = Grouping::ALL.into_iter().find(|by| call.args.text("by") == Some(by.name()));
    let range = answer.range(default_days(asked.unwrap_or(Grouping::Day)))?;
    let rings = (range.count() > LONGEST_GLANCE_DAYS).then_some((Route::Ring, &[][..]));
    let loaded = Plan::default().metrics(&metrics, range).need(rings, range).load(call).await?;
    loaded.require_any(&metrics)?;

    let present = caveats::coverage(&mut answer, &loaded, &metrics, range);
    caveats::equipment(&mut answer, &loaded, &metrics, range);
    caveats::travel(&mut answer, &loaded, &[range]);
    answer.notes(caveats::scattered(&loaded, &metrics, range));
    if metrics.iter().any(|metric| metric.is_clock()) {
        answer.note("Times are hours from that day's local midnight: -0.5 is 23:30 the evening before.");
    }
    let series = metrics.iter().map(|metric| loaded.series(metric, range)).collect();
    let table = Table { loaded: &loaded, metrics: &metrics, series, range, present };
    answer.field(
        "stats",
        table.columns().map(|(metric, series)| (metric.name, stats(metric, series))).collect::<Value>(),
    );

    let fits = |reply: &Value| tokens(reply) <= call.reply_tokens;
    let coarser = [Grouping::Day, Grouping::Week, Grouping::Month];
    for by in asked.as_ref().map_or(&coarser[..], std::slice::from_ref) {
        let mut answer = answer.clone();
        if asked.is_none() && *by != Grouping::Day {
            answer.note(format!("Rows are by {}, since a row a day would not fit in one reply.", by.name()));
        }
        let reply = table.reply(answer, *by, usize::MAX);
        if fits(&reply) || *by == Grouping::Weekday {
            return Ok(Reply::Json(reply));
        }
    }
    let by = asked.unwrap_or(Grouping::Year);
    let counts: Vec<usize> = (1..=by.groups(range).len()).collect();
    let fitting = counts.partition_point(|rows| fits(&table.reply(answer.clone(), by, *rows)));
    Ok(Reply::Json(table.reply(answer, by, fitting.max(1))))
}

fn stats(metric: &Metric, series: &Series) -> Value {
    let values = series.values(Days::ALL);
    let spread = Spread::of(&values);
    let of = |pick: fn(Spread) -> Option<f64>| rounded(metric, spread.and_then(pick));
    json!({
        "unit": metric.unit, "count": values.len(), "mean": of(|spread| Some(spread.mean)), "sd": of(|spread| spread.sd),
        "min": of(|spread| Some(spread.min)), "max": of(|spread| Some(spread.max)),
    })
}

struct Table<'a> {
    loaded: &'a Loaded,
    metrics: &'a [&'static Metric],
    series: Vec<Series>,
    range: Days,
    /// The days of `range` that have data.
    present: usize,
}

impl Table<'_> {
    fn columns(&self) -> impl Iterator<Item = (&'static Metric, &Series)> {
        self.metrics.iter().copied().zip(&self.series)
    }

    fn reply(&self, mut answer: Answer, by: Grouping, most_rows: usize) -> Value {
        answer.arg("by", by.name());
        let mut groups = by.groups(self.range);
        let left_out = groups.split_off(most_rows.min(groups.len()));
        answer.field("truncated", !left_out.is_empty());
        if let Some(next) = left_out.first().and_then(|group| group.days.first()) {
            answer.field("next_start_date", next.to_string());
            answer.note(format!(
                "The rows stop early, as the reply is full; `stats` covers the whole range. For the rest, call again with \
                 start_date={next} and end_date={}.",
                self.range.last
            ));
        }
        answer.field(
            "columns",
            [by.name()].into_iter().chain(self.metrics.iter().map(|metric| metric.name)).collect::<Value>(),
        );
        answer.field("rows", groups.iter().map(|group| self.row(by, group)).collect::<Value>());
        if by != Grouping::Day {
            let counts = |group: &Group| self.series.iter().map(|series| group.mean(series).1).collect::<Value>();
            answer.field("counts", groups.iter().map(counts).collect::<Value>());
            let cut = match by.cuts(self.range) {
                [true, true] => " The range covers only part of the first and the last.",
                [true, false] => " The range covers only part of the first.",
                [false, true] => " The range covers only part of the last.",
                [false, false] => "",
            };
            let period = if by == Grouping::Week { "week from Monday" } else { by.name() };
            answer.note(format!("Each row is the daily mean in a {period}, and `counts` has the days behind it.{cut}"));
        }
        answer.json(&self.summary())
    }

    fn row(&self, by: Grouping, group: &Group) -> Value {
        let cell = |(metric, series): (&Metric, &Series)| match by {
            Grouping::Day => rounded(metric, self.loaded.reading(metric, group.days[0]).map(|reading| reading.value)),
            _ => rounded(metric, group.mean(series).0),
        };
        [group.label.as_str().into()].into_iter().chain(self.columns().map(cell)).collect::<Vec<Value>>().into()
    }

    fn summary(&self) -> String {
        let present = self.present;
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
