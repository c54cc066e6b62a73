//! `find_drivers`: which tags and habits go with one metric.

mod words;

use oura_analysis::{Days, Driver, Factor, LEAST_NIGHTS, Metric, TagGroup, Tagging, Verdict, habits};
use serde::Serialize;

use super::answer::{Answer, is_small};
use super::arguments::{self, END_OR_EXPORT, YEAR_BACK};
use super::caveats::{self, Nights};
use super::factors::{self, Paired};
use super::findings;
use super::load::{Loaded, Plan};
use super::question::{Question, ask};
use crate::compute::Job;
use crate::reply::{self, Block, Body, Insight, Reply};
use crate::request::{ArgumentError, Kind, Param};
use crate::text::wording::{cell, signed, some_of, tag, tag_name};
use crate::tools::{Tool, ToolError};

/// More would not fit a small reply. The rest are named in a note.
const MOST_SHOWN: usize = 8;
const LEAST_SHOWN: usize = 4;
const PAIRING: &str = "Tags and daytime habits go with the night after; bedtime and sleep with their own night.";

pub static TOOL: Tool = Tool {
    name: "find_drivers",
    title: "What goes with a metric",
    description: "Screens every tag and habit against one metric, strongest evidence first, with false discoveries \
        controlled. For \"what goes with my best nights?\"",
    params: &[Param::new("metric", Kind::Text, "As in get_metrics").required(), YEAR_BACK, END_OR_EXPORT],
    run: ask::<Screen>,
};

#[derive(Serialize)]
struct Figures {
    #[serde(flatten)]
    paired: Paired,
    /// The factors that the metric is made from, which are judged apart from the screen.
    ingredients: Vec<reply::Finding>,
}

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
        let (habits, ingredients) = habits(metric);
        let plan = Plan::default().metrics(&[metric], range).circumstances(&[metric], range);
        let needs = habits.iter().chain(&ingredients).flat_map(Factor::needs);
        plan.need(needs, range.widened(1, 0)).tags(Tagging::reads(range), range)
    }

    fn answer(self, mut answer: Answer, loaded: &Loaded, job: &Job) -> Result<Reply, ToolError> {
        let Self { metric, range } = self;
        let (mut habits, mut ingredients) = habits(metric);
        loaded.require(metric.needs())?;

        let nights = caveats::coverage(&mut answer, loaded, &[metric], range);
        caveats::equipment(&mut answer, loaded, &[metric], range);
        caveats::travel(&mut answer, loaded, &[range]);
        let unread: Vec<Factor> = habits.extract_if(.., |habit| loaded.require(habit.needs()).is_err()).collect();
        say_what_is_untested(&mut answer, loaded, &unread);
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
        ingredients.retain(|factor| loaded.require(factor.needs()).is_ok());
        let mut ingredients = job.each(&ingredients, |factor| Driver::new(&outcome, factor, &loaded.records, range))?;
        Driver::rank(&mut ingredients);
        ingredients.retain(|driver| driver.effect.finding.estimate.is_ok());
        let tested = drivers.partition_point(|each| each.effect.finding.estimate.is_ok());
        let screened = Screened { metric, range, nights, drivers, tested, ingredients, tagging, rare, loaded };
        // The weakest findings give way to their names, where the reply would not be small otherwise.
        let least_shown =
            screened.drivers.iter().filter(|driver| is_notable(driver)).count().clamp(LEAST_SHOWN, MOST_SHOWN);
        let mut replies = (least_shown + 1..=MOST_SHOWN).rev().map(|shown| screened.reply(answer.clone(), shown));
        let small = replies.find(|reply| !answer.has_budget() || is_small(reply));
        Ok(small.unwrap_or_else(|| screened.reply(answer, least_shown)).into())
    }
}

struct Screened<'a> {
    metric: &'static Metric,
    range: Days,
    nights: Nights,
    /// The strongest evidence first. Only the first `tested` have an estimate.
    drivers: Vec<Driver>,
    tested: usize,
    ingredients: Vec<Driver>,
    tagging: Option<Tagging>,
    /// The tags that have too few nights.
    rare: Vec<TagGroup>,
    loaded: &'a Loaded,
}

impl Screened<'_> {
    fn reply(&self, mut answer: Answer, most_shown: usize) -> Insight {
        let Self { metric, range, loaded, .. } = *self;
        let (tested, untested) = self.drivers.split_at(self.tested);
        let (shown, rest) = match tested {
            [] => (&untested[..untested.len().min(most_shown)], &[][..]),
            _ => tested.split_at(tested.len().min(most_shown)),
        };
        findings::explain_verdicts(&mut answer, shown.iter().map(|driver| driver.effect.finding), tested.len());
        for verdict in [Verdict::Up, Verdict::Down, Verdict::WithinNoise] {
            let names =
                rest.iter().filter(|driver| driver.effect.finding.verdict() == verdict).map(|each| name(&each.factor));
            answer.notes(list_note(&format!("Also tested, with the verdict {}", verdict.name()), names));
        }
        if let Some(tagging) = &self.tagging {
            about_tags(&mut answer, tagging, shown);
            factors::tagging_span(&mut answer, tagging, range);
        }
        if !tested.is_empty() {
            let names = untested
                .iter()
                .map(|driver| name(&driver.factor))
                .chain(self.rare.iter().map(|group| tag(&group.name)));
            answer.notes(list_note("Too few nights to test, or tied to a weekday", names));
            answer.note(
                "Associations, not causes, each tested alone. Estimates compare like weekdays, so they can differ much \
                 from the gap between the means.",
            );
        }
        let mut notable = self.drivers.iter().chain(&self.ingredients).filter(|driver| is_notable(driver));
        if let Some(mix) = notable.find_map(|driver| factors::workout_mix(&driver.factor, loaded, range)) {
            answer.qualify(mix);
        }
        answer.note_clock_notation(&[metric]);
        let described = |drivers: &[Driver]| drivers.iter().map(|driver| describe(metric, driver, loaded)).collect();
        let figures = Figures {
            paired: Paired { nights: self.nights, pairing: PAIRING },
            ingredients: described(&self.ingredients),
        };
        let blocks =
            vec![ingredients_table(metric, &self.ingredients, loaded), Block::lines([("pairing", PAIRING.to_owned())])];
        answer.finish(&self.summary(), &figures, Body::findings(tested.len(), described(shown))).showing(blocks)
    }
}

/// Names the factors that are not in the screen, by why their data is not there.
fn say_what_is_untested(answer: &mut Answer, loaded: &Loaded, unread: &[Factor]) {
    let tags = loaded.lack(Tagging::NEEDS).map(|lack| (lack, "tags"));
    let habits = unread.iter().filter_map(|factor| Some((loaded.lack(factor.needs())?, factor.name())));
    caveats::qualify_lacking(answer, "Not tested", tags.into_iter().chain(habits), 5);
}

fn ingredients_table(metric: &Metric, ingredients: &[Driver], loaded: &Loaded) -> Block {
    let row = |driver: &Driver| {
        let Driver { factor, effect } = driver;
        [
            factor.name().into(),
            cell(metric, effect.mean_with),
            cell(metric, effect.mean_without),
            findings::certainty(&effect.finding).into(),
            effect.finding.estimate.ok().map(|estimate| signed(metric, estimate.value)).into(),
            describe(metric, driver, loaded).per.into(),
        ]
    };
    Block::table(["ingredient", "mean_with", "mean_without", "verdict", "estimate", "per"], ingredients.iter().map(row))
}

fn is_notable(driver: &Driver) -> bool {
    driver.effect.finding.verdict().is_clear() || driver.effect.finding.is_borderline()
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
