//! The table of the tools that answer a question, in place of listing documents. `oura-analysis` does the computing.

mod answer;
mod arguments;
mod caveats;
mod chart;
mod comparison;
mod drivers;
mod effect;
mod factors;
mod findings;
mod load;
mod metrics;
mod pattern;
mod query;
mod recovery;
mod report;
mod trend;
mod wording;

use super::{END_DATE, Tool};
use crate::request::{Kind, Param};

const fn start_date(description: &'static str) -> Param {
    Param::new("start_date", Kind::Text, description)
}

const YEAR_BACK: Param = start_date("YYYY-MM-DD or like -3y. Default: a year up to end_date");
const METRICS: Param = Param::new("metrics", Kind::List, "As in get_metrics");

pub(super) static TOOLS: [Tool; 9] = [
    Tool {
        name: "get_metrics",
        title: "Metrics",
        description: "A small table of metrics by day or period, with each one's mean and spread. A night is dated by \
            the morning it ends. Null is missing, not zero.",
        params: &[
            Param::new(
                "metrics",
                Kind::List,
                "sleep_score readiness_score activity_score hrv_ms lowest_hr_bpm sleep_hr_bpm breaths_per_min \
                 total_sleep_min deep_sleep_min rem_sleep_min light_sleep_min awake_min sleep_latency_min \
                 sleep_efficiency_pct bedtime_h wake_time_h sleep_24h_min temperature_deviation_c spo2_pct \
                 breathing_disturbance_index steps active_kcal total_kcal sedentary_min workout_min stress_high_min \
                 recovery_high_min vo2_max vascular_age_y",
            )
            .required(),
            start_date("YYYY-MM-DD or like -30d. Default: 14 days, or more to suit by"),
            END_DATE,
            Param::new("by", Kind::Choice(metrics::groupings), "Default: day. Use month for years"),
        ],
        run: |call| Box::pin(metrics::table(call)),
    },
    Tool {
        name: "get_recovery_status",
        title: "Recovery",
        description: "Last night against the wearer's own baseline: signs of strain, the week's HRV, and why the \
            scores moved. For \"should I train today?\"",
        params: &[Param::new("date", Kind::Text, "The morning the night ended. Default: today")],
        run: |call| Box::pin(recovery::status(call)),
    },
    Tool {
        name: "analyze_trend",
        title: "Trend",
        description: "Whether metrics are rising or falling: change per 30 days, and dates of lasting shifts.",
        params: &[METRICS.required(), YEAR_BACK, END_DATE],
        run: |call| Box::pin(trend::analyze(call)),
    },
    Tool {
        name: "compare_periods",
        title: "Two periods",
        description: "A range minus a baseline period, and whether the difference is more than usual drift.",
        params: &[
            Param::new("metrics", Kind::List, "As in get_metrics. Default: the main eight"),
            start_date("YYYY-MM-DD or like -30d. Default: 14 days up to end_date"),
            END_DATE,
            Param::new("baseline_start_date", Kind::Text, "Default: as long as the range"),
            Param::new("baseline_end_date", Kind::Text, "Default: the day before start_date"),
        ],
        run: |call| Box::pin(comparison::compare(call)),
    },
    Tool {
        name: "analyze_effect",
        title: "Effect of a tag or habit",
        description: "How the night after a tag, workout, metric or listed dates differs, allowing for weekdays and \
            drift. Give factor or days. Associations, not causes.",
        params: &[
            Param::new("factor", Kind::Text, "A tag such as alcohol; workout; late_workout; or a metric"),
            Param::new("days", Kind::List, "Dates on which it happened (not the mornings after), or spans as A..B"),
            Param::new("metrics", Kind::List, "Outcomes, as in get_metrics. Default: the main six"),
            YEAR_BACK,
            END_DATE,
        ],
        run: |call| Box::pin(effect::analyze(call)),
    },
    Tool {
        name: "find_drivers",
        title: "What goes with a metric",
        description: "Screens every tag and habit against one metric, strongest evidence first, with false discoveries \
            controlled. For \"what goes with my best nights?\"",
        params: &[Param::new("metric", Kind::Text, "As in get_metrics").required(), YEAR_BACK, END_DATE],
        run: |call| Box::pin(drivers::find(call)),
    },
    Tool {
        name: "analyze_sleep_pattern",
        title: "Sleep pattern",
        description: "Sleep regularity, usual times, chronotype, social jetlag and sleep debt.",
        params: &[
            start_date("YYYY-MM-DD or like -90d. Default: 28 days up to end_date"),
            END_DATE,
            Param::new("free_days", Kind::List, "Weekdays with no alarm. Default: sat, sun"),
            Param::new("sleep_need_hours", Kind::Number { min: 3.0, max: 14.0 }, "Default: 8"),
        ],
        run: |call| Box::pin(pattern::analyze(call)),
    },
    Tool {
        name: "query_sql",
        title: "SQL query",
        description: "One read-only SQLite SELECT, for lists, counts, records and joins. It gives no uncertainty: for \
            effects and trends use the other tools. Tables hold only start_date..end_date, and join on day (YYYY-MM-DD):\n\
            days(day, each metric of get_metrics): every date, null where missing\n\
            sleep_periods(id, day, type, is_main, TIMES, time_in_bed_min, total_sleep_min, hrv_ms and such)\n\
            workouts(id, day, activity, intensity, label, source, TIMES, duration_min, calories_kcal, distance_m)\n\
            tags(id, day, end_day, name, code, comment, TIMES): an evening bears on the night date(day, '+1 day')\n\
            sessions(id, day, type, mood, TIMES, duration_min)\n\
            heart_rate(day, time_local, time_utc, bpm, source): dense in workouts, which skews a mean\n\
            TIMES is start_local, end_local, start_utc, end_utc, as YYYY-MM-DD HH:MM:SS. Also today(), median(), \
            stdev(). Full schema: SELECT sql FROM sqlite_schema.",
        params: &[
            Param::new("sql", Kind::Text, "The query").required(),
            start_date("YYYY-MM-DD or like -3y. Default: a year (31 days with heart_rate), or all of an export"),
            Param::new("end_date", Kind::Text, "Inclusive. Default: today, or the end of an export"),
        ],
        run: |call| Box::pin(query::run(call)),
    },
    Tool {
        name: CHART_TOOL,
        title: "Chart",
        description: "A picture, and a caption with its figures to pass on. Each kind takes only its own arguments:\n\
            timeline(metrics): by day, with the usual range and tags\n\
            night(date): stages, pulse and HRV\n\
            calendar(metrics: one): heat map\n\
            schedule: bedtimes and naps\n\
            effect(factor or days, metrics?): as analyze_effect\n\
            scatter(metrics: the factor, then the outcome)\n\
            All but night take start_date and end_date.",
        params: &[
            Param::new(
                "kind",
                Kind::Choice(chart::kinds),
                "One of timeline, night, calendar, schedule, effect, scatter",
            )
            .required(),
            Param::new("metrics", Kind::List, "As in get_metrics; at most 8"),
            Param::new("date", Kind::Text, "The morning the night ended. Default: today"),
            Param::new("factor", Kind::Text, "As in analyze_effect"),
            Param::new("days", Kind::List, "As in analyze_effect"),
            start_date("YYYY-MM-DD or like -3y. Default: 90 days for timeline, 28 for schedule, else a year"),
            END_DATE,
        ],
        run: |call| Box::pin(chart::render(call)),
    },
];

/// The one tool that answers with a picture.
pub const CHART_TOOL: &str = "render_chart";

/// What the `report` command runs. It is in no toolset, since a page is too long for a chat.
pub static REPORT: Tool = Tool {
    name: "report",
    title: "Report",
    description: "One self-contained HTML page.",
    params: &[start_date("Default: 90 days up to end_date"), END_DATE],
    run: |call| Box::pin(report::write(call)),
};

#[cfg(test)]
mod tests {
    #[test]
    fn the_model_is_told_every_metric() {
        let told: Vec<&str> = super::TOOLS[0].params[0].description.split(' ').collect();
        assert_eq!(told, oura_analysis::METRICS.map(|metric| metric.name));
    }

    #[test]
    fn the_model_is_told_every_table_and_no_column_that_is_not_there() {
        let description = super::TOOLS[7].description.replace("TIMES,", "start_local,").replace("TIMES)", "end_utc)");
        for table in crate::sql::TABLES {
            let (_, rest) = description.split_once(&format!("\n{}(", table.name)).unwrap();
            let told = rest.split(')').next().unwrap().split(", ").filter_map(|words| words.split(' ').next());
            assert!(told.filter(|name| *name != "each").all(|name| table.column_names().any(|own| own == name)));
        }
    }
}
