//! The nights that follow a session of meditation, breathing or rest in Oura's app.

use std::collections::BTreeSet;

use jiff::civil::Date;
use oura_core::{Days, Moment, shift};
use serde::Deserialize;

use super::night_after;
use crate::Series;

/// One of Oura's session documents.
#[derive(Clone, Debug, Deserialize)]
pub struct Session {
    day: Date,
    #[serde(rename = "type")]
    kind: Option<String>,
    start_datetime: Option<Moment>,
}

impl Session {
    pub const FIELDS: &[&str] = &["type", "start_datetime"];
    /// As Oura spells them.
    pub const KINDS: &[&str] = &[
        "breathing",
        "meditation",
        "nap",
        "relaxation",
        "rest",
        "body_status",
    ];
}

#[derive(Clone, Debug)]
pub struct Sessions {
    /// Nothing for those of any kind.
    pub kind: Option<String>,
    pub nights: BTreeSet<Date>,
    known: Vec<Days>,
}

impl Sessions {
    /// The lack of a session means "none" only on the `known` days.
    pub fn new(sessions: &[Session], kind: Option<&str>, known: Vec<Days>) -> Self {
        let meant = sessions
            .iter()
            .filter(|session| kind.is_none() || session.kind.as_deref() == kind);
        let nights = meant
            .map(|session| night_after(session.day, session.start_datetime))
            .collect();
        Self {
            kind: kind.map(str::to_owned),
            nights,
            known,
        }
    }

    pub(super) fn series(&self, range: Days) -> Series {
        let is_known = |day: &Date| self.known.iter().any(|days| days.contains(shift(*day, -1)));
        range
            .iter()
            .filter(is_known)
            .map(|day| (day, self.nights.contains(&day).into()))
            .collect()
    }
}
