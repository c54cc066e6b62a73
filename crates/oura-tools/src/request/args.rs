//! Checks arguments against their descriptions, forgiving the slips of type that MCP clients make.

use std::collections::BTreeMap;

use oura_core::sanitise::quoted;
use serde_json::{Map, Value};

use super::{Kind, Param};

/// What a client adds to any call for its own use. Gemini CLI orders its calls by this one.
const CLIENTS_OWN: [&str; 1] = ["wait_for_previous"];

/// The message names the argument and says what it may be.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ArgumentError(pub String);

impl ArgumentError {
    pub fn invalid(name: &str, value: &str, expected: &str) -> Self {
        Self(format!(
            "`{name}` is {}, but must be {expected}.",
            quoted(value)
        ))
    }
}

/// The arguments that were given, each of its declared type.
#[derive(Clone, Debug, Default)]
pub struct Args(BTreeMap<&'static str, Value>);

impl Args {
    pub fn check(params: &[Param], given: Map<String, Value>) -> Result<Self, ArgumentError> {
        let mut args = BTreeMap::new();
        for (name, value) in given
            .into_iter()
            .filter(|(name, _)| !CLIENTS_OWN.contains(&name.as_str()))
        {
            let param = params
                .iter()
                .find(|param| param.name == name)
                .ok_or_else(|| unknown(&name, params))?;
            args.extend(coerce(param, value)?.map(|value| (param.name, value)));
        }
        match params
            .iter()
            .find(|param| param.required && !args.contains_key(param.name))
        {
            Some(param) => Err(missing(param)),
            None => Ok(Self(args)),
        }
    }

    /// Those that were given.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.0.keys().copied()
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.as_str()
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        self.0.get(name)?.as_bool()
    }

    pub fn whole(&self, name: &str) -> Option<i64> {
        self.0.get(name)?.as_i64()
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.0.get(name)?.as_f64()
    }

    /// Never empty.
    pub fn list(&self, name: &str) -> Option<Vec<&str>> {
        Some(
            self.0
                .get(name)?
                .as_array()?
                .iter()
                .filter_map(Value::as_str)
                .collect(),
        )
    }
}

fn coerce(param: &Param, value: Value) -> Result<Option<Value>, ArgumentError> {
    let scalar = !value.is_array() && !value.is_object();
    let text = match value {
        Value::String(text) => text.trim().to_owned(),
        other => other.to_string(),
    };
    let word = text.to_ascii_lowercase();
    if matches!(word.as_str(), "" | "null") || (word == "none" && !param.takes_none) {
        return Ok(None);
    }
    let (value, expected) = match param.kind {
        Kind::Text => (scalar.then(|| text.as_str().into()), "a string".to_owned()),
        Kind::Flag => {
            let among = |words: [&str; 3], flag: bool| {
                words.contains(&word.as_str()).then_some(Value::Bool(flag))
            };
            (
                among(["true", "1", "yes"], true).or(among(["false", "0", "no"], false)),
                "true or false".to_owned(),
            )
        }
        Kind::Whole { min, max } => {
            let number = text
                .parse::<f64>()
                .ok()
                .filter(|number| number.fract() == 0.0)
                .map(|number| number as i64);
            (
                number
                    .filter(|number| (min..=max).contains(number))
                    .map(Value::from),
                format!("a whole number from {min} to {max}"),
            )
        }
        Kind::Number { min, max } => {
            let number = text
                .parse::<f64>()
                .ok()
                .filter(|number| (min..=max).contains(number));
            (
                number.map(Value::from),
                format!("a number from {min} to {max}"),
            )
        }
        Kind::List => match items(&text) {
            items if items.is_empty() => return Ok(None),
            items => (
                (!text.contains('{')).then(|| items.into()),
                "a list of strings".to_owned(),
            ),
        },
        Kind::Phrases => match phrases(&text) {
            Some(phrases) if phrases.is_empty() => return Ok(None),
            phrases => (phrases.map(Value::from), "a list of strings".to_owned()),
        },
        Kind::Choice(choices) => {
            let choices = choices();
            (
                choices.contains(&word).then(|| word.into()),
                format!("one of: {}", choices.join(", ")),
            )
        }
    };
    value
        .map(Some)
        .ok_or_else(|| ArgumentError::invalid(param.name, &text, &expected))
}

/// No item has a comma, bracket or quote of its own, so an array, its JSON or Python text, and
/// `a,b` all read alike.
fn items(text: &str) -> Vec<&str> {
    let items = text.split(',').map(|item| {
        item.trim_matches(|each: char| each.is_whitespace() || "[]\"'\\".contains(each))
    });
    items.filter(|item| !matches!(*item, "" | "null")).collect()
}

/// The items of an array, or the parts of a text between commas that are not within a number.
fn phrases(text: &str) -> Option<Vec<String>> {
    if text.starts_with(['[', '{']) {
        let array: Vec<String> = serde_json::from_str(text)
            .or_else(|_| serde_json::from_str(&text.replace('\'', "\"")))
            .ok()?;
        return Some(
            array
                .iter()
                .map(|item| item.trim().to_owned())
                .filter(|item| !item.is_empty())
                .collect(),
        );
    }
    let mut phrases: Vec<String> = Vec::new();
    for part in text.split(',') {
        match phrases.last_mut() {
            Some(last)
                if last.ends_with(char::is_numeric) && part.starts_with(char::is_numeric) =>
            {
                last.extend([",", part])
            }
            _ => phrases.push(part.trim_start().to_owned()),
        }
    }
    Some(
        phrases
            .into_iter()
            .filter(|phrase| !phrase.is_empty())
            .collect(),
    )
}

/// With as much of its description as a short message has room for.
fn missing(param: &Param) -> ArgumentError {
    if let Kind::Choice(choices) = param.kind {
        return ArgumentError(format!(
            "`{}` is required. It is one of: {}.",
            param.name,
            choices().join(", ")
        ));
    }
    let mut description = param.description();
    if let Some((cut, _)) = description
        .match_indices(' ')
        .find(|(place, _)| *place > 400)
    {
        description.replace_range(cut.., " ...");
    }
    ArgumentError(format!("`{}` is required. {description}", param.name))
}

fn unknown(name: &str, params: &[Param]) -> ArgumentError {
    let names: Vec<&str> = params.iter().map(|param| param.name).collect();
    let valid = if names.is_empty() {
        "None is taken".to_owned()
    } else {
        format!("The valid ones are: {}", names.join(", "))
    };
    ArgumentError(format!("There is no argument {}. {valid}.", quoted(name)))
}
