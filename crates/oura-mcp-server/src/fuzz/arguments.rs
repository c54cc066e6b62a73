//! A tool or a prompt and a zone on the first line, then one argument a line.

use jiff::tz::TimeZone;
use oura_serve::prompts::Prompt;
use oura_tools::request::Args;
use oura_tools::{Toolbox, ToolboxConfig};

use super::scene::{self, IMPORTED};
use super::{headed, verdict};

pub(super) fn check(input: &[u8]) -> bool {
    let Some((head, rest)) = headed(input) else {
        return false;
    };
    let (name, zone) = head.split_once(' ').unwrap_or((head, "UTC"));
    let settings = ToolboxConfig {
        zone: TimeZone::get(zone).ok(),
        ..scene::export_settings(IMPORTED.path())
    };
    let (toolbox, mut given) = (
        Toolbox::new(settings).unwrap(),
        scene::arguments(String::from_utf8_lossy(rest).lines()),
    );
    if let Ok(prompt) = Prompt::named(name) {
        let clock = toolbox.clock();
        let args = Args::check(prompt.params, given);
        let text = args.and_then(|args| (prompt.write)(&args, &clock, toolbox.toolsets()));
        return text
            .inspect_err(|error| verdict::assert_plain(&error.0))
            .is_ok();
    }
    // SQLite parses the query, and a slow one is no fault.
    given
        .entry("sql")
        .and_modify(|sql| *sql = "SELECT count(*), max(day) FROM days".into());
    verdict::judge(&scene::run(&toolbox, name, given), input)
}

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let seeds = [
        "get_daily_summary\nstart_date=20260610\nend_date=2026-06-12T23:30:00-08:00",
        "get_sleep_periods Pacific/Apia\nstart_date=-30y\nend_date=yesterday\ninclude_time_series=yes",
        "get_enhanced_tags\nstart_date=2026-05-01\nend_date=9999-12-31",
        "get_heart_rate Australia/Lord_Howe\nstart_datetime=2026-06-10T22:00:00+02:00\nend_datetime=2026-06-11\naggregate=hour",
        "get_heart_rate America/Santiago\nstart_datetime=2026-06-10 07:00[Asia/Kathmandu]\nend_datetime=now\nlatest=1",
        "get_heart_rate\nnight=2026-06-10\naggregate=DAY",
        "get_ring_battery_level Pacific/Kiritimati\nstart_datetime=-6h\nend_datetime=-30min",
        "get_metrics\nmetrics=[\"hrv\", \"deep sleep\"]\nby=weekday\nstart_date=2026-05-01\nend_date=today",
        "get_recovery_status\ndate=2026-06-14",
        "analyze_trend\nmetrics=hrv rhr\nstart_date=2026-05-01\nend_date=2026-06-15",
        "compare_periods\nstart_date=2026-06-01\nend_date=2026-06-14\nbaseline_start_date=2026-05-01\nbaseline_end_date=2026-05-20",
        "analyze_effect\ndays=2026-05-03..2026-05-09, 2026-06-01 to 2026-06-04\nmetrics=hrv\nend_date=2026-06-15",
        "analyze_effect\nfactor=alcohol\nmetrics=readiness\nend_date=2026-06-15",
        "review_period\ngoals=sleep>=7h30,bedtime<=23:00\nend_date=2026-06-15",
        "analyze_effect\nsince=2026-05-01\nmetrics=hrv\nend_date=2026-06-15",
        "analyze_effect\nfactor=bedtime\nbreakdown=dose\nadjust=workout:running,nap\nend_date=2026-06-15",
        "analyze_effect\nfactor=session:rest\nbreakdown=lag\nend_date=2026-06-15",
        "analyze_experiment\ncode=x1-20260302-readiness_score-2x7w0-0281",
        "plan_experiment\nmetric=hrv\nweeks=5\neffect=3\nlingers=true\nhabit=a;b",
        "test_a_hunch\nhunch=tea keeps me awake",
        "analyze_nights\ndate=2026-06-15",
        "find_drivers\nmetric=sleep_score\nend_date=2026-06-15",
        "analyze_sleep_pattern\nfree_days=fri,saturdays\nsleep_need_hours=7.5\nend_date=2026-06-15",
        "query_sql\nsql=any\nstart_date=2026-06-01\nend_date=-2w",
        "render_chart\nkind=timeline\nmetrics=steps\nstart_date=2026-06-01\nend_date=2026-06-15",
        "render_chart\nkind=calendar\nmetrics=hrv\nstart_date=2026-06-01\nend_date=2026-06-15",
        "render_chart\nkind=schedule\nstart_date=2026-06-01\nend_date=2026-06-15",
        "weekly_health_review\ndays=14",
        "sleep_deep_dive\ndate=-1m",
    ];
    seeds.map(Into::into).into()
}
