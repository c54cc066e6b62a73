//! The brief: a few sentences and small charts, for an appointment.

use oura_chart::{Body, Timeline};
use oura_source::compute::Job;
use oura_study::{
    BriefQuestion, BriefStudy, Caveat, Disclosure, Loaded, Plan, Question, StudyError, When,
};
use oura_words::brief::{Brief, remark};
use oura_words::{Calendar, Form};

use super::timeline::{mark_since, panels};
use super::{Figure, MOST_METRICS, NO_DATA};
use crate::insights::arguments;
use crate::insights::request::Request;
use crate::insights::since::read_dates;
use crate::request::ArgumentError;

const DEFAULT_DAYS: i64 = 90;

/// The brief as a picture, which has only those of the journal's columns that were named.
pub(super) struct Pictured(BriefQuestion);

impl Question for Pictured {
    type Study = BriefStudy;

    fn add_to(&self, plan: Plan) -> Plan {
        let mut plan = self.0.add_to(plan);
        plan.disclosure = Some(Disclosure {
            cycle: false,
            private_tags: false,
            columns: self.0.metrics.clone().unwrap_or_default(),
        });
        plan
    }

    fn study(&self, loaded: &Loaded, job: &Job) -> Result<BriefStudy, StudyError> {
        self.0.study(loaded, job)
    }
}

pub(super) fn read_pictured(request: &mut Request) -> Result<Pictured, ArgumentError> {
    read(request).map(Pictured)
}

pub fn read(request: &mut Request) -> Result<BriefQuestion, ArgumentError> {
    let metrics = arguments::metrics(&request.call, &[])?;
    if metrics.len() > MOST_METRICS {
        return Err(ArgumentError(format!(
            "One page has room for {MOST_METRICS} `metrics`, not {}. Leave some out.",
            metrics.len()
        )));
    }
    let since = request
        .call
        .args
        .text("since")
        .is_some()
        .then(|| read_dates(request, Vec::new()))
        .transpose()?;
    Ok(BriefQuestion {
        metrics: Some(metrics).filter(|metrics| !metrics.is_empty()),
        range: match &since {
            Some(since) => since.range,
            None => request.range(DEFAULT_DAYS)?,
        },
        since: since.map(|since| since.date),
    })
}

pub fn words(study: &BriefStudy, loaded: &Loaded, calendar: Calendar) -> Brief {
    Brief::new(
        study,
        &Caveat::of_source(&loaded.source, Some(study.nights.days)),
        calendar,
    )
}

pub(super) fn figure(study: &BriefStudy, loaded: &Loaded, calendar: Calendar) -> Figure {
    let brief = words(study, loaded, calendar);
    let lines = [
        vec![brief.told.tell(Form::Shown, calendar).headline],
        brief.lines.clone(),
    ]
    .concat();
    Figure {
        body: small_charts(study, loaded).map_or(NO_DATA, |charts| Body::Brief(lines, charts)),
        words: brief.of_chart(study, calendar),
        days: study.nights.days,
        names: Vec::new(),
    }
}

/// Nothing, without a value to draw.
pub fn small_charts(study: &BriefStudy, loaded: &Loaded) -> Option<Timeline> {
    let days = study.nights.days;
    let shown = Vec::from_iter(
        study
            .shown
            .iter()
            .filter(|each| loaded.series(each.metric, days).extent(days).is_some()),
    );
    let trends = shown.iter().filter_map(|each| {
        study
            .trends
            .metrics
            .iter()
            .find(|trend| trend.metric == each.metric)
    });
    let mut timeline = panels(loaded, &study.trends, &Vec::from_iter(trends), &[]);
    timeline.is_compact = true;
    for (place, (panel, each)) in timeline.panels.iter_mut().zip(&shown).enumerate() {
        panel.usual.clear();
        panel.events.clear();
        panel.levels.clear();
        if let Some(since) = &study.since
            && let Some(own) = since.metrics.iter().find(|own| own.metric == each.metric)
        {
            mark_since(panel, since, own, days);
            if place > 0 {
                panel.events.iter_mut().for_each(|(_, name)| name.clear());
            }
        } else if let Some((When::Around(date, _), _)) = each.change {
            panel.events.push((date, String::new()));
        }
        panel.remark = remark(each, study);
    }
    (!shown.is_empty()).then_some(timeline)
}
