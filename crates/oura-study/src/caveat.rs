//! The reasons to read an answer with care, and how much each one weighs.

use jiff::civil::Date;
use oura_analysis::{
    Activity, Companion, InBed, Irregularity, Metric, Partial, Predictor, TagGroup,
};
use oura_core::{Days, Moment};
use oura_source::journal::JournalFault;
use oura_source::{Limit, Loan, Losses, Refusal, Source, SourceError, SourceKind};

use crate::loaded::Unread;

/// Over a shorter range, any odd day is worth a note.
const LEAST_LONG_DAYS: i64 = 15;

#[derive(Clone, Debug)]
pub enum Caveat {
    // Whose data it is, and where it ends.
    Demo,
    /// What was logged is in memory, beside invented data.
    DemoLog,
    Sandbox,
    /// `is_passed` is whether the question asks about later days.
    ExportEnds {
        last: Date,
        is_passed: bool,
    },
    Limit(Limit),
    /// The export helped the API with some days, or with routes that the API did not give.
    Lent(Loan),
    Refused(Refusal),
    /// The export would have helped, but is not of the person who is signed in.
    AnotherPersonsExport,
    /// The export answers, since the API failed so.
    StandsIn(oura_api::Error),
    ImportLosses(Losses),

    // What became of the dates that were asked for.
    InTheFuture,
    EndsToday,
    BeginsWithTheFirstRings,
    /// The days before this have no data, and are left out.
    DataBegins(Date),
    OutsideTheRange(Vec<Date>),
    /// The ring recorded another offset than this zone had then.
    ZoneDisagrees {
        moment: Moment,
        zone: String,
    },

    // What could not be read.
    NotExported(Vec<&'static str>),
    Unread {
        routes: Vec<&'static str>,
        error: SourceError,
    },
    RingUnchecked(SourceError),
    RestModeUndated,
    NotAllowedFor(Unread, Vec<Covariate>),
    JournalFault(JournalFault),
    JournalUnread {
        cells: Vec<(&'static Metric, usize)>,
        rows: usize,
    },
    /// The journal lacks the column that this flag named.
    ColumnRenamed(&'static str),

    // Days that are missing or odd.
    /// Under half of the days have a value.
    Sparse {
        present: usize,
        range: Days,
    },
    Gaps {
        missing: Vec<Date>,
        range: Days,
    },
    OddDays {
        oddity: Oddity,
        days: Vec<Date>,
        range: Days,
    },
    NoNightToday {
        may_sync: bool,
        range: Days,
    },
    /// The labels of metrics with far fewer days than the others, each with its days.
    Thin(Vec<(&'static str, usize)>),
    NightInParts(Vec<InBed>),
    /// A shorter sleep adjoins the night, and is not counted in it.
    AdjoiningSleep(InBed),
    /// A column's blanks count as none, though it has entries only on these days.
    DoubtfulBlanks {
        metric: &'static Metric,
        entered: Days,
    },

    /// On so many days it was logged without an amount.
    NoAmount(&'static Metric, usize),

    // What else may have moved the readings. `may_explain` is whether the answer has a change.
    NewRing {
        days: Vec<Date>,
        may_explain: bool,
    },
    NewAlgorithm {
        days: Vec<Date>,
        may_explain: bool,
    },
    Travel {
        nights: usize,
        trips: Vec<Days>,
        of_days: i64,
    },
    /// The data is too short to tell a trend from the season.
    Season,
    DifferentSeasons,
    StagesUncertain,
    Scattered(&'static Metric),

    // What a factor is, and what comes with it.
    Definition(Predictor),
    TagsMerged(TagGroup),
    /// Tags that often come with the factor, and were not allowed for.
    Companions {
        companions: Vec<Companion>,
        may_explain: bool,
    },
    /// Tags are known only on so many nights, from the first to the last of these days.
    TaggedOnly {
        span: Days,
        nights: usize,
    },
    /// Nearly every night of the time with tags has this one.
    AlwaysTagged,
    /// `takes_entries` is whether the chat can log habits.
    NoTags {
        takes_entries: bool,
    },
    WorkoutMix(Vec<Activity>),
    /// The factor's name is also this column's.
    Namesake(&'static Metric),
    /// The ring itself recorded what a tag of this name says.
    AlsoRecorded {
        word: String,
        nights: usize,
    },
    BlankIsNone(&'static Metric),
    MedianAtTheTop {
        metric: &'static Metric,
        value: f64,
    },
    /// These metrics are partly made from the factor, or it from them.
    Linked {
        factor: Predictor,
        metrics: Vec<&'static Metric>,
    },
    /// The habit tends to follow nights on which this metric is higher, or lower. That is allowed for.
    Follows {
        metric: &'static Metric,
        is_higher: bool,
    },
    /// These nights are left out, since the habit was probably not being recorded.
    Pauses {
        habit: Predictor,
        pauses: Vec<Days>,
    },

    // How the fields are written.
    ClockNotation,
    Query(QueryCaveat),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Oddity {
    OnlyShortSleeps,
    Partial(Partial),
    Irregular(Irregularity),
}

/// A kind of habit that could have been allowed for or screened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Covariate {
    Tags,
    Workouts,
    Sessions,
    Metric(&'static str),
}

/// What the writer of a query should know of its tables.
#[derive(Clone, Debug)]
pub enum QueryCaveat {
    TablesBegin(Date),
    NullColumns(Unread, Vec<&'static str>),
    NullDays(Partial, Vec<Date>),
    PartOfToday,
    RepeatedWorkouts,
    OverlappingSleeps,
    SplitNights,
}

/// From the heaviest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// It changes the answer, and so belongs in the summary.
    Decisive,
    /// It is always told.
    Essential,
    /// It is told if there is room.
    Notable,
    /// Only a page that lists everything has it.
    Minor,
}

impl Caveat {
    /// Those of the source itself, for an answer about `days`.
    pub fn of_source(source: &Source, days: Option<Days>) -> Vec<Self> {
        let mut caveats = Vec::new();
        match source.kind {
            SourceKind::Demo => caveats.push(Self::Demo),
            SourceKind::Sandbox => caveats.push(Self::Sandbox),
            SourceKind::Api | SourceKind::Export => {}
        }
        if let Some(Days { last, .. }) = source.history() {
            let is_passed = days.is_some_and(|days| days.last > last);
            caveats.push(Self::ExportEnds { last, is_passed });
        }
        caveats.extend(source.stands_in_for.clone().map(Self::StandsIn));
        caveats.extend(source.refusal().map(Self::Refused));
        caveats.extend(source.loan(days.unwrap_or(Days::ALL)).map(Self::Lent));
        caveats.extend(
            source
                .has_another_persons_export()
                .then_some(Self::AnotherPersonsExport),
        );
        caveats.extend(source.losses.map(Self::ImportLosses));
        if let Some(days) = days {
            caveats.extend(source.limits(days).into_iter().map(Self::Limit));
        }
        caveats
    }

    pub fn weight(&self) -> Weight {
        match self {
            Self::ExportEnds {
                is_passed: true, ..
            }
            | Self::NewRing {
                may_explain: true, ..
            }
            | Self::NewAlgorithm {
                may_explain: true, ..
            }
            | Self::Companions {
                may_explain: true, ..
            }
            | Self::Sparse { .. }
            | Self::AdjoiningSleep(_)
            | Self::Scattered(_)
            | Self::AlwaysTagged
            | Self::Query(QueryCaveat::NullColumns(..)) => Weight::Decisive,

            Self::Demo
            | Self::DemoLog
            | Self::Lent(_)
            | Self::Refused(_)
            | Self::AnotherPersonsExport
            | Self::StandsIn(_)
            | Self::ImportLosses(_)
            | Self::Sandbox
            | Self::ExportEnds { .. }
            | Self::Limit(Limit::AfterEnd | Limit::Unknown(_))
            | Self::InTheFuture
            | Self::OutsideTheRange(_)
            | Self::ZoneDisagrees { .. }
            | Self::NotExported(_)
            | Self::Unread { .. }
            | Self::RingUnchecked(_)
            | Self::RestModeUndated
            | Self::Linked { .. }
            | Self::Follows { .. }
            | Self::Pauses { .. }
            | Self::NotAllowedFor(..)
            | Self::JournalFault(_)
            | Self::JournalUnread { .. }
            | Self::ColumnRenamed(_)
            | Self::DoubtfulBlanks { .. }
            | Self::NoAmount(..)
            | Self::ClockNotation
            | Self::Query(_) => Weight::Essential,

            // Nearly every range that ends today has one.
            Self::OddDays {
                oddity: Oddity::Partial(Partial::Unfinished),
                ..
            } => Weight::Minor,
            Self::Gaps {
                missing: days,
                range,
            }
            | Self::OddDays { days, range, .. } => share_of(days.len(), range.count()),
            Self::Travel {
                nights, of_days, ..
            } => share_of(*nights, *of_days),
            Self::NoNightToday { range, .. } => share_of(1, range.count()),
            Self::Limit(Limit::Unfinished(_) | Limit::OpenRestMode) => Weight::Minor,

            Self::Limit(Limit::BeginsOn(_) | Limit::NoRows(_) | Limit::Trends { .. })
            | Self::EndsToday
            | Self::BeginsWithTheFirstRings
            | Self::DataBegins(_)
            | Self::Thin(_)
            | Self::NightInParts(_)
            | Self::NewRing { .. }
            | Self::NewAlgorithm { .. }
            | Self::Season
            | Self::DifferentSeasons
            | Self::StagesUncertain
            | Self::Definition(_)
            | Self::TagsMerged(_)
            | Self::Companions { .. }
            | Self::TaggedOnly { .. }
            | Self::NoTags { .. }
            | Self::WorkoutMix(_)
            | Self::Namesake(_)
            | Self::AlsoRecorded { .. }
            | Self::BlankIsNone(_)
            | Self::MedianAtTheTop { .. } => Weight::Notable,
        }
    }

    /// Whether `other` already says what this one does.
    pub fn is_implied_by(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Gaps { range, .. }, Self::Sparse { range: sparse, .. }) => range == sparse,
            (Self::Limit(Limit::BeginsOn(_)), Self::DataBegins(_)) => true,
            (Self::NoNightToday { .. }, Self::ExportEnds { is_passed, .. }) => *is_passed,
            _ => false,
        }
    }
}

/// A few days among many change no answer.
fn share_of(count: usize, days: i64) -> Weight {
    if days < LEAST_LONG_DAYS || 10 * count as i64 >= days {
        Weight::Notable
    } else {
        Weight::Minor
    }
}
