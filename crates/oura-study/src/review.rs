//! How a week, a month or a year went.

use oura_analysis::metric::{
    HRV, LOWEST_HR, READINESS_SCORE, SLEEP_SCORE, STEPS, TOTAL_SLEEP, TRAINING_LOAD,
};
use oura_analysis::{
    Activity, Comparison, Goal, LoadRatio, Metric, Partial, Precedent, Predictor, Review, Tagging,
    judge_together,
};
use oura_core::collection::WORKOUT;
use oura_core::{Days, shift};
use oura_source::compute::Job;

use crate::Question;
use crate::caveat::Caveat;
use crate::change::{Change, ComparedMetric, moved};
use crate::circumstances::{Equipment, travel};
use crate::coverage::{Nights, coverage, present};
use crate::error::StudyError;
use crate::goal::KeptGoal;
use crate::loaded::{Lack, Loaded};
use crate::plan::{Access, Plan};

const MOST_COLUMNS: usize = 6;
/// To be the highest of fewer periods than this is no record.
const LEAST_PERIODS: usize = 4;

pub struct ReviewQuestion {
    pub metrics: Vec<&'static Metric>,
    pub goals: Vec<Goal>,
    pub range: Days,
    /// The days that the period is ranked in.
    history: Days,
}

pub struct ReviewStudy {
    pub range: Days,
    pub nights: Nights,
    pub metrics: Vec<ReviewedMetric>,
    pub goals: Vec<KeptGoal>,
    /// These two are nothing where the source does not know them.
    pub workouts: Option<Vec<Activity>>,
    pub tags: Option<Vec<(String, usize)>>,
    /// The means of the journal's fullest columns that are not among `metrics`.
    pub journal_means: Vec<(&'static Metric, f64)>,
    /// Of the range's last whole week, with the days in which no week had a higher one.
    pub load: Option<(LoadRatio, i64)>,
    pub caveats: Vec<Caveat>,
}

pub struct ReviewedMetric {
    /// Against the period before.
    pub compared: ComparedMetric,
    pub review: Review,
}

impl ReviewQuestion {
    pub fn default_metrics() -> Vec<&'static Metric> {
        vec![
            &SLEEP_SCORE,
            &READINESS_SCORE,
            &HRV,
            &LOWEST_HR,
            &TOTAL_SLEEP,
            &STEPS,
        ]
    }

    /// It is ranked in all of an export, and otherwise in some years before it and all since.
    pub fn new(
        access: &Access,
        metrics: Vec<&'static Metric>,
        goals: Vec<Goal>,
        range: Days,
    ) -> Self {
        let years = if range.count() > 120 { 5 } else { 3 };
        let known = match access.source.history() {
            Some(history) => history.hull(access.journal.span().unwrap_or(history)),
            None => Days {
                last: access.clock.today(),
                ..range.widened(years * 366, 0)
            },
        };
        let history = known.hull(Comparison::reads(range, Review::previous(range)));
        Self {
            metrics,
            goals,
            range,
            history,
        }
    }

    fn reads(&self) -> Days {
        self.history
            .hull(Precedent::reads(self.range, Review::previous(self.range)))
    }

    fn load_reads(&self) -> Days {
        LoadRatio::reads_history(self.range.last).widened(1, 0)
    }

    fn load(&self, loaded: &Loaded) -> Option<(LoadRatio, i64)> {
        let series = loaded.series(&TRAINING_LOAD, self.load_reads());
        let last = self.range.last;
        let is_unfinished = last >= loaded.clock.today()
            || loaded
                .reading(&TRAINING_LOAD, last)
                .is_some_and(|reading| reading.partial == Some(Partial::Unfinished));
        let ratio = LoadRatio::new(&series, shift(last, -i64::from(is_unfinished)))?;
        Some((ratio, ratio.steepest_in(&series)))
    }
}

impl Question for ReviewQuestion {
    type Study = ReviewStudy;

    fn add_to(&self, plan: Plan) -> Plan {
        let range = self.range;
        plan.metrics(&self.metrics, self.reads())
            .circumstances(&self.metrics, range.hull(Review::previous(range)))
            .need(
                self.goals.iter().flat_map(|goal| goal.metric.needs()),
                range,
            )
            .need(Predictor::Workout.needs(), range)
            .may_use(TRAINING_LOAD.needs(), self.load_reads())
            .tags(Tagging::reads(range), range)
    }

    fn study(&self, loaded: &Loaded, job: &Job) -> Result<ReviewStudy, StudyError> {
        let Self {
            ref metrics,
            range,
            history,
            ..
        } = *self;
        let previous = Review::previous(range);
        loaded.require_any(metrics)?;
        let mut reviewed = job.each(metrics, |metric| {
            let series = loaded.series(metric, self.reads());
            let review = Review::new(metric, &series, range, history);
            let compared =
                ComparedMetric::new(loaded, metric, &series, review.comparison, previous, range);
            ReviewedMetric { compared, review }
        })?;
        judge_together(
            reviewed
                .iter_mut()
                .map(|each| &mut each.compared.comparison.finding),
        );
        let moved = moved(reviewed.iter().map(|each| &each.compared.change));
        let before = Nights {
            days: previous,
            present: present(loaded, metrics, previous).len(),
        };

        let (nights, mut caveats) = coverage(loaded, metrics, range);
        caveats.extend(nights.sparseness(metrics));
        caveats.extend(before.sparseness(metrics));
        caveats.extend(Equipment::within(loaded, metrics, range.hull(previous)).caveats(&moved));
        caveats.extend(travel(loaded, &[range]));
        let tagging = loaded.tagging(range);
        Ok(ReviewStudy {
            range,
            nights,
            metrics: reviewed,
            goals: self
                .goals
                .iter()
                .map(|goal| KeptGoal::new(*goal, loaded, range))
                .collect(),
            workouts: known_workouts(loaded, range),
            tags: tagging.map(|tags| {
                tags.names()
                    .map(|(name, nights)| (name.to_owned(), nights))
                    .collect()
            }),
            journal_means: journal_means(loaded, metrics, range),
            load: self.load(loaded),
            caveats,
        })
    }
}

impl ReviewedMetric {
    /// Whether it is at the high end, and its place from that end: if it is first there, or among
    /// the three of many periods.
    pub fn record(&self) -> Option<(bool, usize)> {
        let (rank, of) = self.review.rank.filter(|(_, of)| *of >= LEAST_PERIODS)?;
        let is_constant = self.review.highest.map(|point| point.1)
            == self.review.lowest.map(|point| point.1)
            && self
                .compared
                .change
                .is_ok_and(|change| change.in_margins() == 0.0);
        let is_scattered = matches!(self.compared.change, Err(Lack::Scattered(_)));
        let is_high = 2 * rank <= of;
        let place = if is_high { rank } else { of + 1 - rank };
        let stands_out = place == 1 || (place <= 3 && 10 * place <= of);
        (stands_out && !is_constant && !is_scattered).then_some((is_high, place))
    }

    /// Against the same days a year earlier. A slow change shows in no single period.
    pub fn since_last_year(&self) -> Option<Change> {
        Some(Change {
            from: self.review.year_before_mean?,
            ..self.compared.change.ok()?
        })
    }
}

fn journal_means(
    loaded: &Loaded,
    reviewed: &[&Metric],
    range: Days,
) -> Vec<(&'static Metric, f64)> {
    let others = loaded
        .journal
        .only(|column| !reviewed.contains(&column.metric));
    let fullest = others.fullest(range, MOST_COLUMNS).into_iter();
    fullest
        .filter_map(|column| Some((column.metric, column.values.mean(range)?)))
        .collect()
}

fn known_workouts(loaded: &Loaded, range: Days) -> Option<Vec<Activity>> {
    loaded.require(Predictor::Workout.needs()).ok()?;
    loaded.source.require_covered(&WORKOUT, range).ok()?;
    Some(Activity::all(&loaded.records, range))
}
