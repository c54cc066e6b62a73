//! Dates in the spellings of spreadsheets, and times with their offset.

use jiff::civil::Date;
use jiff::fmt::temporal::Pieces;
use oura_core::Days;

use super::{Misread, month_names};

/// The places of the year, month and day: day first, month first, and year first.
const ORDERS: [[usize; 3]; 3] = [[2, 1, 0], [2, 0, 1], [0, 1, 2]];

/// Which order a file's dates are in: the one under which most of them are possible.
pub struct Orders {
    pub possible: Days,
    votes: [usize; 3],
    /// Whether the order was given, and not voted on.
    is_given: bool,
}

impl Orders {
    pub fn new(possible: Days) -> Self {
        Self {
            possible,
            votes: [0; 3],
            is_given: false,
        }
    }

    /// For a file whose owner has said whether the day or the month comes first.
    pub fn given(possible: Days, is_day_first: bool) -> Self {
        Self {
            possible,
            votes: [is_day_first.into(), (!is_day_first).into(), 0],
            is_given: true,
        }
    }

    /// Nothing, unless the dates that it has learnt from show either the day or the month to come
    /// first.
    pub fn is_day_first(&self) -> Option<bool> {
        let [day_first, month_first, year_first] = self.votes;
        (day_first != month_first && day_first.max(month_first) > year_first)
            .then_some(day_first > month_first)
    }

    pub fn learn(&mut self, text: &str) {
        if self.is_given || Pieces::parse(text).is_ok() {
            return;
        }
        for (order, day) in self.readings(text).into_iter().enumerate() {
            self.votes[order] += usize::from(day.is_some());
        }
    }

    pub fn read(&self, text: &str) -> Result<Date, Misread> {
        if let Some(day) = Pieces::parse(text)
            .ok()
            .map(|pieces| pieces.date())
            .or_else(|| month_names::date(text))
        {
            return Ok(day);
        }
        let most = self.votes.into_iter().max().unwrap_or_default();
        let readings = self.readings(text);
        let likeliest = readings
            .into_iter()
            .zip(self.votes)
            .filter(|(_, votes)| *votes == most);
        let mut days = likeliest.filter_map(|(day, _)| day);
        // A year of four digits at the start leaves no doubt, however the other dates are written.
        let begins_with_year = text.bytes().take_while(u8::is_ascii_digit).count() == 4;
        match days.next().or(readings[2].filter(|_| begins_with_year)) {
            Some(day) if days.all(|other| other == day) => Ok(day),
            Some(_) => Err(Misread::Ambiguous(
                "may have the day or the month first, and no other date shows which. Save the file with dates as \
                 YYYY-MM-DD",
            )),
            // Spreadsheets count from 1900 or from 1904, and a CSV does not say which.
            None if text
                .parse::<f64>()
                .is_ok_and(|days| (40_000.0..70_000.0).contains(&days)) =>
            {
                Err(Misread::Unreadable(
                    "is a spreadsheet's serial number; format the dates as YYYY-MM-DD",
                ))
            }
            None => Err(Misread::Unreadable(
                "is not a possible date; dates should be YYYY-MM-DD",
            )),
        }
    }

    /// The date under each order, without any weekday before it or time after it.
    fn readings(&self, text: &str) -> [Option<Date>; 3] {
        let after_weekday = text
            .split_once(' ')
            .filter(|(word, _)| !word.contains(char::is_numeric));
        let text = after_weekday.map_or(text, |(_, rest)| rest);
        let text = text
            .replace(['年', '月', '년', '월'], ".")
            .replace(". ", ".");
        let text = text
            .split([' ', '日', '일', '('])
            .next()
            .unwrap_or_default()
            .trim_end_matches(['.', ',']);
        let parts: Vec<&str> = text.split(['/', '.', '-']).collect();
        ORDERS.map(|places| {
            let [year, month, day] =
                places.map(|place| parts.get(place).filter(|_| parts.len() == 3).copied());
            let year = match year? {
                short if short.len() == 2 => 2000 + short.parse::<i16>().ok()?,
                long => long.parse().ok()?,
            };
            // No country writes the month first with points between.
            let is_unknown = places[1] == 0 && text.contains('.') && !self.is_given;
            let date = Date::new(year, month?.parse().ok()?, day?.parse().ok()?).ok()?;
            (!is_unknown && self.possible.contains(date)).then_some(date)
        })
    }
}

/// The time as Oura wrote it, or else in that spelling.
pub(super) fn moment(text: &str) -> Result<String, Misread> {
    let no_offset =
        Misread::Unreadable("has no UTC offset, so the moment that it means is unknown");
    let pieces = Pieces::parse(text)
        .map_err(|_| Misread::Unreadable("is not a time such as 2025-03-01T23:10:00-05:00"))?;
    let (time, offset) = pieces
        .time()
        .zip(pieces.to_numeric_offset())
        .ok_or(no_offset)?;
    let local = pieces.date().to_datetime(time);
    offset
        .to_timestamp(local)
        .map_err(|_| Misread::Unreadable("is not a possible time"))?;
    let bytes = text.as_bytes();
    let is_extended = bytes.len() >= 20
        && [bytes[4], bytes[13], bytes[16]] == *b"-::"
        && !text.contains(['[', ',']);
    if is_extended && bytes[10] == b'T' && (text.ends_with('Z') || bytes[bytes.len() - 3] == b':') {
        return Ok(text.to_owned());
    }
    let decimals = text.split_once(['.', ',']).map_or(0, |(_, rest)| {
        rest.bytes().take_while(u8::is_ascii_digit).count()
    });
    let minutes = offset.seconds().abs() / 60;
    let offset = match text.ends_with(['Z', 'z']) {
        true => "Z".to_owned(),
        false => format!(
            "{}{:02}:{:02}",
            if offset.is_negative() { '-' } else { '+' },
            minutes / 60,
            minutes % 60
        ),
    };
    Ok(format!("{local:.decimals$}{offset}"))
}

/// A time of day, such as `21:00:00+01:00`, is given as `T21:00:00+01:00`.
pub(super) fn moment_or_time(text: &str) -> Result<String, Misread> {
    const ANY_DAY: &str = "2020-01-01";
    if text.as_bytes().get(2) != Some(&b':') {
        return moment(text);
    }
    moment(&format!("{ANY_DAY}T{text}")).map(|moment| moment[ANY_DAY.len()..].to_owned())
}

/// The moment at which `day` has that time, if `text` is only a time of day.
pub fn on_day(text: &str, day: Date) -> Option<String> {
    text.starts_with('T').then(|| format!("{day}{text}"))
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn the_other_dates_of_a_file_show_which_comes_first() {
        let read = |texts: &[&str]| {
            let mut orders = Orders::new(Days {
                first: date(2015, 1, 1),
                last: date(2026, 6, 1),
            });
            texts.iter().for_each(|text| orders.learn(text));
            orders.read(texts[0])
        };
        for texts in [
            &["2025-03-02"][..],
            &["2025-03-02 00:00:00"],
            &["2025/3/2"],
            &["02.03.2025"],
            &["2. 3. 2025"],
            &["2025. 03. 02."],
            &["Sunday, March 2, 2025"],
            &["2 Mar 2025"],
            &["02-Mar-25"],
            &["March 2, 2025"],
            &["Sun 2nd Mar 2025 8:15 PM"],
            &["Sonntag, 2. März 2025"],
            &["2 de marzo de 2025"],
            &["2025年3月2日"],
            &["Sun 02.03.2025"],
            &["2025/3/2", "13/03/2025", "14/03/2025"],
            &["02/03/2025", "13/03/2025"],
            &["3/2/25 0:00", "3/13/25 0:00"],
            &["25/03/02", "25/03/03"],
        ] {
            assert_eq!(read(texts), Ok(date(2025, 3, 2)), "{texts:?}");
        }
        assert!(matches!(
            read(&["02/03/2025", "03/03/2025"]),
            Err(Misread::Ambiguous(_))
        ));
        assert!(
            matches!(read(&["45718"]), Err(Misread::Unreadable(cause)) if cause.contains("serial"))
        );
        assert!(
            read(&["2025-02-30"]).is_err()
                && read(&["Total"]).is_err()
                && read(&["March 2025"]).is_err()
        );
    }

    #[test]
    fn a_time_keeps_its_offset_and_is_refused_without_one() {
        for text in [
            "2025-03-01T23:10:00.000-05:00",
            "2025-03-01 23:10:00.000-05:00",
            "2025-03-01t23:10:00.000-0500",
        ] {
            assert_eq!(moment(text).as_deref(), Ok("2025-03-01T23:10:00.000-05:00"));
        }
        assert_eq!(
            moment("2025-03-01 23:10z").as_deref(),
            Ok("2025-03-01T23:10:00Z")
        );
        assert!(moment("2025-03-01T23:10:00").is_err() && moment("3/1/2025 23:10").is_err());
    }
}
