//! One factor against some metrics, judged together. The charts draw the same study that the tools
//! tell.

mod bedtime;
mod notes;

use std::collections::BTreeSet;

use jiff::civil::Date;
use oura_analysis::metric::{BEDTIME, SLEEP_24H};
use oura_analysis::{
    Adjusted, EffectQuestion, Finding, Metric, Predictor, Regressor, Series, Timing,
};
use oura_core::phrases::{dates, listed};
use oura_core::{Days, shift};
use oura_source::compute::{Job, Stopped};

use crate::ToolError;
use crate::call::Call;
use crate::insights::adjusting::Adjust;
use crate::insights::answer::Answer;
use crate::insights::caveats::Nights;
use crate::insights::effects::Effects;
use crate::insights::factors::{self, Paired};
use crate::insights::habits::{Asked, Habits};
use crate::insights::load::{Loaded, Plan};
use crate::insights::{arguments, findings};
use crate::reply::{self, Body};
use crate::request::ArgumentError;
use crate::text::wording::sentences;
use bedtime::SameBedtime;
use notes::{
    explain_tags, name_factor, note_a_median_at_the_top, note_circumstances, note_partial_tagging,
};

/// By default, listed dates are set against this many days on either side.
const DAYS_AROUND: i64 = 60;

/// The call's `factor`, or its `days`.
pub fn asked(call: &Call) -> Result<Asked, ArgumentError> {
    match (call.args.text("factor"), call.args.list("days")) {
        (Some(name), None) => Ok(Asked::parse(name)),
        (None, Some(days)) => Ok(Asked::Known(Predictor::Days(arguments::days(
            "days",
            &days,
            &call.clock,
        )?))),
        (given, _) => Err(ArgumentError(format!(
            "Give {} `factor` (a tag such as alcohol, workout, running, nap, travel or a metric), `days` (dates) or \
             `since` (the date on which something began).",
            if given.is_some() {
                "only one of"
            } else {
                "one of"
            }
        ))),
    }
}

/// A factor and its outcomes, before anything is read.
pub struct StudyQuestion {
    asked: Asked,
    adjust: Adjust,
    metrics: Vec<&'static Metric>,
    range: Days,
    /// What the factor is to be replaced by once it is known, or why it will not do.
    pub(super) refine: fn(Predictor) -> Result<Predictor, ArgumentError>,
    tells_bedtime: bool,
}

impl StudyQuestion {
    pub fn new(
        answer: &mut Answer,
        asked: Asked,
        metrics: Vec<&'static Metric>,
    ) -> Result<Self, ArgumentError> {
        let adjust = Adjust::read(&answer.call.args)?;
        let range = match &asked {
            Asked::Known(Predictor::Days(days)) => range_around(answer, days)?,
            _ => answer.range(365)?,
        };
        Ok(Self {
            adjust,
            ..Self::over(range, asked, metrics)
        })
    }

    /// For an answer that takes no `adjust`, and has settled its range.
    pub fn over(range: Days, asked: Asked, metrics: Vec<&'static Metric>) -> Self {
        Self {
            asked,
            adjust: Adjust::Auto,
            metrics,
            range,
            refine: Ok,
            tells_bedtime: true,
        }
    }

    /// For an answer that has no room for the effect at the same bedtime.
    pub fn without_bedtime(self) -> Self {
        Self {
            tells_bedtime: false,
            ..self
        }
    }

    /// For a factor that is known only once the records are read.
    pub fn about(self, factor: Predictor) -> Self {
        Self {
            asked: Asked::Known(factor),
            ..self
        }
    }

    pub fn range(&self) -> Days {
        self.range
    }

    pub fn reads(&self) -> Plan {
        let Self {
            asked,
            adjust,
            metrics,
            range,
            ..
        } = self;
        let plan = Plan::default()
            .metrics(metrics, *range)
            .circumstances(metrics, *range);
        adjust.add_to(asked.add_to(plan, *range), *range)
    }
}

pub struct Study<'a> {
    pub factor: Regressor,
    pub effects: Effects,
    pub range: Days,
    pub loaded: &'a Loaded,
    pub nights: Nights,
    pub tested: usize,
    covariates: Vec<Regressor>,
    same_bedtime: Option<SameBedtime>,
    /// Whether it was to allow for whatever the wearer has.
    is_auto: bool,
}

impl<'a> Study<'a> {
    pub fn new(
        answer: &mut Answer,
        question: StudyQuestion,
        loaded: &'a Loaded,
        job: &Job,
    ) -> Result<Self, ToolError> {
        let StudyQuestion {
            asked,
            adjust,
            mut metrics,
            range,
            refine,
            tells_bedtime,
        } = question;
        let habits = Habits::new(answer, loaded, range);
        let predictor = refine(habits.find(&asked)?)?;
        loaded.require(predictor.needs())?;
        name_factor(answer, &asked, &predictor, &habits);
        if let Some(itself) = predictor.metric() {
            metrics.retain(|metric| *metric != itself);
            if metrics.is_empty() {
                let message = format!(
                    "`{}` is the factor, so `metrics` must name another.",
                    itself.name
                );
                return Err(ArgumentError(message).into());
            }
        }
        answer.metrics_arg(&metrics);
        loaded.require_any(&metrics)?;
        let outcomes = job.each(&metrics, |metric| (*metric, loaded.series(metric, range)))?;
        let nights = note_circumstances(answer, loaded, &predictor, &metrics, range);

        let factor = habits.measure(predictor);
        let offered = adjust.habits(answer, &habits)?;
        let days = BTreeSet::from_iter(
            outcomes
                .iter()
                .flat_map(|(_, series)| series.points(range))
                .map(|(day, _)| day),
        );
        let covariates = adjust
            .candidates(&offered)
            .choose(&factor, &Vec::from_iter(days));
        let is_auto = matches!(adjust, Adjust::Auto);
        // Bedtime is fitted with the metrics, since it has the same nights and so costs little
        // more.
        let bedtimes = loaded.series(&BEDTIME, range);
        let tries_bedtime = tells_bedtime
            && !matches!(adjust, Adjust::None)
            && SameBedtime::applies(&factor, &covariates);
        let mut questions = questions(&factor, &covariates, &outcomes, range);
        if tries_bedtime {
            questions.push(EffectQuestion::new(
                &factor,
                &covariates,
                &BEDTIME,
                &bedtimes,
                range,
            ));
        }
        job.checkpoint()?;
        let mut found = Adjusted::all(&questions);
        let on_bedtime = found.split_off(metrics.len()).pop();
        let tested = Adjusted::judge_together(&mut found);
        job.checkpoint()?;
        let same_bedtime = on_bedtime
            .and_then(|moved| SameBedtime::new(&moved, &questions[..metrics.len()], &habits));

        let effects = Effects::new(
            factor.predictor.clone(),
            &covariates,
            metrics.into_iter().zip(found).collect(),
        );
        note_a_median_at_the_top(answer, &effects);
        if tested > 0 {
            adjust.note_what_is_unread(answer, &habits);
        }
        if let Some(tagging) = &habits.tagging {
            match &factor.predictor {
                Predictor::Tags(group) => explain_tags(answer, tagging, group, &effects, range),
                _ if tested > 0
                    && covariates
                        .iter()
                        .any(|each| matches!(each.predictor, Predictor::Tags(_))) =>
                {
                    note_partial_tagging(answer, tagging, nights.days);
                }
                _ => {}
            }
        }
        let covariates = covariates.into_iter().cloned().collect();
        Ok(Self {
            factor,
            effects,
            range,
            loaded,
            nights,
            tested,
            covariates,
            same_bedtime,
            is_auto,
        })
    }

    /// `compute` of each metric's question, with what was found for it.
    pub(super) fn break_down<T: Send>(
        &self,
        job: &Job,
        compute: impl Fn(&EffectQuestion, &Adjusted) -> T + Sync,
    ) -> Result<Vec<T>, Stopped> {
        let covariates = Vec::from_iter(&self.covariates);
        job.each(&self.effects.each, |(metric, adjusted)| {
            let outcome = self.loaded.series(metric, self.range);
            compute(
                &EffectQuestion::new(&self.factor, &covariates, metric, &outcome, self.range),
                adjusted,
            )
        })
    }

    pub fn summary(&self) -> String {
        self.with_adjustment(self.effects.figures(self.loaded))
    }

    /// `figures`, and then what was allowed for.
    pub fn with_adjustment(&self, figures: String) -> String {
        let adjustment = match self.effects.adjustment() {
            none if none.is_empty() && self.is_auto && self.tested > 0 => {
                "There was no other habit to allow for.".to_owned()
            }
            adjustment => adjustment,
        };
        let bedtime = self
            .same_bedtime
            .as_ref()
            .and_then(|same| same.in_words(&self.effects));
        let parts = [figures, adjustment, sentences(bedtime)];
        Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(" ")
    }

    pub fn findings(&self) -> Vec<reply::Finding> {
        let describe = |(place, (metric, adjusted)): (usize, &(&Metric, Adjusted))| {
            let mut finding = self.effects.describe(metric, adjusted, self.loaded);
            if let Some(same) = &self.same_bedtime {
                same.add_to(&mut finding, place, metric);
            }
            finding
        };
        self.effects.each.iter().enumerate().map(describe).collect()
    }

    pub fn body(&self) -> Body {
        Body::findings(self.tested, self.findings())
    }

    pub fn figures(&self) -> Paired {
        Paired {
            nights: self.nights,
            adjusted_for: self.effects.adjusted_for(),
            pairing: self.pairing(),
        }
    }

    pub fn pairing(&self) -> &'static str {
        match self.factor.predictor {
            Predictor::Tags(_) => {
                "A tag goes with the night that it falls in or precedes, and the day after that night."
            }
            Predictor::Travel(_) => {
                "Travel goes with each night that was spent away, and the day after that night."
            }
            Predictor::Metric(metric) if *metric == SLEEP_24H => {
                "The factor goes with its own date. It includes naps taken after that night, which may be a result of it."
            }
            Predictor::Luteal(_) => {
                "A phase goes with its own night, and the day after that night."
            }
            Predictor::Metric(metric) | Predictor::Event(metric)
                if metric.timing == Timing::Night =>
            {
                "The factor goes with the same night, and the day that follows it: both have its date."
            }
            _ => "Day D goes with the night after it and the next day, both dated D+1.",
        }
    }

    /// Notes what the factor is, and where it could not fail to show a link.
    pub fn explain_factor(&self, answer: &mut Answer) {
        let factor = &self.factor.predictor;
        answer.notes(factors::definition(factor));
        let linked = self
            .effects
            .each
            .iter()
            .filter(|(metric, _)| self.tested > 0 && factor.is_linked_to(metric));
        let linked = listed(linked.map(|(metric, _)| metric.name), "or");
        if !linked.is_empty() {
            answer.note(format!(
                "{} and {linked} are linked by construction: one is partly made from the other, so only the size of a link tells anything.",
                factors::argument(factor)
            ));
        }
    }

    /// All the notes of the tool's reply, which has the `shown` findings of `tested`.
    pub(super) fn explain(
        &self,
        answer: &mut Answer,
        shown: impl Iterator<Item = Finding>,
        tested: usize,
    ) {
        findings::explain_verdicts(answer, shown, tested);
        self.explain_factor(answer);
        answer.note_clock_notation(&Vec::from_iter(
            self.effects.each.iter().map(|(metric, _)| *metric),
        ));
        if self.tested == 0 {
            return;
        }
        let has_tags = self
            .covariates
            .iter()
            .any(|each| matches!(each.predictor, Predictor::Tags(_)));
        let rest = match self.factor.predictor {
            Predictor::Metric(_) if answer.call.args.text("breakdown") != Some("dose") => {
                " 'With' means the days above the factor's median, and 'without' the rest."
            }
            Predictor::Tags(_) if !has_tags => " Untagged does not mean absent.",
            _ => "",
        };
        let untagged = if has_tags {
            " Untagged does not mean absent, and what was not tagged cannot be allowed for."
        } else {
            ""
        };
        answer.note(format!(
            "Associations, not causes. Estimates allow for weekdays and drift; the means do not.{rest}{untagged}"
        ));
    }
}

fn questions<'a>(
    factor: &'a Regressor,
    covariates: &'a [&'a Regressor],
    outcomes: &'a [(&Metric, Series)],
    range: Days,
) -> Vec<EffectQuestion<'a>> {
    outcomes
        .iter()
        .map(|(metric, outcome)| EffectQuestion::new(factor, covariates, metric, outcome, range))
        .collect()
}

fn range_around(answer: &mut Answer, days: &BTreeSet<Date>) -> Result<Days, ArgumentError> {
    let (call, end) = (answer.call.clone(), answer.last_day()?);
    let (first, last) = (
        days.first().copied().unwrap_or(end),
        days.last().copied().unwrap_or(end),
    );
    let around = Days { first, last }.widened(DAYS_AROUND, DAYS_AROUND);
    answer.tells_end &= around.last > end;
    let (around, args) = (
        Days {
            last: around.last.min(end.max(first)),
            ..around
        },
        &call.args,
    );
    let range = match args.text("start_date").or(args.text("end_date")) {
        Some(_) => answer.range(365)?,
        None => answer.range_between(
            ["start_date", "end_date"],
            Some(around.last),
            around.count(),
        )?,
    };
    let outside: Vec<_> = days
        .iter()
        .copied()
        .filter(|day| !range.contains(shift(*day, 1)))
        .collect();
    if !outside.is_empty() {
        answer.note(format!(
            "Left out, as the night after is not in the range: {}.",
            dates(outside)
        ));
    }
    Ok(range)
}
