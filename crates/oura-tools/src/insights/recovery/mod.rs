//! `get_recovery_status`: one night against the wearer's own baseline.

mod figures;
mod reading;

use jiff::civil::Date;
use oura_analysis::metric::HRV;
use oura_analysis::{Cycle, Ongoing, RECOVERY_METRICS, Recovery, Tagging, baseline_days};
use oura_core::Days;
use oura_source::compute::Job;

use super::answer::Answer;
use super::caveats::{self, Nights};
use super::findings;
use super::load::{Loaded, Plan};
use super::question::{Question, ask};
use crate::reply::{self, Body, Findings, Reply};
use crate::request::{ArgumentError, Kind, Param};
use crate::{Tool, ToolError};
use figures::{Baseline, Figures, NightFigures};
pub use reading::NO_DIAGNOSIS;
use reading::{Reading, Status, without_a_night};

pub static TOOL: Tool = Tool {
    name: "get_recovery_status",
    title: "Recovery",
    description: "Last night's Oura readings against the wearer's own baseline: signs of strain, the week's HRV, and why the \
        scores moved. For \"should I train today?\" Do not diagnose.",
    params: &[Param::new(
        "date",
        Kind::Text,
        "The morning the night ended. Default: today",
    )],
    run: ask::<OneNight>,
};

const MOST_TAGS: usize = 6;

struct OneNight {
    day: Date,
}

impl Question for OneNight {
    fn read(answer: &mut Answer) -> Result<Self, ArgumentError> {
        Ok(Self {
            day: answer.date()?,
        })
    }

    fn plan(&self) -> Plan {
        let night = Days::ending(self.day, 1);
        let plan = Plan::default()
            .need(Recovery::needs(), Recovery::reads(self.day))
            .circumstances(&[&HRV], night);
        plan.tags(night.widened(1, 0), night)
            .phases(Cycle::phased_days(self.day))
    }

    fn answer(self, mut answer: Answer, loaded: &Loaded, _: &Job) -> Result<Reply, ToolError> {
        let Self { day } = self;
        let (night, baseline) = (Days::ending(day, 1), baseline_days(day));
        loaded.require(HRV.needs())?;
        caveats::failures(&mut answer, loaded);
        let has_night = loaded.records.has_night(day);
        let mut figures = Figures {
            status: Status::CannotTell.name(),
            nights: Nights {
                nights_asked: 1,
                nights_present: has_night.into(),
                days: night,
            },
            baseline: Baseline {
                days: baseline.into(),
                nights: loaded.records.night_count(baseline),
            },
            night: None,
        };
        let recovery = Recovery::new(&loaded.records, day);
        let findings = recovery
            .departures
            .iter()
            .map(|departure| figures::describe(departure, loaded))
            .collect();
        // No other night may stand in for a missing one. Oura may still have scored this one.
        if !has_night {
            let summary = without_a_night(&recovery, &caveats::no_night(&mut answer, loaded, day));
            return Ok(answer
                .finish(&summary, &figures, body(None, findings))
                .showing(vec![figures.for_people()])
                .into());
        }

        let reading = Reading::new(
            &recovery,
            Ongoing::all(&loaded.records, day, recovery.cycle.as_ref()),
            day,
        );
        let judged = || {
            recovery
                .departures
                .iter()
                .map(|departure| departure.finding)
        };
        let tested = judged().filter(|finding| finding.estimate.is_ok()).count();
        findings::explain_verdicts(&mut answer, judged(), tested);
        reading.explain(&mut answer);
        caveats::irregular_days(&mut answer, loaded, &RECOVERY_METRICS, night);
        caveats::equipment(&mut answer, loaded, &RECOVERY_METRICS, baseline.hull(night));
        caveats::travel(&mut answer, loaded, &[Days::ending(day, 4)]);
        caveats::zone(&mut answer, loaded, night);

        let tagging = Tagging::new(&loaded.records, night);
        let tags: Vec<&str> = tagging.telling_first().take(MOST_TAGS).collect();
        figures.status = reading.status.name();
        figures.night = Some(NightFigures::new(
            &recovery,
            &reading.ongoing,
            day,
            &tags,
            loaded,
        ));
        let insight = answer.finish(
            &reading.summary(&tags, loaded),
            &figures,
            body(Some(tested), findings),
        );
        Ok(insight.showing(vec![figures.for_people()]).into())
    }
}

fn body(tested: Option<usize>, findings: Vec<reply::Finding>) -> Body {
    Body::Findings(Findings {
        tested,
        findings,
        repeats_figures: true,
        parts: Vec::new(),
    })
}
