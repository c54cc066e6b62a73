//! How large a reply is, and may be: its length, and a cautious estimate of its tokens, without a
//! tokenizer's megabytes of vocabulary.
//!
//! Bytes divided by four would be far too low: JSON full of numbers and ids takes a token for about
//! every two bytes. Models also differ, so this aims well above o200k_base, and a test holds it
//! there.

use serde::Serialize;

pub const DEFAULT_TOKENS: usize = 20_000;
/// Gemini CLI and Codex cut the middle out of a text of about 40,000 characters. No character is
/// under one byte.
const DEFAULT_BYTES: usize = 38_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    tokens: usize,
    bytes: usize,
}

impl Size {
    /// A user who has raised the limit on tokens has a client that takes longer texts.
    pub fn limit(tokens: usize) -> Self {
        Self {
            tokens,
            bytes: if tokens <= DEFAULT_TOKENS {
                DEFAULT_BYTES
            } else {
                usize::MAX
            },
        }
    }

    /// Of `value` as JSON.
    pub fn of(value: &impl Serialize) -> Self {
        let text = serde_json::to_vec(value).unwrap_or_default();
        Self {
            tokens: tokens(&text),
            bytes: text.len(),
        }
    }

    /// The same, with the comma that parts it from the next item of a list.
    pub fn of_item(value: &impl Serialize) -> Self {
        Self::of(value)
            + Self {
                tokens: 1,
                bytes: 1,
            }
    }

    /// Of sentences that have so many tokens.
    pub const fn of_prose(tokens: usize) -> Self {
        Self {
            tokens,
            bytes: 5 * tokens,
        }
    }

    pub fn fits_in(self, limit: Self) -> bool {
        self.tokens <= limit.tokens && self.bytes <= limit.bytes
    }

    pub fn saturating_sub(self, other: Self) -> Self {
        Self {
            tokens: self.tokens.saturating_sub(other.tokens),
            bytes: self.bytes.saturating_sub(other.bytes),
        }
    }
}

impl std::ops::Add for Size {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            tokens: self.tokens + other.tokens,
            bytes: self.bytes + other.bytes,
        }
    }
}

impl std::iter::Sum for Size {
    fn sum<I: Iterator<Item = Self>>(sizes: I) -> Self {
        sizes.fold(Self::default(), |sum, size| sum + size)
    }
}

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

fn tokens(text: &[u8]) -> usize {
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
    let vowels = letters
        .iter()
        .filter(|letter| b"aeiouy".contains(&letter.to_ascii_lowercase()))
        .count();
    letters.len() <= 14
        && letters[1..].iter().all(u8::is_ascii_lowercase)
        && vowels * 5 >= letters.len()
}
