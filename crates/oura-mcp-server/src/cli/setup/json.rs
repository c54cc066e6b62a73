//! Edits JSON in place, keeping its comments, order, indentation and line ends.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstRootNode};
use serde_json::{Value, json};

use super::syntax::Change;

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
    let root = CstRootNode::parse(text, &DIALECT).map_err(|error| format!("it is not valid JSON ({error})"))?;
    match root.value() {
        None => Ok(json!({})),
        Some(value) => value.to_serde_value().filter(Value::is_object).ok_or("it is not a JSON object".to_owned()),
    }
}

pub(super) fn edit(text: &str, changes: &[Change]) -> Option<String> {
    let root = CstRootNode::parse(text, &DIALECT).ok()?;
    for Change { parents, key, value } in changes {
        let object = parents.iter().fold(root.object_value_or_set(), |object, key| object.object_value_or_set(key));
        match object.get(key) {
            Some(property) => property.set_value(input(value)),
            None => drop(object.append(key, input(value))),
        }
    }
    Some(root.to_string())
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(key, value)| (key.clone(), input(value))).collect())
        }
    }
}
