//! A window as the parameters of a request.

use jiff::{SignedDuration, Timestamp};
use oura_core::{Days, TimeRange, Window, shift};

/// What to ask the sandbox for. It leaves out the end day, and its dates are too wrong to trim by.
pub(crate) fn widen_for_sandbox(window: Window, now: Timestamp) -> Window {
    match window {
        Window::Days(range) => Window::Days(Days {
            last: shift(range.last, 1),
            ..range
        }),
        Window::Latest => {
            let start = now
                .checked_sub(SignedDuration::from_hours(48))
                .unwrap_or(now);
            Window::Times(TimeRange { start, end: now })
        }
        Window::Times(_) | Window::All => window,
    }
}

pub(crate) fn parameters(window: Window) -> Vec<(&'static str, String)> {
    match window {
        Window::Days(range) => vec![
            ("start_date", range.first.to_string()),
            ("end_date", range.last.to_string()),
        ],
        Window::Times(range) => {
            vec![
                ("start_datetime", range.start.to_string()),
                ("end_datetime", range.end.to_string()),
            ]
        }
        Window::Latest => vec![("latest", "true".to_owned())],
        Window::All => Vec::new(),
    }
}
