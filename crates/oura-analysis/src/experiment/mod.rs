//! A randomised trial on one wearer: blocks of days with a habit and without, in an order that a
//! code decides.
//!
//! Nothing is stored, so the code holds the whole plan. Owners keep codes for months, and its
//! format must never change.

mod power;
mod trial;

use jiff::civil::Date;
use oura_core::{Days, days_between, shift};
use sha2::{Digest, Sha256};

use crate::Metric;
pub use power::{Precision, UsualNoise};
pub use trial::{Status, Trial};

/// The digest's last byte is the check, which leaves so many bits to order the pairs.
const MOST_PAIRS: i64 = 248;
const LONGEST_BLOCK_DAYS: i64 = 28;

/// Pairs of blocks, of which one has the habit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blocks {
    pub days: i64,
    pub pairs: i64,
    /// The nights at the start of each block that do not count, since the block before may linger
    /// in them.
    pub washout_nights: i64,
}

impl Blocks {
    /// As many pairs as fit in `weeks`.
    pub fn within(weeks: i64, lingers: bool) -> Self {
        let (days, washout_nights) = if lingers { (4, 1) } else { (2, 0) };
        Self {
            days,
            pairs: (weeks.saturating_mul(7) / (2 * days)).clamp(1, MOST_PAIRS),
            washout_nights,
        }
    }
}

/// What one night is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Assignment {
    /// The morning on which it ends. The habit belongs to the day before.
    pub morning: Date,
    pub is_on: bool,
    pub is_counted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CodeError {
    /// It does not have the parts of a code.
    Malformed,
    /// It has them, but fails its check.
    Mistyped,
    /// It passes its check, but has a format or a metric that this version does not know.
    Unknown,
}

/// ```
/// use jiff::civil::date;
/// use oura_analysis::{Blocks, Experiment, metric};
///
/// let planned = Experiment::draw(&metric::HRV, date(2026, 3, 2), Blocks::within(4, false), 7);
/// let read_back = Experiment::parse(&planned.code).unwrap();
/// assert!(read_back.assignments().eq(planned.assignments()));
/// assert_eq!(planned.assignments().filter(|night| night.is_on).count(), 14);
/// ```
#[derive(Clone, Debug)]
pub struct Experiment {
    pub code: String,
    pub metric: &'static Metric,
    pub blocks: Blocks,
    /// The mornings on which its nights end.
    pub mornings: Days,
    digest: [u8; 32],
}

impl Experiment {
    /// `seed` must be drawn at random, since it decides the order.
    pub fn draw(
        metric: &'static Metric,
        first_morning: Date,
        blocks: Blocks,
        mut seed: u16,
    ) -> Self {
        let Blocks {
            days,
            pairs,
            washout_nights,
        } = blocks;
        let plan = format!(
            "x1-{}-{}-{days}x{pairs}w{washout_nights}",
            first_morning.strftime("%Y%m%d"),
            metric.name
        );
        loop {
            let code = format!("{plan}-{seed:04x}");
            if let Some(digest) = checked_digest(&code) {
                return Self::new(code, metric, first_morning, blocks, digest);
            }
            seed = seed.wrapping_add(1);
        }
    }

    /// Letter case does not matter, and neither do spaces, quotes or dashes that an editor has
    /// changed.
    pub fn parse(text: &str) -> Result<Self, CodeError> {
        Self::parse_with(text, |_| None)
    }

    /// The same, where `supplied` finds a metric that is not in the table by its name.
    pub fn parse_with(
        text: &str,
        supplied: impl FnOnce(&str) -> Option<&'static Metric>,
    ) -> Result<Self, CodeError> {
        let text = text
            .replace(['\u{2010}', '\u{2011}', '–', '—', '−'], "-")
            .replace(char::is_whitespace, "");
        let code = text
            .trim_matches(|each: char| !each.is_alphanumeric())
            .to_lowercase();
        let parts = Vec::from_iter(code.split('-'));
        let [version, date, metric, blocks, _] = parts[..] else {
            return Err(CodeError::Malformed);
        };
        let digest = checked_digest(&code).ok_or(CodeError::Mistyped)?;
        let known = crate::metric::all()
            .find(|known| known.name == metric)
            .or_else(|| supplied(metric));
        let metric = known
            .filter(|_| version == "x1")
            .ok_or(CodeError::Unknown)?;
        let first_morning = Date::strptime("%Y%m%d", date).map_err(|_| CodeError::Mistyped)?;
        let blocks = parse_blocks(blocks).ok_or(CodeError::Mistyped)?;
        Ok(Self::new(code, metric, first_morning, blocks, digest))
    }

    fn new(
        code: String,
        metric: &'static Metric,
        first: Date,
        blocks: Blocks,
        digest: [u8; 32],
    ) -> Self {
        let mornings = Days {
            first,
            last: shift(first, 2 * blocks.days * blocks.pairs - 1),
        };
        Self {
            code,
            metric,
            blocks,
            mornings,
            digest,
        }
    }

    /// The days on which the wearer keeps to the habit, or does not.
    pub fn evenings(&self) -> Days {
        self.mornings.widened(1, -1)
    }

    /// Nothing for a morning outside the experiment.
    pub fn assignment(&self, morning: Date) -> Option<Assignment> {
        if !self.mornings.contains(morning) {
            return None;
        }
        let night = days_between(self.mornings.first, morning);
        let block = (night / self.blocks.days) as usize;
        let pair = block / 2;
        let starts_on = self.digest[pair / 8] >> (7 - pair % 8) & 1 == 1;
        let is_counted = night % self.blocks.days >= self.blocks.washout_nights;
        Some(Assignment {
            morning,
            is_on: starts_on == block.is_multiple_of(2),
            is_counted,
        })
    }

    pub fn assignments(&self) -> impl Iterator<Item = Assignment> {
        self.mornings
            .iter()
            .filter_map(|morning| self.assignment(morning))
    }
}

/// A slip of the hand passes this check once in 256 times.
fn checked_digest(code: &str) -> Option<[u8; 32]> {
    let digest: [u8; 32] = Sha256::digest(code).into();
    (digest[31] == 0).then_some(digest)
}

/// `2x7w0`
fn parse_blocks(text: &str) -> Option<Blocks> {
    let (days, rest) = text.split_once('x')?;
    let (pairs, washout_nights) = rest.split_once('w')?;
    let blocks = Blocks {
        days: days.parse().ok()?,
        pairs: pairs.parse().ok()?,
        washout_nights: washout_nights.parse().ok()?,
    };
    let is_possible = (1..=LONGEST_BLOCK_DAYS).contains(&blocks.days)
        && (1..=MOST_PAIRS).contains(&blocks.pairs)
        && (0..blocks.days).contains(&blocks.washout_nights);
    is_possible.then_some(blocks)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::metric::READINESS_SCORE;
    use crate::stats::vectors::day;

    pub(super) const CODE: &str = "x1-20260302-readiness_score-2x7w0-0281";

    #[test]
    fn the_known_code_gives_the_known_order() {
        let experiment = Experiment::parse(CODE).unwrap();
        let order = String::from_iter(
            experiment
                .assignments()
                .map(|night| if night.is_on { '1' } else { '0' }),
        );
        assert_eq!(
            (order.as_str(), experiment.mornings.first),
            ("1100001100111100001111000011", day(56))
        );
        assert_eq!(
            Experiment::draw(&READINESS_SCORE, day(56), Blocks::within(4, false), 0x0281).code,
            CODE
        );
    }

    #[test]
    fn a_code_survives_an_editor_but_not_a_slip() {
        let parse = |text: &str| Experiment::parse(text).map(|experiment| experiment.code);
        assert_eq!(
            parse(" `X1–20260302-Readiness_Score-\n2x7w0-0281`.").as_deref(),
            Ok(CODE)
        );
        assert_eq!(
            parse(&CODE.replace("0281", "0218")),
            Err(CodeError::Mistyped)
        );
        assert_eq!(
            parse(&CODE.replace("0302", "0303")),
            Err(CodeError::Mistyped)
        );
        assert_eq!(
            parse("x1-20260302-readiness_score"),
            Err(CodeError::Malformed)
        );
        let passing = |plan: &str| {
            (0..=u16::MAX)
                .map(|seed| format!("{plan}-{seed:04x}"))
                .find(|code| checked_digest(code).is_some())
                .unwrap()
        };
        assert_eq!(
            parse(&passing("x2-20260302-hrv_ms-2x7w0")),
            Err(CodeError::Unknown)
        );
        for blocks in ["0x7w0", "2x999w0", "2x7w2", "2x7"] {
            assert_eq!(
                parse(&passing(&format!("x1-20260302-hrv_ms-{blocks}"))),
                Err(CodeError::Mistyped)
            );
        }
    }

    #[test]
    fn a_habit_that_lingers_gets_longer_blocks_whose_first_night_does_not_count() {
        let experiment =
            Experiment::draw(&READINESS_SCORE, day(0), Blocks::within(8, true), u16::MAX);
        let nights = Vec::from_iter(experiment.assignments());
        assert_eq!(nights.len(), 56);
        assert!(nights.chunks(4).all(|block| {
            block
                .iter()
                .map(|night| night.is_counted)
                .eq([false, true, true, true])
        }));
        assert!(
            nights
                .chunks(8)
                .all(|pair| pair.iter().filter(|night| night.is_on).count() == 4)
        );
    }
}
