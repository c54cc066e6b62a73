//! Gives an array new items without losing the comments among the old ones. JSON and TOML spell
//! arrays alike.

use serde_json::Value;

/// A stretch of the text between the brackets, other than a comma.
pub(super) enum Piece {
    Item {
        text: String,
        value: Option<String>,
    },
    /// White space and comments.
    Between(String),
}

/// The text of an array of `items`, in which those that were there keep their place. Nothing, if it
/// had no comments.
pub(super) fn respell(pieces: Vec<Piece>, items: &[Value]) -> Option<String> {
    pieces
        .iter()
        .find(|piece| matches!(piece, Piece::Between(text) if !text.trim().is_empty()))?;
    // From the end, since items are only ever added or replaced at the front.
    let (mut unplaced, mut reversed) = (items, Vec::new());
    let comma = |unplaced: &[Value]| {
        if unplaced.len() < items.len() {
            ","
        } else {
            ""
        }
    };
    for piece in pieces.into_iter().rev() {
        match (piece, unplaced.split_last()) {
            (Piece::Between(text), _) => reversed.push(text),
            (Piece::Item { text, value }, Some((last, rest)))
                if last.as_str() == value.as_deref() =>
            {
                reversed.push(format!("{text}{}", comma(unplaced)));
                unplaced = rest;
            }
            (Piece::Item { .. }, _) => {}
        }
    }
    let added: Vec<String> = unplaced.iter().map(Value::to_string).collect();
    let comma = if added.is_empty() {
        ""
    } else {
        comma(unplaced)
    };
    Some(format!(
        "[{}{comma}{}]",
        added.join(", "),
        reversed.into_iter().rev().collect::<String>()
    ))
}
