//! Other people's text, made safe to put among our own words.

const LONGEST_TAG: usize = 40;
/// Words that Oura's codes write without their spaces.
const RUN_TOGETHER: [&str; 12] = [
    "late meal",
    "late work",
    "late exercise",
    "late caffeine",
    "late screen time",
    "screen time",
    "no caffeine",
    "no alcohol",
    "jet lag",
    "cold shower",
    "ear plugs",
    "sleep mask",
];

/// Control characters, and the marks that make a terminal or a page reorder what follows.
pub fn is_active(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}')
}

/// `text` with every character that a terminal would act on spelt out.
pub fn inert(text: &str) -> String {
    visible(text)
        .chars()
        .map(|each| {
            if is_active(each) {
                each.escape_default().to_string()
            } else {
                each.to_string()
            }
        })
        .collect()
}

/// Where a spreadsheet that expects another separator would start a cell.
const CELL_ENDS: [char; 4] = [';', '\t', '\r', '\n'];

fn starts_a_formula(piece: &str) -> bool {
    piece
        .trim_start_matches(|each: char| each.is_whitespace() || each == '"')
        .starts_with(['=', '+', '-', '@'])
}

/// For a cell of a CSV: with an apostrophe before each sign that could start a formula. CSV often
/// goes to a terminal too, so its controls are spelt out.
pub fn defused(text: &str) -> String {
    let piece = |piece: &str| {
        let guard = if starts_a_formula(piece) { "'" } else { "" };
        let body = piece.trim_end_matches(['\t', '\r', '\n']);
        format!("{guard}{}{}", inert(body), &piece[body.len()..])
    };
    text.split_inclusive(CELL_ENDS).map(piece).collect()
}

/// Without those apostrophes.
pub fn undefused(cell: &str) -> String {
    let pieces = cell.split_inclusive(CELL_ENDS);
    pieces
        .map(|piece| {
            piece
                .strip_prefix('\'')
                .filter(|rest| starts_a_formula(rest))
                .unwrap_or(piece)
        })
        .collect()
}

/// The wearer's own text, cut to a length that cannot crowd out the answer.
pub fn tag_name(name: &str) -> String {
    let name = visible(name);
    let mut characters = name
        .chars()
        .map(|each| if is_active(each) { ' ' } else { each });
    let shown: String = characters.by_ref().take(LONGEST_TAG).collect();
    if characters.next().is_some() {
        format!("{shown}...")
    } else {
        shown
    }
}

/// The same as it is read out: Oura's `latemeal` and `hot_bedroom` are "late meal" and "hot
/// bedroom". Asking for either spelling finds the tag.
pub fn tag_words(name: &str) -> String {
    let is_code = name
        .bytes()
        .all(|byte| byte.is_ascii_lowercase() || byte == b'_')
        && !name.starts_with('_');
    if !is_code {
        return tag_name(name);
    }
    let spelt = |word| {
        RUN_TOGETHER
            .into_iter()
            .find(|words| words.replace(' ', "") == word)
            .unwrap_or(word)
    };
    tag_name(&Vec::from_iter(name.split('_').map(spelt)).join(" "))
}

/// A workout's activity: `strengthTraining` is "strength training".
pub fn activity_words(name: &str) -> String {
    let mut words = String::new();
    for character in name.chars() {
        if character.is_ascii_uppercase() && words.ends_with(|last: char| last.is_ascii_lowercase())
        {
            words.extend([' ', character.to_ascii_lowercase()]);
        } else {
            words.push(character);
        }
    }
    tag_words(&words)
}

/// In quotes, so that a tag cannot pass for our words.
pub fn tag(name: &str) -> String {
    format!("\"{}\"", tag_words(name).replace('"', "'"))
}

/// `text` without Unicode's tag characters. People cannot see them, but a model reads them as
/// letters, so they could carry instructions.
pub fn visible(text: &str) -> String {
    text.replace(
        |character| ('\u{e0000}'..='\u{e007f}').contains(&character),
        "",
    )
}

/// A caller's text as it may appear in an error: short, and with nothing that a terminal would act
/// on.
pub fn quoted(text: &str) -> String {
    let text = visible(text);
    let mut characters = text.chars().flat_map(char::escape_debug);
    let shown: String = characters.by_ref().take(60).collect();
    format!(
        "`{shown}{}`",
        if characters.next().is_some() {
            "..."
        } else {
            ""
        }
    )
}
