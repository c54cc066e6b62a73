//! Sentences, and how long they are.

/// In the first sentence of an answer.
pub const MOST_HEADLINE_WORDS: usize = 25;

pub fn capital(text: &str) -> String {
    let mut characters = text.chars();
    characters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(characters)
        .collect()
}

pub fn sentence(text: &str) -> String {
    capital(text) + "."
}

/// Those that are not empty, with spaces between.
pub fn joined(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let texts = Vec::from_iter(texts);
    Vec::from_iter(
        texts
            .iter()
            .map(AsRef::as_ref)
            .filter(|text| !text.is_empty()),
    )
    .join(" ")
}

/// Clauses that may have commas of their own: "a, b, and c".
pub(crate) fn clauses(mut clauses: Vec<String>) -> String {
    match clauses.pop() {
        Some(last) if !clauses.is_empty() => format!("{}, and {last}", clauses.join(", ")),
        last => last.unwrap_or_default(),
    }
}

pub fn word_count(text: &str) -> usize {
    text.split_whitespace().count()
}

/// "7 h 10 min" is one figure, and so is "8 April 2025".
pub(crate) fn figure_count(text: &str) -> usize {
    let mut count = 0;
    let mut before = "";
    for word in text.split_whitespace() {
        let is_number = word
            .trim_start_matches(['+', '-', '('])
            .starts_with(|first: char| first.is_ascii_digit());
        let is_year = word.starts_with("20") && before.starts_with(char::is_uppercase);
        count += usize::from(is_number && before != "h" && !is_year);
        before = word;
    }
    count
}

/// The headline that `write` makes of as many of `items` as fit, up to `most`, and the rest of them.
/// It has one at least.
pub(crate) fn as_many_as_fit<T>(
    items: &[T],
    most: usize,
    write: impl Fn(&[T]) -> String,
) -> (String, &[T]) {
    let mut count = items.len().min(most);
    while count > 1 && word_count(&write(&items[..count])) > MOST_HEADLINE_WORDS {
        count -= 1;
    }
    (write(&items[..count]), &items[count..])
}

/// "three", "12"
pub(crate) fn number_word(count: usize) -> String {
    let words = [
        "no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    ];
    words
        .get(count)
        .map_or_else(|| count.to_string(), |word| (*word).to_owned())
}

/// "three nights", "12 nights"
pub(crate) fn so_many(count: usize, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        number_word(count),
        if count == 1 { "" } else { "s" }
    )
}

/// "once", "twice", "three times"
pub(crate) fn times(count: usize) -> String {
    match count {
        1 => "once".to_owned(),
        2 => "twice".to_owned(),
        _ => so_many(count, "time"),
    }
}

/// "was" or "were", for a list of so many.
pub(crate) fn was(count: usize) -> &'static str {
    if count == 1 { "was" } else { "were" }
}
