//! The sleep diary: a row for each night.

use oura_analysis::Metric;
use oura_chart::{Body, Diary, DiaryRow};
use oura_study::{DiaryNight, DiaryQuestion, DiaryStudy, Loaded};
use oura_words::measures::short_date;
use oura_words::prose::joined;
use oura_words::{Calendar, diary};

use super::{Figure, MOST_METRICS, NO_DATA, misuse, read_metrics};
use crate::insights::request::Request;
use crate::request::ArgumentError;

const MOST_DAYS: i64 = 31;

pub(super) fn read(request: &mut Request) -> Result<DiaryQuestion, ArgumentError> {
    let entries = read_metrics(&request.call, &[], 0..=MOST_METRICS, "`metrics`")?;
    let range = request.range(DiaryQuestion::USUAL_DAYS)?;
    if range.count() > MOST_DAYS {
        let fault = format!(
            "has room for {MOST_DAYS} nights, not {}: make several, or use kind=schedule",
            range.count()
        );
        return Err(misuse(&request.call, &fault));
    }
    Ok(DiaryQuestion { range, entries })
}

pub(super) fn figure(study: &DiaryStudy, _: &Loaded, calendar: Calendar) -> Figure {
    Figure {
        words: diary::of_chart(study, calendar),
        body: table(study).map_or(NO_DATA, Body::Diary),
        days: study.nights.days,
        names: Vec::new(),
    }
}

/// Nothing, without any night.
pub fn table(study: &DiaryStudy) -> Option<Diary> {
    (study.nights.present > 0).then(|| Diary {
        headings: study
            .columns
            .iter()
            .map(|(metric, _)| diary::heading(metric))
            .collect(),
        rows: study.rows.iter().map(|night| row(study, night)).collect(),
        means: diary::means(study),
    })
}

fn row(study: &DiaryStudy, night: &DiaryNight) -> DiaryRow {
    let cells = diary::cells(study, night);
    let named = |((metric, _), cell): (&(&Metric, _), &String)| {
        format!("\n{}: {cell}", joined(diary::heading(metric)))
    };
    DiaryRow {
        day: night.day,
        readout: short_date(night.day)
            + &String::from_iter(study.columns.iter().zip(&cells).map(named)),
        cells,
        in_bed: night.in_bed.map(|sleep| [sleep.bedtime, sleep.waking]),
        asleep: night.asleep.clone(),
        entries: diary::entries(night),
    }
}
