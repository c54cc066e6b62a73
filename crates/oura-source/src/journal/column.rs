//! One column of a journal as a metric.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::civil::Date;
use oura_analysis::metric::{Definition, Kind, YES};
use oura_analysis::{
    Metric, Series, Spread, Timing, is_about_the_cycle, names_a_period, starts_by_day_of_cycle,
};
use oura_core::sanitise::tag;
use oura_core::{Days, days_between};
use oura_history::journal::{self, Role, Scale};

use super::File;

pub const PREFIX: &str = "journal:";
const DAY_OF_CYCLE: [&str; 5] = [
    "cycle_day",
    "day_of_cycle",
    "cycleday",
    "zyklustag",
    "jour_du_cycle",
];
const LEAST_DOUBTFUL_DAYS: i64 = 45;
/// Whole numbers that spread less than this are counts or ratings.
const WIDEST_COUNT_SD: f64 = 30.0;

pub struct Column {
    pub metric: &'static Metric,
    /// Those of an event are 0 and [`YES`].
    pub values: Arc<Series>,
    /// As it was read, but under the name that it has among all journals, and without its values.
    pub read: journal::Column,
    /// The places of the files that it is in.
    pub files: Vec<usize>,
    /// The rows of those files that could not be read.
    pub skipped_rows: usize,
}

/// A column, before all the files have been looked at.
struct Draft {
    read: journal::Column,
    files: Vec<usize>,
    skipped_rows: usize,
    is_logged: bool,
}

impl Column {
    /// Columns that are alike are joined if they share no day, as in a file for each year, or if
    /// one is the log's. Other namesakes get a number.
    pub(super) fn all(files: &[File]) -> Vec<Self> {
        let mut drafts: Vec<Draft> = Vec::new();
        for (place, file) in files.iter().enumerate() {
            for table in file.reading.iter().flat_map(|reading| &reading.tables) {
                for read in &table.columns {
                    add(
                        &mut drafts,
                        Draft {
                            read: read.clone(),
                            files: vec![place],
                            skipped_rows: table.skipped_rows,
                            is_logged: table.app == Some(journal::log::APP),
                        },
                    );
                }
            }
        }
        drafts.into_iter().map(Self::new).collect()
    }

    fn new(
        Draft {
            mut read,
            files,
            skipped_rows,
            ..
        }: Draft,
    ) -> Self {
        let mut values = std::mem::take(&mut read.values);
        let timing = if read.is_morning {
            Timing::Night
        } else {
            Timing::Day
        };
        let name = format!("{PREFIX}{}", read.name);
        let mut definition = if read.role == Role::Event {
            values = values.map(|(_, value)| YES * value);
            Definition::new(&name, Kind::Event, timing)
        } else {
            match read.scale {
                Scale::Plain => of_numbers(&name, timing, &read.unit, &values.values(Days::ALL)),
                Scale::TimeOfDay => Definition {
                    unit: "h".to_owned(),
                    places: 2,
                    ..Definition::new(&name, Kind::TimeOfDay, timing)
                },
                Scale::Minutes => Definition {
                    unit: "min".to_owned(),
                    places: 0,
                    step: 60.0,
                    ..Definition::new(&name, Kind::Minutes, timing)
                },
            }
        };
        definition.label = tag(&read.label);
        definition.is_habit = read.role != Role::Reading;
        definition.is_outcome = read.is_outcome;
        definition.group.clone_from(&read.group);
        let days = values.extent(Days::ALL).map_or(0, Days::count);
        definition.is_daily = 2 * values.points(Days::ALL).count() as i64 >= days;
        Self {
            metric: definition.into_metric(),
            values: Arc::new(values),
            read,
            files,
            skipped_rows,
        }
    }

    pub fn span(&self) -> Option<Days> {
        self.values.extent(Days::ALL)
    }

    /// The days among `days` on which something was entered.
    pub fn entries(&self, days: Days) -> usize {
        self.values
            .points(days)
            .filter(|(_, value)| *value != 0.0 || !self.read.is_blank_none)
            .count()
    }

    /// The span of its entries, if they begin far later than its file or end far sooner. It may not
    /// have been kept on the other days, and yet they count as none.
    pub fn doubtful_blanks(&self) -> Option<Days> {
        let span = self
            .span()
            .filter(|_| self.read.is_blank_none && self.read.group.is_none())?;
        let days = Vec::from_iter(
            self.values
                .points(span)
                .filter(|(_, value)| *value != 0.0)
                .map(|(day, _)| day),
        );
        let longest_pause = days
            .windows(2)
            .map(|pair| days_between(pair[0], pair[1]))
            .max()?;
        let entered = Days {
            first: *days.first()?,
            last: *days.last()?,
        };
        let outside =
            days_between(span.first, entered.first).max(days_between(entered.last, span.last));
        (outside > LEAST_DOUBTFUL_DAYS.max(2 * longest_pause)).then_some(entered)
    }

    pub fn kind_name(&self) -> &'static str {
        match self.read.role {
            Role::Reading => "reading",
            Role::Amount => "amount",
            Role::Event => "event",
        }
    }

    /// What a day without an entry counts as.
    pub fn blank_name(&self) -> &'static str {
        match (self.read.is_blank_none, self.read.role) {
            (false, _) => "unknown",
            (true, Role::Event) => "no",
            (true, _) => "0",
        }
    }

    pub fn is_about_the_cycle(&self) -> bool {
        is_about_the_cycle(&self.read.name)
    }

    /// The days of a period that it tells of, if it is such a column.
    pub fn period_days(&self) -> Vec<Date> {
        let points = Vec::from_iter(self.values.points(Days::ALL));
        if names_a_period(&self.read.label) || names_a_period(&self.read.alias) {
            return points
                .into_iter()
                .filter(|(_, value)| *value > 0.0)
                .map(|(day, _)| day)
                .collect();
        } else if self.read.role != Role::Reading
            || !DAY_OF_CYCLE.contains(&self.read.alias.as_str())
        {
            return Vec::new();
        }
        starts_by_day_of_cycle(&points)
    }
}

/// A value as a journal has it, where an event is 1 or 0. Analyses have that in percent.
pub fn as_written(metric: &Metric, value: f64) -> f64 {
    if metric.is_event() {
        value / YES
    } else {
        value
    }
}

fn add(drafts: &mut Vec<Draft>, mut draft: Draft) {
    let own_name = draft.read.name.clone();
    for number in 2.. {
        let Some(other) = drafts
            .iter_mut()
            .find(|other| other.read.name == draft.read.name)
        else {
            break;
        };
        let (own, others) = (&draft.read, &mut other.read);
        // An amount that was never more than 1 in a sheet is an event there.
        let is_counted = |column: &journal::Column| column.is_blank_none && column.group.is_none();
        let are_amounts = own.role != others.role && is_counted(own) && is_counted(others);
        // A sheet's "sleep quality" is dated as the log's is, with or without its flag.
        let is_alike = (own.is_morning == others.is_morning || draft.is_logged && own.is_morning)
            && own.scale == others.scale
            && (are_amounts || (own.role, &own.unit) == (others.role, &others.unit));
        let spans = own
            .values
            .extent(Days::ALL)
            .zip(others.values.extent(Days::ALL));
        let are_apart = spans.is_none_or(|(own, others)| own.overlap(others).count() == 0);
        if is_alike && (are_apart || draft.is_logged || other.is_logged) {
            others.values = joined_values(others, own);
            if own.role == Role::Amount {
                (others.role, others.unit) = (own.role, own.unit.clone());
            }
            others.unreadable += own.unreadable;
            let without_amount = own.days_without_amount.iter();
            let unknown = without_amount.filter(|day| others.values.get(**day).is_none());
            others.days_without_amount.extend(unknown);
            others.remarks.append(&mut draft.read.remarks);
            other.files.append(&mut draft.files);
            other.skipped_rows += draft.skipped_rows;
            return;
        }
        draft.read.name = format!("{own_name}_{number}");
    }
    if draft.read.name != own_name {
        draft.read.label = draft.read.name.clone();
        draft.read.remarks.push(format!(
            "It has a number, since another column is called {own_name}."
        ));
    }
    drafts.push(draft);
}

/// On a day that both have, a reading is their mean. A habit is the larger, as it may have been
/// written down twice.
fn joined_values(first: &journal::Column, second: &journal::Column) -> Series {
    let mut values = BTreeMap::from_iter(first.values.points(Days::ALL));
    for (day, value) in second.values.points(Days::ALL) {
        let both = values.entry(day).or_insert(value);
        *both = if first.role == Role::Reading && !second.is_blank_none {
            both.midpoint(value)
        } else {
            both.max(value)
        };
    }
    values.into_iter().collect()
}

/// Its scale follows from its values.
fn of_numbers(name: &str, timing: Timing, unit: &str, values: &[f64]) -> Definition {
    let spread = Spread::of(values);
    let sd = spread
        .and_then(|spread| spread.sd)
        .filter(|sd| *sd > 1e-9)
        .unwrap_or(1.0);
    let has_places = |places: &i32| {
        values
            .iter()
            .map(|value| value * 10_f64.powi(*places))
            .all(|value| (value - value.round()).abs() < 1e-6)
    };
    let written_places = (0..4).find(has_places).unwrap_or(3);
    let kind = match spread {
        Some(Spread { min: ..0.0, .. }) => Kind::Signed,
        Some(Spread { max: ..=100.0, .. }) if unit == "%" => Kind::Percentage,
        _ if written_places == 0 && sd < WIDEST_COUNT_SD => Kind::Count,
        _ => Kind::Quantity,
    };
    let magnitude = sd.log10().floor() as i32;
    let mut definition = Definition::new(name, kind, timing);
    definition.unit = unit.to_owned();
    // A reply's fields have one decimal more than its sentences, and so have each value as it was
    // written.
    definition.places = (-magnitude)
        .max(i32::from(sd < 10.0))
        .max(written_places - 1)
        .min(6);
    definition.step = if (0.1..WIDEST_COUNT_SD).contains(&sd) || kind == Kind::Count {
        1.0
    } else {
        10_f64.powi(magnitude)
    };
    definition
}
