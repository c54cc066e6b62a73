//! `find_drivers`: which tags and habits go with one metric.

use oura_analysis::{
    Days, Driver, Factor, Finding, LEAST_NIGHTS, Metric, Shortfall, TagGroup, Tagging, Verdict, Wanted, habits,
};

use super::answer::Answer;
use super::arguments::{self, YEAR_BACK};
use super::factors::{self, Paired};
use super::load::{Loaded, Plan};
use super::question::{Question, ask};
use super::{caveats, findings};
use crate::compute::Job;
use crate::reply::{self, Body, Reply};
use crate::request::{ArgumentError, Kind, Param};
use crate::text::wording::{change, counted, sentence, some_of, tag, tag_name};
use crate::tools::{END_DATE, Tool, ToolError};

/// More would not fit a small reply. The rest are named in a note.
const MOST_SHOWN: usize = 8;
const PAIRING: &str = "Tags and daytime habits go with the night after; bedtime and sleep with their own night.";

pub static TOOL: Tool = Tool {
    name: "find_drivers",
    title: "What goes with a metric",
    description: "Screens every tag and habit against one metric, strongest evidence first, with false discoveries \
        controlled. For \"what goes with my best nights?\"",
    params: &[Param::new("metric", Kind::Text, "As in get_metrics").required(), YEAR_BACK, END_DATE],
    run: ask::<Screen>,
};

struct Screen {
    metric: &'static Metric,
    range: Days,
}

impl Question for Screen {
    fn read(answer: &mut Answer) -> Result<Self, ArgumentError> {
        let metric = arguments::metric(answer.call.args.text("metric").unwrap_or_default())?;
        answer.arg("metric", metric.name);
        Ok(Self { metric, range: answer.range(365)? })
    }

    fn plan(&self) -> Plan {
        let Self { metric, range } = *self;
        let (habits, _) = habits(metric);
        let plan = Plan::default().metrics(&[metric], range).circumstances(&[metric], range);
        plan.need(habits.iter().flat_map(Factor::needs), range.widened(1, 0)).tags(Tagging::reads(range), range)
    }

    fn answer(self, mut answer: Answer, loaded: &Loaded, job: &Job) -> Result<Reply, ToolError> {
        let Self { metric, range } = self;
        let (mut habits, ingredients) = habits(metric);
        loaded.require(metric.needs())?;

        let nights = caveats::coverage(&mut answer, loaded, &[metric], range);
        caveats::equipment(&mut answer, loaded, &[metric], range);
        caveats::travel(&mut answer, loaded, &[range]);
        let unread: Vec<Factor> = habits.extract_if(.., |habit| loaded.require(habit.needs()).is_err()).collect();
        let unread =
            loaded.require(Tagging::NEEDS).err().map(|_| "tags").into_iter().chain(unread.iter().map(Factor::name));
        if let Some(names) = Some(some_of(unread, 4)).filter(|names| !names.is_empty()) {
            answer.qualify(format!("Not tested, as their data could not be read: {names}."));
        }
        let amounts =
            habits.iter().filter_map(|habit| if let Factor::Metric(metric) = habit { Some(*metric) } else { None });
        caveats::thin(&mut answer, loaded, &amounts.collect::<Vec<_>>(), range, nights.nights_present);
        let tagging = loaded.require(Tagging::NEEDS).is_ok().then(|| Tagging::new(&loaded.records, range));
        let (common, rare): (Vec<TagGroup>, _) =
            tagging.iter().flat_map(Tagging::groups).partition(|group| group.nights.len() >= LEAST_NIGHTS);
        let tags = common.into_iter().map(Factor::Tags);
        let (outcome, factors) = (loaded.series(metric, range), Vec::from_iter(tags.chain(habits)));
        let mut drivers = job.each(&factors, |factor| Driver::new(&outcome, factor, &loaded.records, range))?;
        Driver::rank(&mut drivers);
        let (tested, untested) = drivers.split_at(drivers.partition_point(|each| each.effect.finding.estimate.is_ok()));
        let (shown, rest) = match tested {
            [] => (&untested[..untested.len().min(MOST_SHOWN)], &[][..]),
            _ => tested.split_at(tested.len().min(MOST_SHOWN)),
        };

        findings::explain_verdicts(&mut answer, shown.iter().map(|driver| driver.effect.finding), tested.len());
        for verdict in [Verdict::Up, Verdict::Down, Verdict::WithinNoise] {
            let names =
                rest.iter().filter(|driver| driver.effect.finding.verdict() == verdict).map(|each| name(&each.factor));
            answer.notes(list_note(&format!("Also tested, with the verdict {}", verdict.name()), names));
        }
        if let Some(tagging) = &tagging {
            about_tags(&mut answer, tagging, shown);
            factors::tagging_span(&mut answer, tagging, range);
        }
        if !tested.is_empty() {
            let names =
                untested.iter().map(|driver| name(&driver.factor)).chain(rare.iter().map(|group| tag(&group.name)));
            answer.notes(list_note("Too few nights to test, or tied to a weekday", names));
            answer.note("Associations, not causes, each tested alone. For an amount, with means above its median.");
        }
        let left_out = format!("Left out, as linked to {} by construction (analyze_effect can size them)", metric.name);
        answer.notes(list_note(&left_out, ingredients.iter().map(name)));
        let body = Body::findings(tested.len(), shown.iter().map(|driver| describe(metric, driver, loaded)).collect());
        let figures = Paired { nights, pairing: PAIRING };
        Ok(answer.finish(&summary(metric, &drivers, tested.len(), loaded), &figures, body).into())
    }
}

fn name(factor: &Factor) -> String {
    if let Factor::Tags(group) = factor { tag(&group.name) } else { factor.name().to_owned() }
}

fn list_note(heading: &str, names: impl Iterator<Item = String>) -> Option<String> {
    Some(some_of(names, 8)).filter(|names| !names.is_empty()).map(|names| format!("{heading}: {names}."))
}

fn describe(metric: &Metric, Driver { factor, effect }: &Driver, loaded: &Loaded) -> reply::Finding {
    reply::Finding { factor: Some(tag_name(factor.name())), ..factors::describe(metric, factor, effect, loaded) }
}

fn about_tags(answer: &mut Answer, tagging: &Tagging, shown: &[Driver]) {
    if tagging.names().next().is_none() {
        answer.note("The wearer has no tags in this range, so only habits that the ring sees were screened.");
    }
    let clear = shown.iter().filter(|driver| driver.effect.finding.verdict().is_clear());
    for driver in clear.take(4) {
        match &driver.factor {
            Factor::Tags(group) => {
                if group.members.iter().any(|(member, _)| *member != group.name) {
                    answer.note(format!("{} stands for {}.", tag(&group.name), factors::members(group)));
                }
                factors::companions(answer, tagging, group);
            }
            Factor::LateWorkout => answer.note(factors::late_workout_rule()),
            _ => {}
        }
    }
}

fn summary(metric: &Metric, drivers: &[Driver], tested: usize, loaded: &Loaded) -> String {
    let clear = drivers.iter().filter(|driver| driver.effect.finding.verdict().is_clear()).filter_map(|driver| {
        let estimate = driver.effect.finding.estimate.ok()?;
        Some(format!("{} {}", change(metric, estimate.value), factors::circumstance(&driver.factor)))
    });
    let (clear, label): (Vec<String>, _) = (clear.collect(), metric.label);
    let among = format!("of {} tested", counted(tested, "factor"));
    sentence(&match clear.len() {
        0 if tested == 0 => {
            // What is wrong with the metric itself says more than what one factor lacks.
            let distance = |finding: &Finding| match finding.estimate {
                Err(Shortfall::Constant(_)) => 0,
                Err(Shortfall::Few { of: Wanted::Any, more }) => more,
                _ => usize::MAX,
            };
            let nearest = drivers.iter().map(|driver| driver.effect.finding).min_by_key(distance);
            let reason = nearest.and_then(|finding| findings::reason(metric, &finding, loaded));
            format!(
                "nothing can be told about what goes with {label}: {}",
                reason.as_deref().unwrap_or("no factor could be read")
            )
        }
        0 => format!("{among}, none clearly goes with {label}"),
        count => format!("{among}, {count} stood out: {label} was {}", some_of(clear, 4)),
    })
}
