//! A typed question in, and a typed study out. There is no English here, no JSON and no call.
//!
//! A [`Question`] adds what it needs to a [`Plan`], which is loaded through an [`Access`] to the
//! owner's data. From what was [`Loaded`], the question makes its study: the facts, and the
//! [`Caveat`]s that apply to them. A tool, its chart and the report all tell the same study.
//!
//! What happened is a [`Change`], which is a fact. Why it happened is an [`Outcome`], which has a
//! grade.

mod brief;
mod caveat;
mod change;
mod circumstances;
mod comparison;
mod coverage;
mod cycle;
mod diary;
mod effect;
mod episodes;
mod error;
mod experiment;
mod goal;
mod habits;
mod loaded;
mod logged;
mod night;
mod nights;
mod overview;
mod pattern;
mod plan;
mod recovery;
mod review;
mod since;
mod table;
mod trend;

use oura_source::compute::Job;

pub use brief::{BriefMetric, BriefQuestion, BriefStudy, Counted, When};
pub use caveat::{Caveat, Covariate, Oddity, QueryCaveat, Weight};
pub use change::{Change, ComparedMetric};
pub use circumstances::zone_disagreement;
pub use comparison::{ComparisonQuestion, ComparisonStudy};
pub use coverage::{Nights, NoNight, journal_caveats, odd_days, partial_days, unread};
pub use cycle::{CycleQuestion, CycleStudy, NoPhases};
pub use diary::{DiaryNight, DiaryQuestion, DiaryStudy};
pub use effect::{
    Adjust, AroundQuestion, AroundStudy, DoseQuestion, DoseStudy, Driver, EffectQuestion,
    EffectStudy, Effects, LagQuestion, LagStudy, Outcome, ScreenQuestion, ScreenStudy, Survey,
    Surveyed,
};
pub use episodes::{EpisodeKind, EpisodesQuestion, EpisodesStudy, FoundEpisode};
pub use error::{FactorError, StudyError, UnknownFactor};
pub use experiment::{
    MOST_WEEKS, PlanQuestion, PlanStudy, TrialQuestion, TrialStudy, evenings, result_date,
};
pub use goal::KeptGoal;
pub use habits::{Asked, factor_argument};
pub use loaded::{Lack, Loaded, MetricFinding, Unread};
pub use logged::{LogStudy, NameProgress};
pub use night::{NightQuestion, NightStudy};
pub use nights::{Compared, NightsQuestion, NightsStudy, PulseShape, busiest_hour};
pub use overview::{Naps, Overview};
pub use pattern::{PatternQuestion, PatternStudy, RecentSleep, ScheduleQuestion, ScheduleStudy};
pub use plan::{Access, Disclosure, Plan};
pub use recovery::{
    NightReading, Record, RecoveryQuestion, RecoveryStatus, RecoveryStudy, ScoreReasons,
};
pub use review::{ReviewQuestion, ReviewStudy, ReviewedMetric};
pub use since::{MetricSince, SinceQuestion, SinceStudy};
pub use table::{Statistic, TableColumn, TableQuestion, TableStudy};
pub use trend::{MetricTrend, TrendQuestion, TrendStudy};

pub trait Question {
    type Study;

    fn add_to(&self, plan: Plan) -> Plan;

    /// Work that grows with the data goes through `job`, which can stop it.
    fn study(&self, loaded: &Loaded, job: &Job) -> Result<Self::Study, StudyError>;
}
