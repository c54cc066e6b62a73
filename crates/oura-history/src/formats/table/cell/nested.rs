//! A cell that holds an object or a list: JSON in the Hub's files, and a Python literal in the
//! per-type ones.

use std::iter::Peekable;
use std::str::Chars;

use serde_json::Value;

use super::Misread;
use crate::formats::limits;

const UNREADABLE: Misread =
    Misread::Unreadable("is neither JSON nor a Python literal of the right kind");

/// `opening` is the bracket that it must begin with.
pub(super) fn read(text: &str, opening: char) -> Result<Value, Misread> {
    if !text.starts_with(opening) {
        return Err(UNREADABLE);
    }
    let has_few_brackets = || {
        text.bytes()
            .filter(|byte| matches!(byte, b'{' | b'['))
            .count()
            <= limits::NESTING
    };
    match serde_json::from_str(text) {
        Ok(value) if has_few_brackets() => Ok(value),
        _ => serde_json::from_str(&as_json(text)?).map_err(|_| UNREADABLE),
    }
}

/// The two differ only in their strings and in three words, so this changes those and leaves the
/// parsing to serde.
fn as_json(text: &str) -> Result<String, Misread> {
    let (mut json, mut rest, mut depth) = (
        String::with_capacity(text.len()),
        text.chars().peekable(),
        0_usize,
    );
    while let Some(next) = rest.next() {
        match next {
            '\'' | '"' => string(next, &mut rest, &mut json).ok_or(UNREADABLE)?,
            'N' | 'T' | 'F' | 'n' => {
                let word: String = [next]
                    .into_iter()
                    .chain(std::iter::from_fn(|| {
                        rest.next_if(char::is_ascii_alphabetic)
                    }))
                    .collect();
                json.push_str(&match word.to_lowercase() {
                    word if word == "none" || word == "nan" => "null".to_owned(),
                    word => word,
                });
            }
            _ if next.is_whitespace() => json.push(' '),
            _ => {
                depth = (depth + usize::from("{[".contains(next)))
                    .saturating_sub(usize::from("}]".contains(next)));
                json.push(next);
            }
        }
        if depth > limits::NESTING {
            return Err(Misread::TooDeep);
        }
    }
    Ok(json)
}

fn string(quote: char, rest: &mut Peekable<Chars>, json: &mut String) -> Option<()> {
    json.push('"');
    loop {
        match rest.next()? {
            end if end == quote => break,
            '"' => json.push_str("\\\""),
            '\\' => match rest.next()? {
                '\'' => json.push('\''),
                'x' => json.push_str("\\u00"),
                'U' => json.push(char::from_u32(
                    u32::from_str_radix(&rest.take(8).collect::<String>(), 16).ok()?,
                )?),
                other => json.extend(['\\', other]),
            },
            other => json.push(other),
        }
    }
    json.push('"');
    Some(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_python_literal_reads_as_its_json_does() {
        let python = r#"{'a': [None, 5e-1, nan], "it's": True, 'b': 'None "x" \'y\' \xe9\n\U0001f600', 'c': False}"#;
        let expected =
            json!({"a": [null, 0.5, null], "it's": true, "b": "None \"x\" 'y' é\n😀", "c": false});
        assert_eq!(read(python, '{'), Ok(expected.clone()));
        assert_eq!(read(&expected.to_string(), '{'), Ok(expected));
        assert_eq!(read("{\"a\":\u{a0}1}", '{'), Ok(json!({"a": 1})));
        for text in ["{'a': 1 2}", "{'a': 1", "{'a': open('x')}", "[1]", "{'a"] {
            assert_eq!(read(text, '{'), Err(UNREADABLE), "{text}");
        }
        let nested = |depth| read(&format!("{}{}", "[".repeat(depth), "]".repeat(depth)), '[');
        assert!(
            nested(16).is_ok()
                && nested(17) == Err(Misread::TooDeep)
                && nested(100_000) == Err(Misread::TooDeep)
        );
    }
}
