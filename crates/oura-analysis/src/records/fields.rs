//! A document's fields, found in one pass and parsed only when they are asked for.

use std::borrow::Cow;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Result;
use serde_json::value::RawValue;

use crate::Route;

#[derive(Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

/// A document has a few dozen, and a list of so few is made and searched faster than a map.
pub(super) struct Fields<'a>(Vec<(Name<'a>, &'a RawValue)>);

impl<'a> Visitor<'a> for Fields<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a document")
    }

    fn visit_map<M: MapAccess<'a>>(
        mut self,
        mut document: M,
    ) -> std::result::Result<Self, M::Error> {
        while let Some(field) = document.next_entry()? {
            self.0.push(field);
        }
        Ok(self)
    }
}

impl<'a> Fields<'a> {
    pub fn of(json: &'a str) -> Result<Self> {
        let mut deserializer = serde_json::Deserializer::from_str(json);
        let fields = deserializer.deserialize_map(Self(Vec::with_capacity(32)))?;
        deserializer.end()?;
        Ok(fields)
    }

    /// Nothing for a field that is null, absent or already taken.
    pub fn take<T: Deserialize<'a>>(&mut self, name: &str) -> Result<Option<T>> {
        match self.0.iter().rposition(|(own, _)| own.0 == name) {
            Some(place) => serde_json::from_str(self.0.remove(place).1.get()),
            None => Ok(None),
        }
    }

    /// Each field that a metric names.
    pub fn into_numbers(mut self, route: Route) -> Result<Numbers> {
        let names = route.metric_fields();
        let mut numbers = Vec::with_capacity(names.len());
        for name in names {
            if let Some(number) = self.take(name)? {
                numbers.push((*name, number));
            }
        }
        Ok(Numbers(numbers.into()))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Numbers(Box<[(&'static str, f64)]>);

impl FromIterator<(&'static str, f64)> for Numbers {
    fn from_iter<I: IntoIterator<Item = (&'static str, f64)>>(numbers: I) -> Self {
        Self(numbers.into_iter().collect())
    }
}

impl Numbers {
    pub fn get(&self, field: &str) -> Option<f64> {
        self.0
            .iter()
            .find(|(name, _)| *name == field)
            .map(|(_, number)| *number)
    }
}
