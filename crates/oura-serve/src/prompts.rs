//! The prompts. Their dates are worked out here, because a model often does not know today's.

use jiff::civil::Date;
use oura_core::sanitise::{inert, quoted};
use oura_core::shift;
use oura_source::Clock;
use oura_tools::Toolset;
use oura_tools::request::{Args, ArgumentError, Kind, Param, parse_day};

pub struct Prompt {
    pub name: &'static str,
    pub title: &'static str,
    pub description: &'static str,
    pub params: &'static [Param],
    /// It names only tools of the given sets.
    pub write: fn(&Args, &Clock, &[Toolset]) -> Result<String, ArgumentError>,
    /// Values for its one argument, the likeliest first, given today.
    suggest: fn(Date) -> Vec<String>,
}

impl Prompt {
    pub fn named(name: &str) -> Result<&'static Self, ArgumentError> {
        PROMPTS
            .iter()
            .find(|prompt| prompt.name == name)
            .ok_or_else(|| {
                let names = PROMPTS.each_ref().map(|prompt| prompt.name).join(", ");
                ArgumentError(format!(
                    "There is no prompt {}. The prompts are: {names}.",
                    quoted(name)
                ))
            })
    }

    /// The values of `argument` that begin with `typed`. It reads no data, since a client may ask
    /// at every keystroke.
    pub fn complete(&self, argument: &str, typed: &str, clock: &Clock) -> Vec<String> {
        let is_taken = self.params.iter().any(|param| param.name == argument);
        let (values, typed) = ((self.suggest)(clock.today()), typed.trim().to_lowercase());
        values
            .into_iter()
            .filter(|value| is_taken && value.starts_with(&typed))
            .take(31)
            .collect()
    }
}

const LONGEST_HUNCH: usize = 300;
const CARE: &str = "Contributors are ratings from 1 to 100, not measurements. Say which days are missing, and never count \
    them as zero. Do not diagnose.";
const TELLING: &str = "Lead with each reply's summary, which is the answer. A recorded change is a fact. For a cause, \
    keep the summary's own degree of certainty.";

pub static PROMPTS: [Prompt; 4] = [
    Prompt {
        name: "weekly_health_review",
        title: "Weekly health review",
        description: "Score trends, sleep timing, recovery signals and tags over recent days, with a few things to try.",
        params: &[Param::new(
            "days",
            Kind::Whole { min: 1, max: 366 },
            "Days to review, ending today. Default: 7",
        )],
        write: weekly_health_review,
        suggest: |_| {
            ["7", "14", "30", "60", "90", "180", "365"]
                .map(str::to_owned)
                .into()
        },
    },
    Prompt {
        name: "sleep_deep_dive",
        title: "Sleep deep dive",
        description: "One night's stages and contributors, set against the fortnight before it.",
        params: &[Param::new(
            "date",
            Kind::Text,
            "The morning on which the night ended: YYYY-MM-DD, or last night",
        )
        .required()],
        write: sleep_deep_dive,
        suggest: |today| {
            let dates = (0..3 * 366).map(|back| shift(today, -back).to_string());
            ["today", "yesterday"]
                .map(str::to_owned)
                .into_iter()
                .chain(dates)
                .collect()
        },
    },
    Prompt {
        name: "test_a_hunch",
        title: "Test a hunch",
        description: "From a hunch about a habit to what your history says, and a plan for an experiment that settles it.",
        params: &[Param::new(
            "hunch",
            Kind::Text,
            "Such as: magnesium helps me fall asleep",
        )],
        write: test_a_hunch,
        suggest: |_| Vec::new(),
    },
    Prompt {
        name: "morning_check_in",
        title: "Morning check-in",
        description: "How last night went, and what to log about yesterday.",
        params: &[],
        write: morning_check_in,
        suggest: |_| Vec::new(),
    },
];

fn weekly_health_review(
    args: &Args,
    clock: &Clock,
    toolsets: &[Toolset],
) -> Result<String, ArgumentError> {
    let days = args.whole("days").unwrap_or(7);
    let (first, last) = (shift(clock.today(), 1 - days), clock.today());
    let insights = "For those dates, call review_period, compare_periods, find_episodes and analyze_sleep_pattern. Call \
        get_recovery_status for last night. If my data is an export that ends earlier, say so, and review its last days.";
    let calls = match (
        toolsets.contains(&Toolset::Insights),
        toolsets.contains(&Toolset::Data),
    ) {
        (true, true) => format!(
            "{insights} Call get_enhanced_tags for those dates, and analyze_effect, with its default range, for the \
             commonest tags. {TELLING}"
        ),
        (true, false) => {
            format!(
                "{insights} For tags, call find_drivers for hrv_ms, with its default range. {TELLING}"
            )
        }
        (false, _) => "Call get_daily_summary and get_enhanced_tags for those dates.".to_owned(),
    };
    Ok(format!(
        "Review my Oura data for the {days} days from {first} to {last}. {calls} Then tell me:\n\
         1. How my sleep, readiness and activity scores moved.\n\
         2. When I slept, for how long, and how regularly.\n\
         3. What HRV, lowest pulse, temperature and stress say about my recovery.\n\
         4. What I tagged, and how the nights after those tags go.\n\
         End with two or three things to try.\n\n{CARE}"
    ))
}

fn sleep_deep_dive(
    args: &Args,
    clock: &Clock,
    toolsets: &[Toolset],
) -> Result<String, ArgumentError> {
    let day = parse_day(args, "date", clock)?.map_or_else(|| clock.today(), |(day, _)| day);
    let (first, eve) = (shift(day, -14), shift(day, -1));
    let insights = format!(
        "Call get_recovery_status and analyze_nights for that date, and get_metrics from {first} to {day} for sleep_score, total_sleep_min, \
         deep_sleep_min, rem_sleep_min, awake_min, sleep_latency_min, bedtime_h, hrv_ms and lowest_hr_bpm."
    );
    let course = "Call get_sleep_periods for that date with include_time_series";
    let calls = match (
        toolsets.contains(&Toolset::Insights),
        toolsets.contains(&Toolset::Data),
    ) {
        (true, true) => {
            format!("{insights} {course}, and get_daily_sleep from {first} to {day}. {TELLING}")
        }
        (true, false) => format!("{insights} {TELLING}"),
        (false, _) => format!(
            "{course}, get_daily_sleep and get_daily_summary from {first} to {day}, and get_enhanced_tags from {eve} to \
             {day}."
        ),
    };
    Ok(format!(
        "Look closely at my night that ended on the morning of {day}. {calls} Describe the night's stages, pulse and HRV, \
         and the contributors that helped or hurt its score. Set each against the fortnight before ({first} to {eve}), \
         and say what might explain anything unusual. Stages are the ring's least certain reading. If that night is \
         missing, say so, and do not use another.\n\n{CARE}"
    ))
}

fn morning_check_in(
    _: &Args,
    clock: &Clock,
    toolsets: &[Toolset],
) -> Result<String, ArgumentError> {
    let tool = if toolsets.contains(&Toolset::Insights) {
        "get_recovery_status"
    } else {
        "get_daily_summary for today"
    };
    let logging = match toolsets.contains(&Toolset::Log) {
        true => "Then ask me, in one question, what I did or took yesterday and how I feel now. Record my answer with one call \
            of log_entry: yesterday's habits as `last night`, and how I feel as `today`. Log only what I say.".to_owned(),
        false => format!("Then tell me in one line: {}.", oura_words::log::how_to_start(false)),
    };
    Ok(format!(
        "Good morning. Today is {}. Call {tool}, and tell me in two sentences how last night went. If it has not synced, say \
        so, and do not use another night. {logging} Do not diagnose.",
        clock.today()
    ))
}

fn test_a_hunch(args: &Args, clock: &Clock, toolsets: &[Toolset]) -> Result<String, ArgumentError> {
    let hunch = match args.text("hunch") {
        Some(text) => {
            let hunch =
                inert(&String::from_iter(text.chars().take(LONGEST_HUNCH))).replace('"', "'");
            format!("I have a hunch: \"{hunch}\".")
        }
        None => "I have a hunch about one of my habits: ask me what it is.".to_owned(),
    };
    let opening = format!(
        "{hunch} Help me find out whether it is true of me. Today is {}.",
        clock.today()
    );
    if !toolsets.contains(&Toolset::Insights) {
        return Ok(format!(
            "{opening} Call get_daily_summary and get_enhanced_tags for the last 90 days, and describe the nights with the \
             habit and without. Tell me that this cannot show a cause, and that planning an experiment takes this server's \
             insights toolset.\n\n{CARE}"
        ));
    }
    Ok(format!(
        "{opening}\n\
         1. Agree with me on the habit, and on the one metric that it should move. If it is a prescribed medication, stop: \
         I must not switch that on and off. Offer analyze_effect with since instead, and tell me to ask my doctor.\n\
         2. Call analyze_effect for that habit and metric, to see what my history says. If I never recorded the habit, go on. \
         If something stands out, call it again with breakdown=lag, to see whether it lingers.\n\
         3. Ask me for the smallest change that would matter, and for the day on which I can start.\n\
         4. Call plan_experiment with the metric, that effect, the start_date, and lingers if the habit may act for a second \
         night. If it takes longer than I can keep up, tell me what fewer weeks could find.\n\
         5. Give me the evenings on and off as a table, the code to keep, the command for the calendar file, and the day on \
         which to ask analyze_experiment for the verdict.\n\n{TELLING} Do not diagnose."
    ))
}
