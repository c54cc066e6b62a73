//! Edits JSON in place, keeping its comments, order, indentation and line ends.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObjectProp, CstRootNode};
use serde_json::{Value, json};

use super::array::{self, Piece};
use super::change::Change;

/// What no client reads is refused here too: an entry added to such a file would never load.
const DIALECT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub(super) fn read(text: &str) -> Result<Value, String> {
    let root = CstRootNode::parse(text, &DIALECT)
        .map_err(|error| format!("it cannot be read as JSON ({error})"))?;
    match root.value() {
        None => Ok(json!({})),
        Some(value) => value
            .to_serde_value()
            .filter(Value::is_object)
            .ok_or("it is not a JSON object".to_owned()),
    }
}

/// The line of the first comment, trailing comma or other thing that plain JSON lacks.
pub(super) fn first_extension(text: &str) -> Option<usize> {
    serde_json::from_str::<serde::de::IgnoredAny>(text)
        .err()
        .filter(|error| !error.is_eof())
        .map(|error| error.line())
}

pub(super) fn edit(text: &str, changes: &[Change]) -> Option<String> {
    let root = CstRootNode::parse(text, &DIALECT).ok()?;
    for Change {
        parents,
        key,
        value,
    } in changes
    {
        let object = parents
            .iter()
            .fold(root.object_value_or_set(), |object, key| {
                object.object_value_or_set(key)
            });
        match object.get(key) {
            Some(property) => set(&property, value)?,
            None => drop(object.append(key, input(value))),
        }
    }
    Some(root.to_string())
}

fn set(property: &CstObjectProp, value: &Value) -> Option<()> {
    let piece = |node: CstNode| match node.is_trivia() {
        true => Piece::Between(node.to_string()),
        false => Piece::Item {
            text: node.to_string(),
            value: node
                .as_string_lit()
                .and_then(|item| item.decoded_value().ok()),
        },
    };
    let commented = property
        .array_value()
        .zip(value.as_array())
        .and_then(|(old, items)| {
            array::respell(
                old.children()
                    .into_iter()
                    .filter(|node| !node.is_token())
                    .map(piece)
                    .collect(),
                items,
            )
        });
    match commented {
        // The tree takes text as it stands only in the place of a string.
        Some(text) => {
            property.set_value(CstInputValue::String(String::new()));
            property.value()?.as_string_lit()?.set_raw_value(text);
        }
        None => property.set_value(input(value)),
    }
    Some(())
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => CstInputValue::Object(
            fields
                .iter()
                .map(|(key, value)| (key.clone(), input(value)))
                .collect(),
        ),
    }
}
