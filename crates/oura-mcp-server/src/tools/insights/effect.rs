//! `analyze_effect`: what follows a tag, a workout, a metric or listed dates.

use oura_analysis::metric::{HRV, LOWEST_HR, READINESS_SCORE, SLEEP_24H, SLEEP_LATENCY, SLEEP_SCORE, TOTAL_SLEEP};
use oura_analysis::{Days, Effect, Exposure, Factor, LEAST_NIGHTS, Metric, Tagging, Timing, judge_together, shift};
use oura_api::collection::ENHANCED_TAG;

use super::answer::Answer;
use super::arguments::{self, END_OR_EXPORT, YEAR_BACK};
use super::caveats::{self, Nights};
use super::factors::{self, Paired};
use super::findings;
use super::load::{Loaded, Plan};
use super::question::{Question, ask};
use super::since::SinceQuestion;
use super::summary::Telling;
use crate::call::Call;
use crate::compute::Job;
use crate::reply::{Body, Reply};
use crate::request::{ArgumentError, Kind, Param};
use crate::text::sanitise::quoted;
use crate::text::wording::{self, counted, dates, listed, some_of};
use crate::tools::{Tool, ToolError};

pub static TOOL: Tool = Tool {
    name: "analyze_effect",
    title: "Effect of a tag or habit",
    description: "How the night after a tag, workout, metric or listed dates differs, allowing for weekdays and \
        drift. Give factor, days or since. Associations, not causes.",
    params: &[
        Param::new("factor", Kind::Text, "A tag such as alcohol; workout; late_workout; or a metric"),
        Param::new("days", Kind::List, "Dates on which it happened (not the mornings after), or spans as A..B"),
        Param::new("since", Kind::Text, "The date on which a drug, habit or life change began"),
        Param::new("metrics", Kind::List, "Outcomes, as in get_metrics. Default: the main six"),
        YEAR_BACK,
        END_OR_EXPORT,
    ],
    run: |call| if call.args.text("since").is_some() { ask::<SinceQuestion>(call) } else { ask::<StudyQuestion>(call) },
};

pub static DEFAULT: [&Metric; 6] = [&READINESS_SCORE, &SLEEP_SCORE, &HRV, &LOWEST_HR, &TOTAL_SLEEP, &SLEEP_LATENCY];
/// By default, listed dates are set against this many days on either side.
const DAYS_AROUND: i64 = 60;

/// A factor as it was asked for. Which tags a word means is known only once they are read.
pub struct Asked {
    tag: Option<String>,
    /// If there is also a tag, for when the wearer has none such.
    other: Option<Factor>,
}

impl Asked {
    pub fn metric(metric: &'static Metric) -> Self {
        Self { tag: None, other: Some(Factor::Metric(metric)) }
    }

    pub fn read(call: &Call) -> Result<Self, ArgumentError> {
        let name = match (call.args.text("factor"), call.args.list("days")) {
            (Some(name), None) => name,
            (None, Some(days)) => {
                return Ok(Self { tag: None, other: Some(Factor::Days(arguments::days("days", &days, &call.clock)?)) });
            }
            (given, _) => {
                return Err(ArgumentError(format!(
                    "Give {} `factor` (a tag such as alcohol, workout, late_workout or a metric), `days` (dates) or `since` \
                     (the date on which something began).",
                    if given.is_some() { "only one of" } else { "one of" }
                )));
            }
        };
        let word = name.to_lowercase().replace([' ', '-'], "_");
        let other = match word.as_str() {
            "workout" | "workouts" | "exercise" => Some(Factor::Workout),
            "late_workout" | "late_workouts" => Some(Factor::LateWorkout),
            _ => Metric::named(name).map(Factor::Metric),
        };
        // Oura has a tag named stress, and wearers make one named exercise.
        let may_be_tag = other.is_none() || matches!(word.as_str(), "stress" | "exercise");
        Ok(Self { tag: may_be_tag.then(|| name.strip_prefix("tag:").unwrap_or(name).trim().to_owned()), other })
    }
}

/// A factor and its outcomes, before anything is read.
pub struct StudyQuestion {
    asked: Asked,
    metrics: Vec<&'static Metric>,
    range: Days,
}

impl StudyQuestion {
    pub fn new(answer: &mut Answer, asked: Asked, metrics: Vec<&'static Metric>) -> Result<Self, ArgumentError> {
        Ok(Self { range: range(answer, asked.other.as_ref())?, asked, metrics })
    }

    pub fn range(&self) -> Days {
        self.range
    }
}

/// One factor against some metrics, judged together. The charts draw the same study that the tool tells.
pub struct Study<'a> {
    pub factor: Factor,
    pub exposure: Exposure,
    pub effects: Vec<(&'static Metric, Effect)>,
    pub range: Days,
    pub loaded: &'a Loaded,
    pub nights: Nights,
    pub tested: usize,
}

impl<'a> Study<'a> {
    pub fn new(answer: &mut Answer, question: StudyQuestion, loaded: &'a Loaded, job: &Job) -> Result<Self, ToolError> {
        let StudyQuestion { asked, mut metrics, range } = question;
        let factor = resolve(answer, asked, loaded, range)?;
        if let Factor::Metric(itself) = factor {
            metrics.retain(|metric| *metric != itself);
            if metrics.is_empty() {
                let message = format!("`{}` is the factor, so `metrics` must name another.", itself.name);
                return Err(ArgumentError(message).into());
            }
        }
        answer.metrics_arg(&metrics);
        loaded.require_any(&metrics)?;

        let nights = caveats::coverage(answer, loaded, &metrics, range);
        if let Factor::Metric(factor) = factor {
            caveats::thin(answer, loaded, &[factor], range, nights.nights_present);
        }
        caveats::qualify_if_scattered(answer, loaded, &metrics, range);
        if let Some(sentence) = factors::workout_mix(&factor, loaded, range) {
            answer.qualify(sentence);
        }
        caveats::equipment(answer, loaded, &metrics, range);
        caveats::travel(answer, loaded, &[range]);
        let exposure = factor.exposure(&loaded.records, range);
        let mut effects = job.each(&metrics, |metric| Effect::new(&loaded.series(metric, range), &exposure, range))?;
        let tested = judge_together(effects.iter_mut().map(|effect| &mut effect.finding));
        Ok(Self {
            factor,
            exposure,
            effects: metrics.into_iter().zip(effects).collect(),
            range,
            loaded,
            nights,
            tested,
        })
    }

    pub fn summary(&self) -> String {
        summary(&self.factor, &self.effects, self.loaded)
    }

    pub fn findings(&self) -> Body {
        let describe =
            |(metric, effect): &(&Metric, Effect)| factors::describe(metric, &self.factor, effect, self.loaded);
        Body::findings(self.tested, self.effects.iter().map(describe).collect())
    }

    pub fn pairing(&self) -> &'static str {
        match self.factor {
            Factor::Tags(_) => "A tag goes with the night that it falls in or precedes, and the day after that night.",
            Factor::Metric(metric) if *metric == SLEEP_24H => {
                "The factor goes with its own date. It includes naps taken after that night, which may be a result of it."
            }
            Factor::Metric(metric) if metric.timing == Timing::Night => {
                "The factor goes with the same night, and the day that follows it: both have its date."
            }
            _ => "Day D goes with the night after it and the next day, both dated D+1.",
        }
    }

    /// Notes what the factor is, and where it could not fail to show a link.
    pub fn explain_factor(&self, answer: &mut Answer) {
        let factor = &self.factor;
        answer.notes(matches!(factor, Factor::LateWorkout).then(factors::late_workout_rule));
        let linked = self.effects.iter().filter(|(metric, _)| self.tested > 0 && factor.is_linked_to(metric));
        let linked = listed(linked.map(|(metric, _)| metric.name), "or");
        if !linked.is_empty() {
            answer.note(format!(
                "{} and {linked} are linked by construction, so some link is certain and only its size tells anything.",
                factor.name()
            ));
        }
    }
}

impl Question for StudyQuestion {
    fn read(answer: &mut Answer) -> Result<Self, ArgumentError> {
        let asked = Asked::read(&answer.call)?;
        let metrics = arguments::metrics(&answer.call.args, &DEFAULT)?;
        Self::new(answer, asked, metrics)
    }

    fn plan(&self) -> Plan {
        let Self { asked, metrics, range } = self;
        let plan = Plan::default().metrics(metrics, *range).circumstances(metrics, *range);
        let plan = plan.need(asked.other.iter().flat_map(Factor::needs), range.widened(1, 0));
        if asked.tag.is_some() { plan.tags(Tagging::reads(*range), *range) } else { plan }
    }

    fn answer(self, mut answer: Answer, loaded: &Loaded, job: &Job) -> Result<Reply, ToolError> {
        let study = Study::new(&mut answer, self, loaded, job)?;
        findings::explain_verdicts(&mut answer, study.effects.iter().map(|(_, effect)| effect.finding), study.tested);
        study.explain_factor(&mut answer);
        answer.note_clock_notation(&Vec::from_iter(study.effects.iter().map(|(metric, _)| *metric)));
        if study.tested > 0 {
            let rest = match study.factor {
                Factor::Tags(_) => " Untagged does not mean absent.",
                Factor::Metric(_) => " 'With' means the days above the factor's median, and 'without' the rest.",
                _ => "",
            };
            answer.note(format!(
                "Associations, not causes. Estimates allow for weekdays and drift; the means do not.{rest}"
            ));
        }
        let figures = Paired { nights: study.nights, pairing: study.pairing() };
        Ok(answer.finish(&study.summary(), &figures, study.findings()).into())
    }
}

pub fn summary(factor: &Factor, effects: &[(&'static Metric, Effect)], loaded: &Loaded) -> String {
    let nights = match effects.iter().map(|(_, effect)| effect).max_by_key(|effect| effect.finding.n) {
        Some(most) => format!(" ({} with, {} without)", counted(most.n_with, "night"), most.n_without),
        None => String::new(),
    };
    let opening = format!("{}{nights}", factors::nights_with(factor));
    let moves = Vec::from_iter(effects.iter().map(|(metric, effect)| factors::moved(metric, factor, effect)));
    let has_figures = moves.iter().any(|each| each.recorded.is_some());
    let lacking = if has_figures { String::new() } else { format!("There is no estimate of what happens {opening}. ") };
    lacking + &Telling::of_differences(opening).summary(&moves, loaded)
}

fn range(answer: &mut Answer, factor: Option<&Factor>) -> Result<Days, ArgumentError> {
    let Some(Factor::Days(days)) = factor else { return answer.range(365) };
    let (call, end) = (answer.call.clone(), answer.last_day()?);
    let (first, last) = (days.first().copied().unwrap_or(end), days.last().copied().unwrap_or(end));
    let around = Days { first, last }.widened(DAYS_AROUND, DAYS_AROUND);
    answer.tells_end &= around.last > end;
    let (around, args) = (Days { last: around.last.min(end.max(first)), ..around }, &call.args);
    let range = match args.text("start_date").or(args.text("end_date")) {
        Some(_) => answer.range(365)?,
        None => answer.range_between(["start_date", "end_date"], Some(around.last), around.count())?,
    };
    let outside: Vec<_> = days.iter().copied().filter(|day| !range.contains(shift(*day, 1))).collect();
    if !outside.is_empty() {
        answer.note(format!("Left out, as the night after is not in the range: {}.", dates(outside)));
    }
    Ok(range)
}

/// Settles what the factor is, and puts it in `args`.
fn resolve(
    answer: &mut Answer,
    Asked { tag, other }: Asked,
    loaded: &Loaded,
    range: Days,
) -> Result<Factor, ToolError> {
    let tagging = Tagging::new(&loaded.records, range);
    let factor = match (tag.as_ref().and_then(|name| tagging.find(name)), other) {
        (Some(group), _) => {
            answer.note(format!("Tags matched, with their nights: {}.", factors::members(&group)));
            factors::tagging_span(answer, &tagging, range);
            if group.members.len() > 1 {
                let members = some_of(group.members.iter().map(|(name, _)| wording::tag(name)), 4);
                answer.qualify(format!("This takes {members} as one."));
            }
            if let Some(other) = factors::companions(answer, &tagging, &group) {
                answer.qualify(format!("It often came with {other}."));
            }
            let (untagged, outside) =
                (tagging.active.len() - group.nights.len(), range.count() as usize - tagging.active.len());
            if untagged < LEAST_NIGHTS && outside >= LEAST_NIGHTS {
                answer.qualify(
                    "To set it against the time without any tags, give its dates as `days`, or use compare_periods.",
                );
            }
            Factor::Tags(group)
        }
        (None, Some(other)) => other,
        (None, None) => {
            loaded.require(Tagging::NEEDS)?;
            return Err(unknown_tag(&answer.call, &tag.unwrap_or_default(), &tagging, range).into());
        }
    };
    loaded.require(factor.needs())?;
    match &factor {
        Factor::Days(days) => answer.arg("days", arguments::as_spans(days)),
        Factor::Tags(_) => answer.arg("factor", answer.call.clone().args.text("factor")),
        _ => answer.arg("factor", factor.name()),
    }
    Ok(factor)
}

fn unknown_tag(call: &Call, name: &str, tagging: &Tagging, range: Days) -> ArgumentError {
    let known = call.source.extent(&ENHANCED_TAG);
    let known = known.map(|days| format!(", as far as the export shows (its tags span {days})")).unwrap_or_default();
    let near = arguments::nearest_metric(name).map(|metric| format!(" such as `{}`", metric.name)).unwrap_or_default();
    let message = |most: usize| {
        let tags = match factors::tags_with_nights(tagging.names(), most) {
            none if none.is_empty() => "The wearer has no tags in that range".to_owned(),
            tags => format!("The wearer's tags, with their nights: {tags}"),
        };
        format!(
            "No tag matches {} in {range}{known}. {tags}. Try an earlier start_date, or workout, late_workout, a metric{near}, or \
             `days`.",
            quoted(name)
        )
    };
    ArgumentError((2..=20).rev().map(message).find(|text| text.chars().count() < 490).unwrap_or_else(|| message(1)))
}
