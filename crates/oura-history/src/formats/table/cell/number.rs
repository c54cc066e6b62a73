//! Numbers, with a point or a comma for the decimals and any mark between thousands.
//!
//! `1,250` has two readings. The column's bounds rule one out if they can, then the rest of the
//! file, and otherwise nobody can tell.

use serde_json::Value;

use super::Misread;

#[derive(Clone, Copy)]
pub struct Scale {
    min: i32,
    max: i32,
    /// Whether the API writes it as an integer. A fraction is still kept.
    is_whole: bool,
}

impl Scale {
    pub const fn whole(min: i32, max: i32) -> Self {
        Self {
            min,
            max,
            is_whole: true,
        }
    }

    pub const fn real(min: i32, max: i32) -> Self {
        Self {
            min,
            max,
            is_whole: false,
        }
    }

    pub fn holds(self, number: f64) -> bool {
        (f64::from(self.min)..=f64::from(self.max)).contains(&number)
    }

    fn value(self, number: f64) -> Value {
        if self.is_whole && number.fract() == 0.0 {
            (number as i64).into()
        } else {
            number.into()
        }
    }
}

/// How many cells could be read only with a decimal point, and how many only with a decimal comma.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    points: usize,
    commas: usize,
}

impl Marks {
    pub const POINT: Self = Self {
        points: 1,
        commas: 0,
    };
    pub const COMMA: Self = Self {
        points: 0,
        commas: 1,
    };

    pub fn learn(&mut self, text: &str, scale: Scale) {
        self.count(readings(text).map(|number| number.filter(|number| scale.holds(*number))));
    }

    pub fn count(&mut self, readings: Readings) {
        match readings {
            [Some(_), None] => self.points += 1,
            [None, Some(_)] => self.commas += 1,
            _ => {}
        }
    }

    /// The one reading that there is, or that the other cells speak for.
    pub fn choose(&self, readings: Readings) -> Option<f64> {
        match readings {
            [only, None] | [None, only] => only,
            [Some(point), Some(comma)] if point == comma || self.points > self.commas => {
                Some(point)
            }
            [_, comma] => comma.filter(|_| self.commas > self.points),
        }
    }

    pub fn read(&self, text: &str, scale: Scale) -> Result<Value, Misread> {
        let readings = text
            .parse::<i32>()
            .map_or_else(|_| readings(text), |whole| [Some(whole.into()); 2]);
        let possible = readings.map(|number| number.filter(|number| scale.holds(*number)));
        let number = match possible {
            _ if let Some(number) = self.choose(possible) => number,
            [None, None] if readings == [None, None] => {
                return Err(Misread::Unreadable("is not a number"));
            }
            [None, None] => {
                return Err(Misread::Unreadable("is outside what that column can hold"));
            }
            // This is how Oura itself writes such a column.
            [Some(point), Some(_)] if !scale.is_whole && text.contains('.') => point,
            _ => {
                return Err(Misread::Ambiguous(
                    "may have decimals or thousands, and no other number shows which. Save the file with no \
                     thousands separator and a decimal point",
                ));
            }
        };
        Ok(scale.value(number))
    }
}

/// With a decimal point, and with a decimal comma.
pub type Readings = [Option<f64>; 2];

pub fn readings(text: &str) -> Readings {
    // Nearly every number is this plain, and the general way takes ten times as long.
    let (whole, fraction) = text.split_once(['.', ',']).unwrap_or((text, ""));
    let are_digits =
        |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    if are_digits(text) {
        [text.parse().ok(); 2]
    } else if !are_digits(whole) || !are_digits(fraction) || fraction.len() == 3 {
        [('.', ','), (',', '.')].map(|(decimal, thousands)| reading(text, decimal, thousands))
    } else if text.contains('.') {
        [text.parse().ok(), None]
    } else {
        [None, text.replace(',', ".").parse().ok()]
    }
}

fn reading(text: &str, decimal: char, thousands: char) -> Option<f64> {
    let (sign, text) = text
        .strip_prefix(['-', '\u{2212}'])
        .map_or(("", text.trim_start_matches('+')), |rest| ("-", rest));
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once(decimal).unwrap_or((mantissa, ""));
    let groups: Vec<&str> = whole
        .split([thousands, ' ', '\u{a0}', '\u{202f}', '\'', '\u{2019}'])
        .collect();
    let is_grouped = (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    let are_digits = groups
        .iter()
        .chain([&fraction])
        .all(|part| part.bytes().all(|byte| byte.is_ascii_digit()));
    (are_digits && (groups.len() == 1 || is_grouped)).then(|| {
        format!("{sign}{}.{fraction}e{exponent}", groups.concat())
            .parse()
            .ok()
    })?
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[track_caller]
    fn check(others: &[&str], text: &str, scale: Scale, expected: Result<Value, &str>) {
        let mut marks = Marks::default();
        others
            .iter()
            .for_each(|other| marks.learn(other, Scale::real(0, 1_000_000)));
        let read = marks
            .read(text, scale)
            .map_err(|misread| format!("{misread:?}"));
        match expected {
            Ok(value) => assert_eq!(read, Ok(value)),
            Err(cause) => assert!(
                read.as_ref().is_err_and(|error| error.contains(cause)),
                "{read:?}"
            ),
        }
    }

    #[test]
    fn a_number_is_read_where_it_has_one_reading_and_refused_where_it_has_two() {
        let (breaths, steps, metres) = (
            Scale::real(-99, 99),
            Scale::whole(0, 999_999),
            Scale::real(0, 999_999),
        );
        for text in ["14.125", "14,125", "1.4125E+1", "+14.125"] {
            check(&[], text, breaths, Ok(json!(14.125)));
        }
        check(&[], "\u{2212}0,1", breaths, Ok(json!(-0.1)));
        check(&[], "54", breaths, Ok(json!(54.0)));
        check(&[], "38.0", steps, Ok(json!(38)));
        check(&[], "8\u{a0}800", steps, Ok(json!(8800)));
        check(&["14.25"], "8,800", steps, Ok(json!(8800)));
        check(&["14,25"], "8.800", steps, Ok(json!(8800)));
        check(&["14,25"], "1,250", metres, Ok(json!(1.25)));
        check(&[], "1.250", metres, Ok(json!(1.25)));
        check(&[], "1.250,5", metres, Ok(json!(1250.5)));
        check(&[], "1,250", metres, Err("Ambiguous"));
        check(&[], "8.800", steps, Err("Ambiguous"));
        check(&[], "14125", breaths, Err("outside"));
        for text in ["inf", "1e999"] {
            assert!(Marks::default().read(text, metres).is_err());
        }
        for text in [
            "about 5", "5-", "(5)", "1,2,3", "-", ".", "e5", "14. Mai", "#DIV/0!",
        ] {
            check(&[], text, metres, Err("not a number"));
        }
    }
}
