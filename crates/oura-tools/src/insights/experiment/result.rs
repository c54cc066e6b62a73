//! `analyze_experiment`: progress while an experiment runs, and its verdict at the end.

use jiff::civil::Date;
use oura_analysis::{CodeError, Effect, Experiment, Status, Trial, Verdict};
use oura_core::phrases::{counted, dates};
use oura_core::sanitise::quoted;
use oura_core::{Days, days_between, shift};
use oura_source::compute::Job;
use oura_source::journal::without_prefix;
use serde::Serialize;

use super::{Outline, PAIRING, Schedule, ScheduleFields, calendar, on_or_off, result_date};
use crate::insights::answer::Answer;
use crate::insights::load::{Loaded, Plan};
use crate::insights::question::{Question, ask};
use crate::insights::{caveats, factors, findings};
use crate::reply::{Block, Body, Insight, Reply};
use crate::request::{ArgumentError, Kind, Param};
use crate::text::journal::JournalAdvice;
use crate::text::wording::{against, amount, change, day, interval, noun, sentences};
use crate::{Tool, ToolError};

pub static TOOL: Tool = Tool {
    name: "analyze_experiment",
    title: "Result of an experiment",
    description: "An Oura experiment's progress and today's assignment, or at its end the verdict. Do not peek with other tools.",
    params: &[Param::new("code", Kind::Text, "From plan_experiment").required()],
    run: ask::<Following>,
};

/// How much of the schedule a reply repeats.
const COMING_DAYS: i64 = 14;

struct Following {
    experiment: Experiment,
    today: Date,
    /// The last day that the source can know of.
    known_to: Date,
}

#[derive(Serialize)]
struct Figures {
    status: &'static str,
    #[serde(flatten)]
    outline: Outline,
    progress: Progress,
    /// This evening's assignment. Nothing, if it has none.
    today: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    schedule: Option<ScheduleFields>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped_on: Option<Date>,
    pairing: &'static str,
}

/// Of the nights that count.
#[derive(Serialize)]
struct Progress {
    nights_planned: usize,
    nights_recorded: usize,
    nights_on: usize,
    nights_off: usize,
    nights_missed: usize,
}

impl Question for Following {
    fn read(answer: &mut Answer) -> Result<Self, ArgumentError> {
        let call = answer.call.clone();
        let code = call.args.text("code").unwrap_or_default();
        let mut lack = None;
        let of_journal = |name: &str| {
            let column = call.journal.require(without_prefix(name)?);
            Some(column.map_err(|error| lack = Some(error)).ok()?.metric)
        };
        let experiment = Experiment::parse_with(code, of_journal)
            .map_err(|error| lack.unwrap_or_else(|| unreadable(code, error)))?;
        answer.arg("code", experiment.code.as_str());
        answer.uses_zone = true;
        Ok(Self {
            today: call.clock.today(),
            known_to: call.known_to(experiment.metric),
            experiment,
        })
    }

    fn plan(&self) -> Plan {
        let Self {
            experiment,
            known_to,
            ..
        } = self;
        if *known_to < experiment.mornings.first {
            return Plan::default();
        }
        let metrics = [experiment.metric];
        Plan::default()
            .metrics(&metrics, Trial::reads(experiment))
            .circumstances(&metrics, experiment.mornings)
    }

    fn answer(self, mut answer: Answer, loaded: &Loaded, _: &Job) -> Result<Reply, ToolError> {
        let Self {
            experiment,
            today,
            known_to,
        } = &self;
        let metric = experiment.metric;
        loaded.require(metric.needs())?;
        let trial = Trial::new(
            experiment,
            &loaded.series(metric, Trial::reads(experiment)),
            *today,
            *known_to,
        );
        if trial.status != Status::NotStarted {
            answer.days = Some(Days {
                last: experiment.mornings.last.min(*today),
                ..experiment.mornings
            });
        }
        let coming = self.coming();
        let schedule = Schedule::of(experiment, coming);
        let is_open = trial.effect.is_none();
        let figures = Figures {
            status: trial.status.name(),
            outline: Outline::of(experiment),
            progress: Progress {
                nights_planned: self.nights_planned(),
                nights_recorded: trial.recorded_on + trial.recorded_off,
                nights_on: trial.recorded_on,
                nights_off: trial.recorded_off,
                nights_missed: trial.missed.len(),
            },
            today: self.assignment_of(*today).filter(|_| is_open),
            schedule: is_open.then(|| schedule.fields()),
            stopped_on: trial
                .early
                .filter(|_| trial.status == Status::StoppedEarly)
                .map(|(morning, _)| morning),
            pairing: PAIRING,
        };
        let mut blocks = vec![Block::lines([("status", trial.status.name().to_owned())])];
        let (said, body) = match &trial.effect {
            Some(effect) => {
                self.explain_result(&mut answer, effect, loaded);
                let finding = factors::with_sides(
                    findings::of_metric(metric, &effect.finding, loaded),
                    metric,
                    effect,
                    false,
                );
                (
                    self.result(&trial, effect, loaded),
                    Body::findings(effect.finding.estimate.iter().count(), vec![finding]),
                )
            }
            None => {
                if coming.last < experiment.evenings().last {
                    answer.note(format!(
                        "The schedule is shown up to {}, and goes on after that.",
                        coming.last
                    ));
                }
                blocks.push(schedule.for_people());
                (self.progress(&trial), schedule.as_body())
            }
        };
        let summary = sentences(said.into_iter().chain(self.missed(&trial)));
        let calendar = Some(calendar::of(experiment, None));
        Ok(Insight {
            calendar,
            ..answer.finish(&summary, &figures, body).showing(blocks)
        }
        .into())
    }
}

impl Following {
    fn nights_planned(&self) -> usize {
        self.experiment
            .assignments()
            .filter(|night| night.is_counted)
            .count()
    }

    /// The next two weeks of evenings, and any more that have the same assignment as their last.
    fn coming(&self) -> Days {
        let mut last = shift(
            self.experiment.evenings().first.max(self.today),
            COMING_DAYS - 1,
        );
        while self.assignment_of(last).is_some()
            && self.assignment_of(shift(last, 1)) == self.assignment_of(last)
        {
            last = shift(last, 1);
        }
        Days {
            first: self.today,
            last,
        }
    }

    fn assignment_of(&self, evening: Date) -> Option<&'static str> {
        Some(on_or_off(
            self.experiment.assignment(shift(evening, 1))?.is_on,
        ))
    }

    /// It says nothing of the readings.
    fn progress(&self, trial: &Trial) -> Vec<String> {
        let Self {
            experiment,
            today,
            known_to,
        } = self;
        let (label, evenings) = (experiment.metric.label, experiment.evenings());
        let verdict_date = format!("the verdict comes on {}", day(result_date(experiment)));
        if trial.status == Status::NotStarted {
            let when = match days_between(*today, evenings.first) {
                0 => "this evening".to_owned(),
                days => format!(
                    "in {}, on the evening of {}",
                    counted(days as usize, "day"),
                    day(evenings.first)
                ),
            };
            let first = self.assignment_of(evenings.first).unwrap_or_default();
            return vec![
                format!(
                    "the experiment on {label} has not begun. It starts {when}, which is {first}"
                ),
                verdict_date,
            ];
        }
        let recorded = format!(
            "{} of its {} recorded",
            trial.recorded_on + trial.recorded_off,
            counted(self.nights_planned(), noun(experiment.metric))
        );
        let mut said = match self.assignment_of(*today) {
            Some(assignment) => vec![
                format!(
                    "the experiment on {label} is running, with {recorded}. This evening is {assignment}"
                ),
                format!(
                    "{verdict_date}. Until then its readings are not shown, since looking early makes false findings likelier"
                ),
            ],
            None => vec![format!(
                "the evenings of the experiment on {label} are over, with {recorded}. The verdict waits for its last readings"
            )],
        };
        if known_to < today {
            said.push("import a newer export to bring it up to date".to_owned());
        } else if !evenings.contains(*today) {
            said.push("sync the ring, or ask again tomorrow".to_owned());
        }
        said
    }

    fn result(&self, trial: &Trial, effect: &Effect, loaded: &Loaded) -> Vec<String> {
        let metric = self.experiment.metric;
        let mut said = vec![match trial.early {
            Some((morning, _)) if trial.status == Status::StoppedEarly => {
                format!(
                    "the experiment can stop early, as the evidence up to {morning} is overwhelming"
                )
            }
            _ => "the experiment has finished".to_owned(),
        }];
        if let Some(means) = effect.mean_with.zip(effect.mean_without) {
            let (on, off) = (counted(effect.n_with, "evening"), effect.n_without);
            said.push(format!(
                "{} averaged {} after the {on} on and the {off} off",
                metric.label,
                against(metric, means.into())
            ));
        }
        said.push(match effect.finding.estimate {
            Ok(estimate) => {
                let size = format!("{} with the habit, once weekdays and drift are allowed for ({})", change(metric, estimate.value), interval(metric, &estimate));
                match effect.finding.verdict() {
                    Verdict::WithinNoise => format!(
                        "it was {size}, which chance could explain. It does not show that the habit does nothing: a change \
                         under {} is easily missed",
                        amount(metric, estimate.detectable())
                    ),
                    _ => format!("it was {size}. Chance is unlikely to explain it, and since the order was random, the habit is the likely cause"),
                }
            }
            Err(_) if loaded.found_none_of(metric) => format!("there is no verdict, as {}", findings::none_recorded(metric)),
            Err(oura_analysis::Shortfall::Few { .. }) => format!(
                "there is no verdict, as too few {}s were recorded: it takes four on and four off, and more without any history. \
                 Plan a new experiment",
                noun(metric)
            ),
            Err(_) => format!("there is no verdict: {}", findings::reason(metric, &effect.finding, loaded).unwrap_or_default()),
        });
        match trial.early {
            Some(_) if trial.status == Status::StoppedEarly => {
                said.push("a result that comes early tends to overstate the size".to_owned())
            }
            Some((morning, early)) => said.push(format!(
                "up to {morning} it was {}, enough to stop early. If the wearer stopped then, that result stands",
                findings::in_words(metric, &early.finding, loaded)
            )),
            None => {}
        }
        said
    }

    fn missed(&self, trial: &Trial) -> Option<String> {
        let (count, noun) = (trial.missed.len(), noun(self.experiment.metric));
        let (has, is) = if count == 1 {
            ("has", "is")
        } else {
            ("have", "are")
        };
        let advice = if trial.effect.is_none() {
            "; keep to the schedule as it stands"
        } else {
            ""
        };
        (count > 0).then(|| {
            format!(
                "{} {has} no reading and {is} left out ({}){advice}",
                counted(count, noun),
                dates(trial.missed.clone())
            )
        })
    }

    fn explain_result(&self, answer: &mut Answer, effect: &Effect, loaded: &Loaded) {
        let (metrics, mornings) = ([self.experiment.metric], self.experiment.mornings);
        caveats::failures(answer, loaded);
        caveats::equipment(answer, loaded, &metrics, mornings);
        caveats::travel(answer, loaded, &[mornings]);
        answer.note_clock_notation(&metrics);
        if effect.finding.estimate.is_ok() {
            answer
                .note("Days count as they were assigned, so days on which the plan was not kept shrink the estimate.");
            answer.note(
                "It was not blind, so expecting an effect is part of it. Only the planned metric gets a verdict.",
            );
        }
    }
}

fn unreadable(code: &str, error: CodeError) -> ArgumentError {
    let cure = "Copy it whole from the plan or from its calendar entries. If it is lost, plan_experiment makes a new one.";
    ArgumentError(match error {
        CodeError::Mistyped => format!(
            "The code {} has a typo: it fails its own check. {cure}",
            quoted(code)
        ),
        CodeError::Unknown => {
            format!(
                "The code {} is mistyped, or comes from a later version of oura-mcp-server. {cure}",
                quoted(code)
            )
        }
        _ => format!(
            "{} is not an experiment's code, which has five parts, as in x1-20260302-hrv_ms-2x7w0-0a1b. {cure}",
            quoted(code)
        ),
    })
}
