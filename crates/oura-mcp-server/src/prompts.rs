//! The two prompts. Their dates are worked out here, because a model often does not know today's.

use oura_api::add_days;

use crate::request::{Args, ArgumentError, Clock, Kind, Param, parse_day};

pub struct Prompt {
    pub name: &'static str,
    pub title: &'static str,
    pub description: &'static str,
    pub params: &'static [Param],
    pub write: fn(&Args, &Clock) -> Result<String, ArgumentError>,
}

const CARE: &str = "Contributors are ratings from 1 to 100, not measurements. Say which days are missing, and never count \
    them as zero. Single nights vary a lot, so do not present a small difference as a finding. Do not diagnose.";

pub static PROMPTS: [Prompt; 2] = [
    Prompt {
        name: "weekly_health_review",
        title: "Weekly health review",
        description: "Score trends, sleep timing, recovery signals and tags over recent days, with a few things to try.",
        params: &[Param::new("days", Kind::Whole { min: 1, max: 366 }, "Days to review, ending today. Default: 7")],
        write: weekly_health_review,
    },
    Prompt {
        name: "sleep_deep_dive",
        title: "Sleep deep dive",
        description: "One night's stages and contributors, set against the fortnight before it.",
        params: &[
            Param::new("date", Kind::Text, "The morning on which the night ended: YYYY-MM-DD, or today").required()
        ],
        write: sleep_deep_dive,
    },
];

fn weekly_health_review(args: &Args, clock: &Clock) -> Result<String, ArgumentError> {
    let days = args.whole("days").unwrap_or(7);
    let (first, last) = (add_days(clock.today(), 1 - days), clock.today());
    Ok(format!(
        "Review my Oura data for the {days} days from {first} to {last}. Call get_daily_summary and get_enhanced_tags \
         for those dates, then tell me:\n\
         1. How my sleep, readiness and activity scores moved.\n\
         2. When I slept, for how long, and how regularly.\n\
         3. What HRV, lowest pulse, temperature and stress say about my recovery.\n\
         4. What I tagged, and how the night after each tag went.\n\
         End with two or three things to try.\n\n{CARE}"
    ))
}

fn sleep_deep_dive(args: &Args, clock: &Clock) -> Result<String, ArgumentError> {
    let day = parse_day(args, "date", clock)?.map_or_else(|| clock.today(), |(day, _)| day);
    let (first, eve) = (add_days(day, -14), add_days(day, -1));
    Ok(format!(
        "Look closely at my night that ended on the morning of {day}. Call get_sleep_periods for that date with \
         include_time_series, get_daily_sleep and get_daily_summary from {first} to {day}, and get_enhanced_tags from \
         {eve} to {day}. Describe the night's stages, pulse and HRV, and the contributors that helped or hurt its score. \
         Set each against the fortnight before ({first} to {eve}), and say what might explain anything unusual. Stages are \
         the ring's least certain reading. If that night is missing, say so, and do not use another.\n\n{CARE}"
    ))
}
