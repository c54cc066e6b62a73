//! The description of one argument, from which both its schema and its checking derive.

use serde_json::{Map, Value, json};

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Text,
    Flag,
    Whole {
        min: i64,
        max: i64,
    },
    Number {
        min: f64,
        max: f64,
    },
    /// Words or dates: an array, or one string with commas between them.
    List,
    /// The same for the user's own words, in which a comma may part decimals.
    Phrases,
    /// One of these words, in any letter case.
    Choice(fn() -> Vec<String>),
}

#[derive(Clone, Copy, Debug)]
enum Description {
    Written(&'static str),
    /// From a table, so that a new row needs no second mention.
    Derived(fn() -> String),
}

#[derive(Clone, Copy, Debug)]
pub struct Param {
    pub name: &'static str,
    pub kind: Kind,
    description: Description,
    pub required: bool,
    /// Whether "none" is one of its values. Elsewhere that word means that nothing was given.
    pub takes_none: bool,
}

impl Param {
    pub const fn new(name: &'static str, kind: Kind, description: &'static str) -> Self {
        Self {
            name,
            kind,
            description: Description::Written(description),
            required: false,
            takes_none: false,
        }
    }

    pub const fn described_by(name: &'static str, kind: Kind, describe: fn() -> String) -> Self {
        Self {
            name,
            kind,
            description: Description::Derived(describe),
            required: false,
            takes_none: false,
        }
    }

    pub const fn taking_none(self) -> Self {
        Self {
            takes_none: true,
            ..self
        }
    }

    pub fn description(&self) -> String {
        match self.description {
            Description::Written(text) => text.to_owned(),
            Description::Derived(describe) => describe(),
        }
    }

    pub fn is_among(name: &str, params: &[Self]) -> bool {
        params.iter().any(|param| param.name == name)
    }

    pub const fn required(self) -> Self {
        Self {
            required: true,
            ..self
        }
    }
}

/// Every input schema comes from here, in the small part of JSON Schema that all clients accept: no
/// type arrays, references, unions, formats or null defaults, and always a `properties` object.
pub fn input_schema(params: &[Param]) -> Map<String, Value> {
    let property = |param: &Param| {
        let mut schema = match param.kind {
            Kind::Text => json!({"type": "string"}),
            Kind::Flag => json!({"type": "boolean"}),
            Kind::Whole { min, max } => json!({"type": "integer", "minimum": min, "maximum": max}),
            Kind::Number { min, max } => json!({"type": "number", "minimum": min, "maximum": max}),
            Kind::List | Kind::Phrases => json!({"type": "array", "items": {"type": "string"}}),
            Kind::Choice(choices) => json!({"type": "string", "enum": choices()}),
        };
        schema["description"] = param.description().into();
        (param.name, schema)
    };
    let mut schema = Map::new();
    schema.insert("type".to_owned(), "object".into());
    schema.insert(
        "properties".to_owned(),
        params.iter().map(property).collect(),
    );
    let required: Vec<&str> = params
        .iter()
        .filter(|param| param.required)
        .map(|param| param.name)
        .collect();
    if !required.is_empty() {
        schema.insert("required".to_owned(), required.into());
    }
    schema
}
