//! The `adjust` argument: which other habits an effect allows for.

use oura_analysis::metric::{BEDTIME, STEPS};
use oura_analysis::{Candidates, Predictor, Regressor, Tagging, Timing};
use oura_core::Days;
use serde_json::Value;

use super::answer::Answer;
use super::habits::{Asked, Habits, WORKOUTS};
use super::load::Plan;
use super::{caveats, factors};
use crate::ToolError;
use crate::request::{Args, ArgumentError, Kind, Param};

pub const ADJUST: Param = Param::new(
    "adjust",
    Kind::List,
    "auto (default), none, or factors to allow for",
)
.taking_none();
const MOST_LISTED: usize = 12;

pub enum Adjust {
    Auto,
    None,
    Listed(Vec<Asked>),
}

impl Adjust {
    pub fn read(args: &Args) -> Result<Self, ArgumentError> {
        let items = args.list("adjust").unwrap_or(vec!["auto"]);
        let keyword = |item: &str| match item.to_lowercase().as_str() {
            "auto" | "on" | "yes" | "true" => Some(Self::Auto),
            "none" | "off" | "no" | "false" => Some(Self::None),
            _ => None,
        };
        match (items.iter().find_map(|item| keyword(item)), items.len()) {
            (Some(only), 1) => Ok(only),
            (None, ..=MOST_LISTED) => items
                .into_iter()
                .map(listed_habit)
                .collect::<Result<_, _>>()
                .map(Self::Listed),
            _ => Err(ArgumentError(format!(
                "`adjust` takes either auto, or none, or a list of at most {MOST_LISTED} factors, such as alcohol,workout."
            ))),
        }
    }

    pub fn add_to(&self, plan: Plan, range: Days) -> Plan {
        match self {
            Self::Auto => Habits::with_covariates(plan, range),
            Self::None => plan,
            Self::Listed(listed) => listed
                .iter()
                .fold(plan, |plan, asked| asked.add_to(plan, range)),
        }
    }

    /// The habits to choose from. It puts the argument in `answer`.
    pub fn habits(
        &self,
        answer: &mut Answer,
        habits: &Habits,
    ) -> Result<Vec<Regressor>, ToolError> {
        let (argument, found): (Value, _) = match self {
            Self::Auto => ("auto".into(), habits.covariates()),
            Self::None => ("none".into(), Vec::new()),
            Self::Listed(listed) => {
                let found: Vec<Predictor> = listed
                    .iter()
                    .map(|asked| habits.find(asked))
                    .collect::<Result<_, _>>()?;
                let names = found.iter().map(factors::argument).collect();
                (
                    names,
                    found
                        .into_iter()
                        .map(|habit| habits.measure(habit))
                        .collect(),
                )
            }
        };
        if answer.call.args.list("adjust").is_some() {
            answer.arg("adjust", argument);
        }
        Ok(found)
    }

    pub fn candidates<'a>(&self, habits: &'a [Regressor]) -> Candidates<'a> {
        if let Self::Auto = self {
            Candidates::among(habits)
        } else {
            Candidates::exactly(habits)
        }
    }

    /// Notes what would have been allowed for, had it been read.
    pub fn note_what_is_unread(&self, answer: &mut Answer, habits: &Habits) {
        if let Self::Auto = self {
            let all = [
                (Tagging::NEEDS.to_vec(), "tags"),
                (WORKOUTS.to_vec(), "workouts"),
                (STEPS.needs(), "steps"),
            ];
            let unread = all
                .into_iter()
                .filter_map(|(needs, name)| Some((habits.loaded.lack(needs)?, name)));
            answer.notes(caveats::by_lack("Not allowed for", unread, 3));
        }
    }
}

fn listed_habit(item: &str) -> Result<Asked, ArgumentError> {
    match Asked::parse(item) {
        Asked::Known(Predictor::Metric(metric))
            if metric.timing == Timing::Night && *metric != BEDTIME =>
        {
            Err(ArgumentError(format!(
                "`adjust` cannot take `{}`. It is measured in the same night, so a habit acts through it, and holding it \
                 still would hide a real effect. Name tags, workouts, daytime metrics or bedtime.",
                metric.name
            )))
        }
        asked => Ok(asked),
    }
}
