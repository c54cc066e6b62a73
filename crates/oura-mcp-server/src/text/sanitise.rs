//! Other people's text, made safe to put among our own words.

pub use oura_analysis::visible;
pub use oura_history::phrases::quoted;

const LONGEST_TAG: usize = 40;

/// Control characters, and the marks that make a terminal or a page reorder what follows.
pub fn is_active(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}')
}

/// `text` with every character that a terminal would act on spelt out.
pub fn inert(text: &str) -> String {
    visible(text)
        .chars()
        .map(|each| if is_active(each) { each.escape_default().to_string() } else { each.to_string() })
        .collect()
}

/// The wearer's own text, cut to a length that cannot crowd out the answer.
pub fn tag_name(name: &str) -> String {
    let name = visible(name);
    let mut characters = name.chars().map(|each| if is_active(each) { ' ' } else { each });
    let shown: String = characters.by_ref().take(LONGEST_TAG).collect();
    if characters.next().is_some() { format!("{shown}...") } else { shown }
}

/// In quotes, so that a tag cannot pass for our words.
pub fn tag(name: &str) -> String {
    format!("\"{}\"", tag_name(name).replace('"', "'"))
}
