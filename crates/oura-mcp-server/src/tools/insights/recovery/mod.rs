//! `get_recovery_status`: one night against the wearer's own baseline.

mod reading;

use jiff::civil::Date;
use oura_analysis::metric::HRV;
use oura_analysis::{
    Contributor, Days, Departure, Finding, HrvWeek, Lasting, RECOVERY_METRICS, Recovery, Route, Shortfall, Signal,
    Strain, Tagging, baseline_days, contributors,
};
use serde_json::{Value, json};

use super::answer::Answer;
use super::caveats;
use super::findings::{self, rounded};
use super::load::{Loaded, Plan};
use super::wording::tag_name;
use crate::call::Call;
use crate::reply::{Reply, number};
use crate::tools::ToolError;
use reading::{Status, explain, summary};

pub(super) async fn status(call: &Call) -> Result<Reply, ToolError> {
    let mut answer = Answer::new(call);
    let day = answer.date()?;
    let (night, baseline) = (Days::ending(day, 1), baseline_days(day));
    let plan = Plan::default().need(Recovery::needs(), Recovery::reads(day)).circumstances(&[&HRV], night);
    let loaded = plan.need(Tagging::NEEDS, night.widened(1, 0)).load(call).await?.require_tags_for(call, night);
    loaded.require(HRV.needs())?;

    let recovery = Recovery::new(&loaded.records, day);
    let status = Status::of(&recovery);
    answer.field("status", status.name());
    answer.field("nights_asked", 1);
    answer.field("nights_present", usize::from(loaded.records.has_night(day)));
    let nights = caveats::present(&loaded, &[&HRV], baseline).len();
    let (start, end) = (baseline.first.to_string(), baseline.last.to_string());
    answer.field("baseline", json!({"start_date": start, "end_date": end, "nights": nights}));
    caveats::failures(&mut answer, &loaded);
    if !loaded.records.has_night(day) {
        return Ok(without_night(answer, &loaded, day));
    }

    let judged = || recovery.departures.iter().map(|departure| departure.finding);
    findings::explain_verdicts(&mut answer, judged(), judged().filter(|finding| finding.estimate.is_ok()).count());
    answer.field("findings", recovery.departures.iter().map(|each| describe(each, &loaded)).collect::<Value>());
    answer.field("strain", recovery.strain.as_ref().map(describe_strain));
    answer.field("hrv_week", recovery.hrv_week.map(describe_week));
    for (field, route) in [("readiness_contributors", Route::DailyReadiness), ("sleep_contributors", Route::DailySleep)]
    {
        let describe =
            |each: Contributor| (each.name, json!({"rating": number(each.rating, 0), "usual": number(each.usual, 0)}));
        answer.field(
            field,
            contributors(&loaded.records, route, day).into_iter().take(3).map(describe).collect::<Value>(),
        );
    }
    let tagging = Tagging::new(&loaded.records, night);
    let tags: Vec<&str> = tagging.telling_first().take(6).collect();
    answer.field(
        "tags",
        loaded.require(Tagging::NEEDS).ok().map(|()| tags.iter().map(|name| tag_name(name)).collect::<Value>()),
    );
    explain(&mut answer, &recovery, status);
    caveats::equipment(&mut answer, &loaded, &RECOVERY_METRICS, baseline.hull(night));
    caveats::travel(&mut answer, &loaded, &[Days::ending(day, 4)]);
    caveats::zone(&mut answer, &loaded, night);
    Ok(answer.finish(&summary(&recovery, status, day, &tags, &loaded)))
}

/// No other night may stand in for a missing one.
fn without_night(mut answer: Answer, loaded: &Loaded, day: Date) -> Reply {
    let none = Finding { n: 0, estimate: Err(Shortfall::NoValue) };
    answer.field("status", Status::CannotTell.name());
    answer.field(
        "findings",
        RECOVERY_METRICS.iter().map(|metric| findings::of_metric(metric, &none, loaded)).collect::<Value>(),
    );
    let why = caveats::no_night(&mut answer, loaded, day);
    answer.finish(&format!("Recovery cannot be told: {why}."))
}

fn describe(departure: &Departure, loaded: &Loaded) -> Value {
    let mut finding = findings::of_metric(departure.metric, &departure.finding, loaded);
    finding["value"] = rounded(departure.metric, departure.value);
    finding["usual"] = rounded(departure.metric, departure.usual);
    finding
}

fn describe_strain(strain: &Strain) -> Value {
    let signal = |signal: &Signal| {
        let mut described = json!({"metric": signal.metric.name, "z": number(signal.z, 1), "nights": signal.nights});
        if signal.recurring {
            described["recurring"] = true.into();
        }
        described
    };
    let mut described =
        json!({"checked": strain.judged.len(), "out": strain.out.iter().map(signal).collect::<Value>()});
    if !strain.lasting.is_empty() {
        let lasting = |each: &Lasting| {
            let [recent, earlier] = [each.recent, each.earlier].map(|median| rounded(each.metric, Some(median)));
            json!({"metric": each.metric.name, "recent": recent, "earlier": earlier})
        };
        described["lasting"] = strain.lasting.iter().map(lasting).collect();
    }
    if !strain.out.is_empty() {
        described["earlier_nights"] = strain.earlier_nights.into();
        described["earlier_nights_alike"] = strain.earlier_alike.into();
        described["last_alike"] = strain.last_alike.map(|day| day.to_string()).into();
    }
    described
}

fn describe_week(week: HrvWeek) -> Value {
    let position = match week.band {
        [low, _] if week.mean < low => "below",
        [_, high] if week.mean > high => "above",
        _ => "within",
    };
    json!({
        "mean_ms": number(week.mean, 1), "nights": week.nights, "band_ms": week.band.map(|ms| number(ms, 1)),
        "position": position, "weeks_as_far_pct": week.share_as_far.map(|share| number(100.0 * share, 0)),
    })
}
