//! A cautious estimate of the tokens in a text, without a tokenizer's megabytes of vocabulary.
//!
//! Bytes divided by four would be far too low: JSON full of numbers and ids takes a token for about every two bytes.
//! Models also differ, so this aims well above o200k_base, and a test holds it there.

use serde::Serialize;

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Letter,
    Digit,
    Space,
    Sign,
    /// A byte of a character outside ASCII, which in a rare script is a token by itself.
    Wide,
}

fn class(byte: u8) -> Class {
    match byte {
        b'a'..=b'z' | b'A'..=b'Z' => Class::Letter,
        b'0'..=b'9' => Class::Digit,
        b' ' => Class::Space,
        0x80.. => Class::Wide,
        _ => Class::Sign,
    }
}

/// In `value` as JSON.
pub fn tokens(value: &impl Serialize) -> usize {
    let text = serde_json::to_vec(value).unwrap_or_default();
    let runs = text.chunk_by(|a, b| class(*a) == class(*b));
    runs.map(|run| match class(run[0]) {
        Class::Letter if looks_like_a_word(run) => run.len().div_ceil(5),
        Class::Letter => (run.len() * 3).div_ceil(4),
        Class::Digit | Class::Sign => run.len().div_ceil(2),
        // One space joins the word after it.
        Class::Space => run.len() / 2,
        Class::Wide => run.len(),
    })
    .sum()
}

fn looks_like_a_word(letters: &[u8]) -> bool {
    let vowels = letters.iter().filter(|letter| b"aeiouy".contains(&letter.to_ascii_lowercase())).count();
    letters.len() <= 14 && letters[1..].iter().all(u8::is_ascii_lowercase) && vowels * 5 >= letters.len()
}
