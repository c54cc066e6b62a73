//! Dates whose month is a word.

use jiff::civil::Date;

/// English, German, French, Spanish, Italian, Portuguese, Dutch, the Nordic languages, Polish and
/// Russian. Any start of three letters or more will do, unless two months share it.
const MONTHS: [&str; 12] = [
    "january januar jänner janvier enero gennaio janeiro januari tammikuuta stycznia января январь",
    "february februar février fevrier febrero febbraio fevereiro februari helmikuuta lutego февраля февраль",
    "march märz maerz mrz mars marzo março maart mrt marts maaliskuuta marca марта",
    "april avril abril aprile huhtikuuta kwietnia апреля апрель",
    "may mai mayo maggio maio mei maj toukokuuta maja мая май",
    "june juni juin junio giugno junho kesäkuuta czerwca июня июнь",
    "july juli juillet julio luglio julho heinäkuuta lipca июля июль",
    "august août aout agosto augustus augusti elokuuta sierpnia августа",
    "september septembre septiembre settembre setembro syyskuuta września сентября сентябрь",
    "october oktober octobre octubre ottobre outubro lokakuuta października октября октябрь",
    "november novembre noviembre novembro listopada ноября ноябрь",
    "december dezember décembre decembre diciembre dicembre dezembro desember joulukuuta grudnia декабря декабрь",
];
/// Beside the month: a weekday, and words such as "of" and "nd".
const MOST_WORDS: usize = 5;

fn month(word: &str) -> Option<i8> {
    // It begins like March.
    if word == "marraskuuta" {
        return Some(11);
    }
    let is_start = |names: &&str| {
        word.chars().count() >= 3 && names.split(' ').any(|name| name.starts_with(word))
    };
    let mut months = (1..).zip(MONTHS).filter(|(_, names)| is_start(names));
    let (month, _) = months.next()?;
    months.next().is_none().then_some(month)
}

/// "2 Mar 2025", "Sunday, March 2nd, 2025", "02-Mar-25". A time of day may follow.
pub(super) fn date(text: &str) -> Option<Date> {
    if !text.contains(char::is_alphabetic) {
        return None;
    }
    let before_time = text
        .split_once(':')
        .map_or(text, |(start, _)| start.trim_end_matches(char::is_numeric));
    let text = before_time.to_lowercase();
    let runs = |is_of_run: fn(&char) -> bool| {
        Vec::from_iter(
            text.split(|each: char| !is_of_run(&each))
                .filter(|run| !run.is_empty()),
        )
    };
    let words = runs(|each| each.is_alphabetic());
    let (day, year): (i8, i16) = match runs(char::is_ascii_digit)[..] {
        _ if words.len() > MOST_WORDS => return None,
        [day, year] | [year, day] if year.len() == 4 => (day.parse().ok()?, year.parse().ok()?),
        [day, year] if year.len() == 2 => (day.parse().ok()?, 2000 + year.parse::<i16>().ok()?),
        _ => return None,
    };
    // A weekday comes before it, and "mar" is also Tuesday.
    Date::new(year, words.into_iter().rev().find_map(month)?, day).ok()
}
