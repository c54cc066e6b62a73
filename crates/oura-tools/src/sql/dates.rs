//! The days that a query speaks of, so that its tables can hold them. Otherwise it would count
//! nothing there, and say 0.
//!
//! SQLite does not tell what a query compares its days with, so this reads the dates that are
//! written in it.

use jiff::Span;
use jiff::civil::Date;
use oura_core::{Days, EARLIEST_DAY, shift};

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    /// The content of a string.
    Text(&'a str),
    Word(&'a str),
    Sign(char),
}

/// Which days beside its own a date lets in.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Earlier,
    None,
    Later,
    /// It is negated or computed with, or it sorts days into groups and leaves none out.
    Any,
    /// It stands in no comparison that can be seen.
    Unknown,
}

/// "Before today" and the like only leave out days that are not over, and ask for no more history
/// than no date does.
const RECENT_DAYS: i64 = 7;

#[derive(Clone, Copy)]
pub(super) struct NamedDays {
    /// From the first day that the query may mean to the last, with `Date::MIN` or `Date::MAX` for
    /// an open end.
    pub days: Days,
    /// Whether each of its dates is plainly compared with something.
    pub are_bounds: bool,
}

/// Nothing, if `sql` has no date.
pub(super) fn named_days(sql: &str, today: Date) -> Option<NamedDays> {
    let sql = sql.to_ascii_lowercase();
    let tokens = tokens(&sql);
    let named = Vec::from_iter(dates(&tokens, today).into_iter().filter(|(days, reach)| {
        *reach != Reach::Earlier || days.first < shift(today, -RECENT_DAYS)
    }));
    if named.iter().any(|(_, reach)| *reach == Reach::Any)
        || (named.is_empty() && has_a_row_for_each_year(&tokens))
    {
        return Some(NamedDays {
            days: Days::ALL,
            are_bounds: false,
        });
    }
    let (earliest, first_reach) = *named
        .iter()
        .min_by_key(|(days, reach)| (days.first, *reach != Reach::Earlier))?;
    let (latest, last_reach) = *named
        .iter()
        .max_by_key(|(days, reach)| (days.last, *reach == Reach::Later))?;
    let days = Days {
        first: if first_reach == Reach::Earlier {
            Date::MIN
        } else {
            earliest.first
        },
        last: if last_reach == Reach::Later {
            Date::MAX
        } else {
            latest.last
        },
    };
    Some(NamedDays {
        days,
        are_bounds: named.iter().all(|(_, reach)| *reach != Reach::Unknown),
    })
}

fn dates(tokens: &[Token], today: Date) -> Vec<(Days, Reach)> {
    let mut dates = Vec::new();
    for (place, token) in tokens.iter().enumerate() {
        let before = &tokens[..place];
        let days = match *token {
            Token::Text("now") | Token::Word("today" | "current_date" | "current_timestamp") => {
                Some(Days::ending(today, 1))
            }
            Token::Text(text) => period(text, today).or_else(|| year_within(text, before, today)),
            Token::Word(word) => year_within(word, before, today),
            Token::Sign(_) => None,
        };
        if let Some(days) = days {
            let (days, after) = modified(days, &tokens[place + 1..]);
            dates.push((days, reach(before, after)));
        } else if let Token::Text(text) = *token {
            match before {
                // A pattern such as '202_-01%'.
                [.., Token::Word("like" | "glob")] if text.starts_with("20") => {
                    dates.push((Days::ALL, Reach::Any))
                }
                // A modifier of a date that is not written out, as in
                // `date((SELECT max(day) ...), '-2 years')`.
                [.., other, Token::Sign(')'), Token::Sign(',')] if *other != Token::Sign('(') => {
                    dates.extend(
                        apply(text, today).map(|day| (Days::ending(day, 1), Reach::Unknown)),
                    );
                }
                _ => {}
            }
        }
    }
    dates
}

/// A year that is not written as the start of a date, such as 2024 or '03/2024', in a condition on
/// a date.
fn year_within(text: &str, before: &[Token], today: Date) -> Option<Days> {
    let is_a_date = |name: &str| {
        ["day", "year", "_local", "_utc"]
            .iter()
            .any(|end| name.ends_with(end))
    };
    let mut condition = before
        .iter()
        .rev()
        .take_while(|token| !matches!(token, Token::Word("where" | "on" | "select")));
    let is_of_a_date = condition.any(|token| matches!(token, Token::Word(name) if is_a_date(name)));
    let year = text
        .split('/')
        .find(|part| part.len() == 4)
        .filter(|_| is_of_a_date)?;
    // So that the 2000 of a `LIMIT` or of calories is not one.
    period(year, today).filter(|days| days.first >= EARLIEST_DAY)
}

fn has_a_row_for_each_year(tokens: &[Token]) -> bool {
    let first_four = [
        Token::Word("1"),
        Token::Sign(','),
        Token::Word("4"),
        Token::Sign(')'),
    ];
    tokens.contains(&Token::Text("%y")) || tokens.windows(4).any(|four| four == first_four)
}

fn tokens(sql: &str) -> Vec<Token<'_>> {
    let is_of_a_word = |each: char| each.is_alphanumeric() || each == '_';
    let mut tokens = Vec::new();
    let mut rest = sql.trim_start();
    while let Some(first) = rest.chars().next() {
        rest = if let Some(string) = rest.strip_prefix('\'') {
            let (text, after) = string.split_once('\'').unwrap_or((string, ""));
            tokens.push(Token::Text(text));
            after
        } else if rest.starts_with("--") {
            rest.split_once('\n').map_or("", |(_, after)| after)
        } else if rest.starts_with("/*") {
            rest.split_once("*/").map_or("", |(_, after)| after)
        } else if is_of_a_word(first) {
            let (word, after) =
                rest.split_at(rest.find(|each| !is_of_a_word(each)).unwrap_or(rest.len()));
            tokens.push(Token::Word(word));
            after
        } else {
            tokens.push(Token::Sign(first));
            &rest[first.len_utf8()..]
        }
        .trim_start();
    }
    tokens
}

/// The year, month or day with which `text` begins, as `2024%` or `2024-03-05 22:00` does.
fn period(text: &str, today: Date) -> Option<Days> {
    let text = text.trim_start_matches(['%', '*']);
    let digits = &text[..text
        .find(|each: char| !each.is_ascii_digit() && each != '-')
        .unwrap_or(text.len())];
    let mut parts = digits.split('-');
    let year = parts.next().filter(|year| year.len() == 4)?.parse().ok();
    let year = year.filter(|year| (1900..=today.year() + 1).contains(year))?;
    let mut next_part = || {
        parts
            .next()
            .filter(|part| part.len() == 2)
            .and_then(|part| part.parse().ok())
    };
    let whole_year = Date::new(year, 1, 1).ok()?;
    let Some(month) = next_part().and_then(|month| Date::new(year, month, 1).ok()) else {
        return Some(Days {
            first: whole_year,
            last: whole_year.last_of_year(),
        });
    };
    Some(
        match next_part().and_then(|day| Date::new(year, month.month(), day).ok()) {
            Some(day) => Days::ending(day, 1),
            None => Days {
                first: month,
                last: month.last_of_month(),
            },
        },
    )
}

/// `days` after the modifiers that follow them, as in `date(today(), '-2 years')`, and the tokens
/// after those.
fn modified<'a>(mut days: Days, mut after: &'a [Token<'a>]) -> (Days, &'a [Token<'a>]) {
    if let [Token::Sign('('), Token::Sign(')'), rest @ ..] = after {
        after = rest;
    }
    while let [Token::Sign(','), Token::Text(modifier), rest @ ..] = after
        && let Some(day) = apply(modifier, days.first)
    {
        days = Days::ending(day, 1);
        after = rest;
    }
    (days, after)
}

fn apply(modifier: &str, day: Date) -> Option<Date> {
    let (count, unit) = match modifier.trim() {
        "start of year" => return Some(day.first_of_year()),
        "start of month" => return Some(day.first_of_month()),
        "start of day" | "localtime" | "utc" => return Some(day),
        weekday if weekday.starts_with("weekday") => return Some(day),
        other => other.split_once(' ')?,
    };
    let count: f64 = count.parse().ok()?;
    let span = match unit.trim().trim_end_matches('s') {
        "year" => Span::new().try_years(count.floor() as i64),
        "month" => Span::new().try_months(count.floor() as i64),
        "day" => Span::new().try_days(count.floor() as i64),
        "hour" => Span::new().try_days((count / 24.0).floor() as i64),
        _ => return None,
    };
    Some(span.map_or(EARLIEST_DAY, |span| day.saturating_add(span)))
}

fn reach(before: &[Token], after: &[Token]) -> Reach {
    match by_comparison(before, after) {
        Reach::Unknown => Reach::Unknown,
        reach if leaves_days_out(before) => reach,
        _ => Reach::Any,
    }
}

/// Whether the condition that follows is one that rows must meet. That of a `CASE` or a `FILTER` is
/// not.
fn leaves_days_out(mut before: &[Token]) -> bool {
    loop {
        match before {
            [
                ..,
                Token::Word("filter"),
                Token::Sign('('),
                Token::Word("where"),
            ]
            | [
                ..,
                Token::Word("not"),
                Token::Sign('(') | Token::Word("day"),
            ]
            | [.., Token::Word("select" | "when" | "by")]
            | [] => return false,
            [.., Token::Word("where" | "on" | "having")] => return true,
            [rest @ .., _] => before = rest,
        }
    }
}

/// Going by the comparison that stands beside a date.
fn by_comparison(mut before: &[Token], mut after: &[Token]) -> Reach {
    // Past any functions around it.
    while let [rest @ .., Token::Word(name), Token::Sign('(')] = before
        && ["date", "datetime", "julianday", "unixepoch"].contains(name)
    {
        before = rest;
    }
    while let [Token::Sign(')'), rest @ ..] = after {
        after = rest;
    }
    let mut list = before;
    while let [rest @ .., Token::Text(_) | Token::Word(_), Token::Sign(',')] = list {
        list = rest;
    }
    match (before, after) {
        (
            [.., Token::Sign('<'), Token::Sign('>')] | [.., Token::Sign('!'), Token::Sign('=')],
            _,
        )
        | ([.., Token::Word("not"), Token::Word(_)] | [.., Token::Sign('-')], _)
        | (
            _,
            [Token::Sign('-' | '|'), ..] | [Token::Sign(','), Token::Text(_), Token::Sign('|'), ..],
        ) => Reach::Any,
        ([.., Token::Sign('<')] | [.., Token::Sign('<'), Token::Sign('=')], _) => Reach::Earlier,
        ([.., Token::Sign('>')] | [.., Token::Sign('>'), Token::Sign('=')], _) => Reach::Later,
        (_, [Token::Sign('>'), ..]) => Reach::Earlier,
        (_, [Token::Sign('<'), ..]) => Reach::Later,
        (
            [
                ..,
                Token::Sign('=') | Token::Word("like" | "glob" | "between" | "and"),
            ],
            _,
        ) => Reach::None,
        _ if matches!(list, [.., Token::Word("in"), Token::Sign('(')]) => Reach::None,
        _ => Reach::Unknown,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_query_names_the_days_that_it_could_count() {
        for (condition, expected) in [
            ("steps > 2024 -- since '2020'", "none"),
            ("day = date(other, '+1 day')", "none"),
            ("day < today() AND total_kcal > 2000", "none"),
            ("day LIKE '2024%'", "2024-01-01 2024-12-31"),
            (
                "strftime('%Y-%m', day) = '2024-02'",
                "2024-02-01 2024-02-29",
            ),
            (
                "cast(strftime('%Y', day) AS int) IN (2023, 2024)",
                "2023-01-01 2024-12-31",
            ),
            (
                "day BETWEEN '2024-03-01' AND date('2024-03-01', '+9 days')",
                "2024-03-01 2024-03-10",
            ),
            ("start_local >= '2024-03-05 22:00'", "2024-03-05 open"),
            (
                "'2024-03-05' <= day AND day < '2025-01-01'",
                "2024-03-05 2025-01-01",
            ),
            ("day < date('2024-03-05')", "open 2024-03-05"),
            ("'2024-03-05' > day", "open 2024-03-05"),
            ("day < '2024-03-05' OR day > '2025-03-05'", "open open"),
            (
                "day >= date(today(), '-2 years', 'start of year')",
                "2024-01-01 open",
            ),
            ("day = date('now', '-400 days')", "2025-05-11 2025-05-11"),
            ("julianday(today()) - julianday(day) < 800", "open open"),
            ("1 GROUP BY strftime('%Y', day)", "open open"),
            ("1 GROUP BY substr(day, 1, 4)", "open open"),
            ("1 GROUP BY day >= '2026-03-01'", "open open"),
            (
                "1 HAVING count(*) FILTER (WHERE day >= '2026-03-01')",
                "open open",
            ),
            ("day NOT LIKE '2026%'", "open open"),
            ("NOT (day >= '2026-01-01')", "open open"),
            ("day GLOB '202[34]*'", "open open"),
            ("day >= date('now', '-' || 800 || ' days')", "open open"),
            (
                "strftime('%Y', day) = cast(strftime('%Y', 'now') - 1 AS text)",
                "open open",
            ),
            (
                "steps IS NOT NULL AND day BETWEEN 2023 AND 2024",
                "2023-01-01 2024-12-31",
            ),
            (
                "strftime('%m/%Y', day) = '03/2024'",
                "2024-01-01 2024-12-31",
            ),
            (
                "day >= date((SELECT max(day) FROM days), '-2 years')",
                "2024-06-15 2024-06-15",
            ),
            (
                "julianday(day) >= julianday(today(), '-2 days')",
                "2026-06-13 open",
            ),
        ] {
            let days = named_days(
                &format!("SELECT * FROM days WHERE {condition}"),
                jiff::civil::date(2026, 6, 15),
            );
            let end = |day: Date| {
                if [Date::MIN, Date::MAX].contains(&day) {
                    "open".into()
                } else {
                    day.to_string()
                }
            };
            let found = days.map_or("none".to_owned(), |NamedDays { days, .. }| {
                format!("{} {}", end(days.first), end(days.last))
            });
            assert_eq!(found, expected, "{condition}");
        }
    }
}
