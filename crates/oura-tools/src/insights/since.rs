//! `analyze_effect` with `since`: what followed the date on which something began.

use jiff::civil::Date;
use oura_analysis::{Metric, Since, judge_together};
use oura_core::phrases::counted;
use oura_core::{Days, EARLIEST_DAY, shift};
use oura_source::compute::{Job, Stopped};
use serde::Serialize;
use serde_json::Value;

use super::adjusting::Adjust;
use super::answer::Answer;
use super::caveats::{self, Nights};
use super::comparison::in_different_seasons;
use super::findings::{self, rounded};
use super::load::{Loaded, Plan};
use super::question::Question;
use super::summary::{Move, Telling};
use super::{arguments, effect};
use crate::ToolError;
use crate::reply::{self, Block, Body, DateRange, InTerminal, Reply, number};
use crate::request::{ArgumentError, parse_day};
use crate::text::wording::{against, are_opposed, cell, change, level};

/// A small reply has room for about so many weekly means, of all metrics together.
const MOST_MEANS: i64 = 72;
const PAIRING: &str =
    "The night that ended on that date is the last one before, and the next is the first since.";

pub struct SinceQuestion {
    pub metrics: Vec<&'static Metric>,
    pub date: Date,
    pub range: Days,
    before: Days,
}

impl SinceQuestion {
    pub fn new(answer: &mut Answer, metrics: Vec<&'static Metric>) -> Result<Self, ArgumentError> {
        let call = answer.call.clone();
        let last = answer.last_day()?;
        let date = parse_day(&call.args, "since", &call.clock)?.map_or(last, |(day, _)| day);
        if !(EARLIEST_DAY..=last).contains(&date) {
            let end = if answer.tells_end {
                "the export's last day"
            } else {
                "the end of the range"
            };
            return Err(ArgumentError(format!(
                "`since` is {date}, but must be from {EARLIEST_DAY} to {end} ({last})."
            )));
        }
        answer.arg("since", date.to_string());
        answer.metrics_arg(&metrics);
        let before = Since::days_before(date);
        let range = answer.range(Days { last, ..before }.count())?;
        if range.first > date {
            return Err(ArgumentError(format!(
                "`start_date` ({}) is after `since` ({date}), which leaves no days before it. Leave `start_date` out.",
                range.first
            )));
        }
        Ok(Self {
            metrics,
            date,
            range,
            before: before.overlap(range),
        })
    }

    fn after(&self) -> Days {
        Days {
            first: shift(self.date, 1),
            last: self.range.last,
        }
    }

    pub fn add_to(&self, plan: Plan) -> Plan {
        plan.metrics(&self.metrics, Since::reads(self.before, self.range.last))
            .circumstances(&self.metrics, self.range)
    }
}

/// Both tests of every metric, judged together. The timeline draws the same ones that the tool
/// tells.
pub struct SinceStudy {
    pub each: Vec<(&'static Metric, Since)>,
    pub date: Date,
    pub before: Days,
    pub after: Days,
    tested: usize,
}

impl SinceStudy {
    pub fn new(
        answer: &mut Answer,
        question: &SinceQuestion,
        loaded: &Loaded,
        job: &Job,
    ) -> Result<Self, Stopped> {
        let (
            SinceQuestion {
                metrics,
                date,
                range,
                before,
            },
            after,
        ) = (question, question.after());
        let test = |metric: &&Metric| {
            Since::new(
                &loaded.series(metric, Since::reads(*before, range.last)),
                *before,
                range.last,
            )
        };
        let mut all = job.each(metrics, test)?;
        let tested = judge_together(all.iter_mut().flat_map(Since::findings));

        answer.qualify("Anything else that began then would look the same.");
        let has_changed = all.iter().any(|since| since.verdict().is_clear());
        caveats::equipment_between(answer, loaded, metrics, before.hull(after), has_changed);
        if has_changed && in_different_seasons(*before, Days::ending(after.last, 28)) {
            answer.note("The time before and the latest weeks fall in different seasons, which may play a part.");
        }
        caveats::travel(answer, loaded, &[before.hull(after)]);
        Ok(Self {
            each: metrics.iter().copied().zip(all).collect(),
            date: *date,
            before: *before,
            after,
            tested,
        })
    }

    pub fn summary(&self, loaded: &Loaded) -> String {
        let most = self
            .each
            .iter()
            .map(|(_, since)| (since.n_since, since.n_before))
            .max()
            .unwrap_or_default();
        let opening = format!(
            "since {} ({}, against {} before)",
            self.date,
            counted(most.0, "night"),
            most.1
        );
        let moves = Vec::from_iter(
            self.each
                .iter()
                .map(|(metric, since)| self.moved(metric, since)),
        );
        Telling::of_differences(opening).summary(&moves, loaded)
    }

    fn moved(&self, metric: &'static Metric, since: &Since) -> Move {
        let (finding, means) = (since.stronger(), since.mean_since.zip(since.mean_before));
        let latest = since
            .mean_latest
            .filter(|_| since.latest_days.first > self.after.first);
        let recorded = means.map(|(mean, before)| match latest {
            Some(latest) => {
                let [mean, latest, before] = [mean, latest, before].map(|mean| level(metric, mean));
                format!("{mean} ({latest} in the last four weeks) against {before}")
            }
            None => against(metric, [mean, before]),
        });
        let estimate = finding.estimate.ok().map(|estimate| estimate.value);
        let is_opposed = |((mean, other), estimate)| are_opposed(metric, mean - other, estimate);
        let is_contrary = finding == since.step && means.zip(estimate).is_some_and(is_opposed);
        let size = estimate.map(|estimate| {
            let opening = if is_contrary { "but " } else { "" };
            match finding == since.step {
                true => format!(
                    "{opening}an estimated {} from that date on",
                    change(metric, estimate)
                ),
                false => format!("lately {} than before", change(metric, estimate)),
            }
        });
        let gap = means.map_or(0.0, |(mean, before)| mean - before);
        Move {
            metric,
            finding,
            recorded,
            gap,
            size,
            is_contrary,
            scale: 1.0,
            per: String::new(),
        }
    }

    /// The days since, in weeks, or in stretches of several weeks where there would be too many.
    fn weeks(&self) -> Vec<Days> {
        let most = (MOST_MEANS / self.each.len() as i64).max(4);
        let length = 7 * ((self.after.count() - 1).max(0) / (7 * most) + 1);
        let firsts = self.after.iter().step_by(length as usize);
        firsts
            .map(|first| Days {
                first,
                last: shift(first, length - 1),
            })
            .collect()
    }
}

#[derive(Serialize)]
struct Figures {
    #[serde(flatten)]
    nights: Nights,
    before: DateRange,
    /// What each of a finding's `weeks` is the mean of.
    weeks_start_date: Date,
    week_length_days: i64,
    pairing: &'static str,
}

#[derive(Serialize)]
struct Details {
    mean_before: Value,
    mean_since: Value,
    latest: reply::Estimate,
    weeks: Vec<Option<Value>>,
}

impl Question for SinceQuestion {
    fn read(answer: &mut Answer) -> Result<Self, ArgumentError> {
        if answer.call.args.text("factor").is_some() || answer.call.args.list("days").is_some() {
            return Err(ArgumentError(
                "Give only one of `factor`, `days` and `since`.".to_owned(),
            ));
        }
        let args = &answer.call.args;
        if args.text("breakdown").is_some() || matches!(Adjust::read(args)?, Adjust::Listed(_)) {
            return Err(ArgumentError(
                "`since` sets the time after a date against the time before, and so takes neither `breakdown` nor habits \
                 to `adjust` for. Leave them out, or give a `factor` in its place."
                    .to_owned(),
            ));
        }
        let metrics = arguments::metrics(&answer.call, &effect::DEFAULT)?;
        Self::new(answer, metrics)
    }

    fn plan(&self) -> Plan {
        self.add_to(Plan::default())
    }

    fn answer(self, mut answer: Answer, loaded: &Loaded, job: &Job) -> Result<Reply, ToolError> {
        loaded.require_any(&self.metrics)?;
        let used = self.before.hull(self.after());
        let nights = caveats::coverage(&mut answer, loaded, &self.metrics, used);
        caveats::qualify_if_scattered(&mut answer, loaded, &self.metrics, used);
        answer.note_clock_notation(&self.metrics);
        let study = SinceStudy::new(&mut answer, &self, loaded, job)?;
        findings::explain_verdicts(
            &mut answer,
            study.each.iter().map(|(_, since)| since.stronger()),
            study.tested,
        );
        if study.tested > 0 {
            answer.note(
                "The estimate is the step at that date, and `latest` the last four weeks less the time before. Either \
                 can give the verdict.",
            );
        }
        if !study
            .each
            .iter()
            .any(|(_, since)| since.verdict().is_clear())
        {
            answer.note(
                "A habit that can be switched on and off, unlike a medicine, is better tested with plan_experiment.",
            );
        }
        let weeks = study.weeks();
        let week_length_days = weeks.first().map_or(7, |week| week.count());
        if week_length_days > 7 {
            answer.note(format!(
                "To save room, each of `weeks` is a mean of {week_length_days} days. Fewer metrics get shorter ones."
            ));
        }
        let figures = Figures {
            nights,
            before: study.before.into(),
            weeks_start_date: study.after.first,
            week_length_days,
            pairing: PAIRING,
        };
        let means = |metric: &Metric| {
            let series = loaded.series(metric, study.after);
            Vec::from_iter(weeks.iter().map(|week| series.mean(*week)))
        };
        let means = Vec::from_iter(study.each.iter().map(|(metric, _)| means(metric)));
        let described = study
            .each
            .iter()
            .zip(&means)
            .map(|((metric, since), means)| describe(metric, since, means, loaded));
        let body = Body::findings(study.tested, described.collect());
        let week_row = |(place, week): (usize, &Days)| {
            let cells =
                study.each.iter().zip(&means).map(|((metric, _), means)| {
                    (metric.label.to_owned(), cell(metric, means[place]))
                });
            [("from".to_owned(), week.first.to_string().into())]
                .into_iter()
                .chain(cells)
                .collect()
        };
        let blocks = vec![Block::Table(
            weeks.iter().enumerate().map(week_row).collect(),
        )];
        Ok(answer
            .finish(&study.summary(loaded), &figures, body)
            .showing(blocks)
            .into())
    }
}

fn describe(
    metric: &Metric,
    since: &Since,
    weeks: &[Option<f64>],
    loaded: &Loaded,
) -> reply::Finding {
    let details = Details {
        mean_before: rounded(metric, since.mean_before),
        mean_since: rounded(metric, since.mean_since),
        latest: findings::secondary(metric, &since.latest),
        weeks: weeks
            .iter()
            .map(|mean| mean.map(|mean| number(mean, metric.places)))
            .collect(),
    };
    let mut shown = InTerminal::cells([
        ("mean_before", cell(metric, since.mean_before)),
        ("mean_since", cell(metric, since.mean_since)),
    ]);
    shown
        .remarks
        .extend(findings::secondary_remark(metric, &since.latest).map(|remark| ("latest", remark)));
    let mut finding = findings::of_metric(metric, &since.step, loaded).with(&details, shown);
    finding.verdict = since.verdict().name();
    finding.borderline = since.stronger().is_borderline();
    if since.verdict().is_clear() {
        finding.detectable = None;
    }
    finding
}
