//! Periods as the wearer has recorded them, and the names that tell of a cycle.
//!
//! Recorded periods give the cycles their dates. A recorded day within 7 days of another, or 14 of
//! a start, is of the same period. Where the temperature has no rhythm, the 13 nights before a
//! start are warm, in cycles of 21 to 45 days. The cycle that is going on is then taken to have the
//! median length, and has no phase once it is overdue. A start in the last eight days makes the
//! nights since cool.

use std::collections::BTreeSet;

use jiff::civil::Date;
use oura_core::{Days, days_between, shift};

use crate::factor::words;
use crate::{Point, Records};

/// A recorded day this soon after another, or after a start, is of the same period.
const SAME_PERIOD_DAYS: [i64; 2] = [7, 14];

#[rustfmt::skip]
const PERIOD: &[&str] = &[
    "period", "periods", "menstruation", "menstrual", "menstruating", "menses", "mens", "periode", "regel", "règles",
    "regla", "periodo", "período", "menstruación", "menstruação", "mestruazioni", "menstruatie", "kuukautiset", "okres",
    "месячные", "менструация", "生理", "月経", "月经", "생리",
];
/// What may stand beside such a word. "Rest period" and "period late" are something else.
#[rustfmt::skip]
const BESIDE_IT: &[&str] = &[
    "start", "starts", "started", "began", "begin", "first", "day", "1", "of", "my", "on", "got", "flow", "bleeding",
    "light", "medium", "heavy", "yes", "beginn", "début", "inicio", ",",
];
const WHOLE_NAMES: [&str; 6] = [
    "periodstart",
    "cyclestart",
    "cycleday1",
    "flowlight",
    "flowmedium",
    "flowheavy",
];
/// The starts of words. To keep too much out of a page does less harm than to let one of these in.
#[rustfmt::skip]
const ABOUT_THE_CYCLE: &[&str] = &[
    "period", "menstr", "pms", "pmdd", "premenstr", "ovulat", "luteal", "follicul", "spotting", "cramp", "bleeding",
    "flow", "tampon", "cervi", "fertil", "pregnan", "contracept", "birthcontrol", "iud", "bbt", "zyklus", "eisprung",
    "ciclo", "menopaus", "perimenopaus", "hotflash", "breast", "minipill", "progest", "estrogen", "oestrogen", "hormon",
];
const WHOLE_WORDS: [&str; 7] = ["cycle", "cd", "dpo", "lh", "opk", "pill", "hrt"];

/// Whether a tag or a column of this name marks the days of a period, or its first.
pub fn names_a_period(name: &str) -> bool {
    let words = words(name);
    let is_period = |word: &String| PERIOD.contains(&word.as_str());
    let says_no_more = words
        .iter()
        .all(|word| is_period(word) || BESIDE_IT.contains(&word.as_str()));
    (words.iter().any(is_period) && says_no_more) || WHOLE_NAMES.contains(&words.concat().as_str())
}

/// Whether a tag or a column of this name would tell a reader of the wearer's cycle.
pub fn is_about_the_cycle(name: &str) -> bool {
    let words = words(name);
    let is_telling = |word: &str| {
        WHOLE_WORDS.contains(&word)
            || PERIOD.contains(&word)
            || ABOUT_THE_CYCLE.iter().any(|start| word.starts_with(start))
    };
    names_a_period(name) || words.iter().any(|word| is_telling(word)) || is_telling(&words.concat())
}

/// The first day of each period that began within `days`, from tags and from
/// [`Records::add_period_days`].
pub fn period_starts(records: &Records, days: Days) -> Vec<Date> {
    let tags = records.tags.iter().filter(|tag| names_a_period(&tag.name));
    let recorded: BTreeSet<Date> = tags
        .map(|tag| tag.listed_on.first)
        .chain(records.period_days.iter().copied())
        .collect();
    let (mut starts, mut latest): (Vec<Date>, Option<Date>) = (Vec::new(), None);
    for day in recorded {
        let is_within = |earlier: Option<Date>, limit| {
            earlier.is_some_and(|earlier| days_between(earlier, day) <= limit)
        };
        if !is_within(latest, SAME_PERIOD_DAYS[0])
            && !is_within(starts.last().copied(), SAME_PERIOD_DAYS[1])
        {
            starts.push(day);
        }
        latest = Some(day);
    }
    starts.retain(|start| days.contains(*start));
    starts
}

/// The days on which periods began, going by the day of the cycle on some days, oldest first. Day 1
/// need not be among them.
pub fn starts_by_day_of_cycle(days_of_cycle: &[Point]) -> Vec<Date> {
    let firsts = days_of_cycle
        .chunk_by(|a, b| b.1 > a.1)
        .map(|cycle| cycle[0]);
    let plausible =
        firsts.filter(|(_, count)| (1.0..=*super::PLAUSIBLE_DAYS.end() as f64).contains(count));
    plausible
        .map(|(day, count)| shift(day, 1 - count as i64))
        .collect()
}

impl Records {
    /// Drops every tag whose name tells of a menstrual cycle.
    pub fn discard_tags_about_the_cycle(&mut self) {
        self.tags.retain(|tag| !is_about_the_cycle(&tag.name));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::vectors::day;

    #[test]
    fn only_a_name_that_says_no_more_than_period_marks_one() {
        for name in [
            "period",
            "Period start",
            "period_heavy",
            "Règles",
            "生理",
            "Period: yes",
            "Flow: heavy",
            "menstrual flow",
        ] {
            assert!(names_a_period(name) && is_about_the_cycle(name), "{name}");
        }
        for name in [
            "CD",
            "Pill",
            "Sore breasts",
            "flow",
            "rest period",
            "no period",
            "Period: no",
            "period late",
            "period cramps",
            "period_spotting",
            "period end",
        ] {
            assert!(!names_a_period(name) && is_about_the_cycle(name), "{name}");
        }
        for name in [
            "cycling", "pillow", "bicycle", "alcohol", "mood", "start", "day 1",
        ] {
            assert!(!is_about_the_cycle(name), "{name}");
        }
    }

    #[test]
    fn the_days_of_one_period_have_one_start() {
        let mut records = Records::new(day(99).into());
        records.add_period_days([3, 4, 6, 15, 31, 32, 58].map(day));
        assert_eq!(period_starts(&records, Days::ALL), [3, 31, 58].map(day));
    }
}
