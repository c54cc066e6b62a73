//! The week before an event and the week after it. These words describe, and give no grade.

use oura_analysis::{Around, DayAround, Metric, Predictor, Timing};
use oura_study::{AroundStudy, Outcome};

use crate::calendar::Calendar;
use crate::factor::subject;
use crate::prose::{clauses, so_many};
use crate::spoken;
use crate::told::Told;

/// The day on which one metric was furthest from usual, among those that stand out.
struct Peak<'a> {
    metric: &'static Metric,
    day: &'a DayAround,
    size: f64,
    in_margins: f64,
    around: &'a Around,
    margin: f64,
}

impl<'a> Peak<'a> {
    fn of(outcome: &Outcome, around: &'a Around) -> Option<Self> {
        let margin = outcome.margin?;
        let unusual = around.days.iter().filter(|day| day.stands_out(margin));
        let (day, size) = unusual
            .filter_map(|day| Some((day, day.departure()?)))
            .max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))?;
        Some(Self {
            metric: outcome.metric,
            day,
            size,
            in_margins: size.abs() / margin,
            around,
            margin,
        })
    }

    fn clause(&self) -> String {
        format!(
            "{} was {} {}",
            spoken::name(self.metric),
            spoken::difference(self.metric, self.size),
            when(self.metric, self.day.offset)
        )
    }

    /// The first recorded day after it that is within a margin of usual, or on its other side.
    fn ending(&self) -> Option<String> {
        let later = self
            .around
            .days
            .iter()
            .filter(|day| day.offset > self.day.offset && self.day.offset >= 0);
        let departures =
            Vec::from_iter(later.filter_map(|day| Some((day.offset, day.departure()?))));
        let (last, _) = departures.last()?;
        let name = spoken::name(self.metric);
        Some(
            match departures
                .iter()
                .find(|(_, departure)| departure * self.size.signum() < self.margin)
            {
                Some((offset, _)) => format!(
                    "your {name} was back near usual {}",
                    when(self.metric, *offset)
                ),
                None => format!(
                    "your {name} was still not back {}",
                    when(self.metric, *last)
                ),
            },
        )
    }
}

pub fn told(study: &AroundStudy, calendar: Calendar) -> Told {
    let effect = &study.effect;
    let event = event(study, calendar);
    let mut peaks = Vec::from_iter(
        study
            .each()
            .filter_map(|(outcome, around)| Peak::of(outcome, around)),
    );
    peaks.sort_by(|a, b| b.in_margins.total_cmp(&a.in_margins));
    let first_nights = study.each().filter_map(|(outcome, around)| {
        let day = around.days.iter().find(|day| day.offset == 1)?;
        let metric = outcome.metric;
        Some(format!(
            "{} your {} was {}, against a usual {}",
            when(metric, 1),
            spoken::name(metric),
            spoken::mean(metric, day.mean?),
            spoken::mean(metric, day.usual?)
        ))
    });
    let is_judged = study
        .around
        .iter()
        .flat_map(|around| &around.days)
        .any(|day| day.departure().is_some());
    let told = match peaks.split_first() {
        Some((lead, others)) => {
            let names = spoken::names(others.iter().map(|peak| peak.metric), "and");
            let each = clauses(
                others
                    .iter()
                    .map(|peak| format!("your {}", peak.clause()))
                    .collect(),
            );
            Told::new([
                format!("around {event}, your {}", lead.clause()),
                format!("your {}", lead.clause()),
            ])
            .may_say(lead.ending())
            .must_say(
                [each, format!("your {names} stood out too")]
                    .into_iter()
                    .filter(|_| !others.is_empty()),
            )
        }
        None if is_judged => Told::new([format!(
            "nothing stands out in the week before or after {event}"
        )])
        .may_say(first_nights.take(1)),
        None => Told::new([format!("there is no data for the days around {event}")]),
    };
    let count = study.onsets.len();
    let afterwards = (!peaks.is_empty() && is_usual_afterwards(study))
        .then(|| "nothing stands out in the days after".to_owned());
    let times = peaks.first().map_or(count, |lead| lead.day.n);
    let basis = (count > 1).then(|| match times {
        1 => "only one of those times has that day".to_owned(),
        _ => format!("that is the average of {}", so_many(times, "time")),
    });
    let told = told.must_say(afterwards).may_say(basis);
    let told = if count == 1 {
        told
    } else {
        told.about(effect.nights.days)
    };
    told.with_caveats(&effect.caveats)
}

/// Whether some days after the event are known, and none stands out from the event on.
fn is_usual_afterwards(study: &AroundStudy) -> bool {
    let mut days = study.around.iter().flat_map(|around| &around.days);
    days.any(|day| day.offset > 0 && day.departure().is_some())
        && study.each().all(|(outcome, around)| {
            let mut after = around.days.iter().filter(|day| day.offset >= 0);
            !after.any(|day| outcome.margin.is_some_and(|margin| day.stands_out(margin)))
        })
}

fn event(study: &AroundStudy, calendar: Calendar) -> String {
    match (&study.effect.effects.factor, &study.onsets[..]) {
        (Predictor::Days(_), [only]) => calendar.date(*only),
        (factor, [only]) => format!("{} on {}", subject(factor), calendar.date(*only)),
        (factor, _) => subject(factor),
    }
}

/// A night is dated by its morning, so the one at offset 0 comes before the event.
pub fn when(metric: &Metric, offset: i64) -> String {
    let count = offset.unsigned_abs() as usize;
    match (metric.timing, offset) {
        (Timing::Night, 0) => "the night before".to_owned(),
        (Timing::Night, 1) => "the night after".to_owned(),
        (Timing::Night, ..0) => format!("{} before", so_many(count + 1, "night")),
        (Timing::Night, _) => format!("{} after", so_many(count, "night")),
        (Timing::Day, 0) => "on the day".to_owned(),
        (Timing::Day, ..0) => format!("{} before", so_many(count, "day")),
        (Timing::Day, _) => format!("{} after", so_many(count, "day")),
    }
}
