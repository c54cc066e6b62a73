//! The built-in wearer as a source. It lives in the user's time zone, up to this moment.

use jiff::civil::Date;
use oura_api::{Error, Progress};
use oura_core::{Collection, Document, Documents, Window};
use oura_sim::Wearer;
use serde_json::{Map, Value};

#[derive(Clone)]
pub struct Demo {
    wearer: Wearer,
    progress: Progress,
}

impl Demo {
    pub(super) fn new(wearer: Wearer, progress: Progress) -> Self {
        Self { wearer, progress }
    }

    /// Years of documents take long enough to make that this is not for the runtime's threads.
    pub(super) fn list(
        &self,
        collection: &'static Collection,
        window: Window,
        fields: &[&str],
    ) -> Result<Documents, Error> {
        let (wearer, route) = (self.wearer.for_fields(fields), collection.route);
        let values = match window.widen(collection) {
            Window::Days(range) => wearer.documents(route, range.first, range.last),
            Window::Times(range) => wearer.samples(route, range.start, range.end),
            Window::Latest => wearer.latest_sample(route).into_iter().collect(),
            Window::All => wearer.documents(route, Date::MIN, Date::MAX),
        };
        let documents = values
            .into_iter()
            .map(|value| Document::from_value(collection, &value));
        let documents = window.trim(collection, documents.collect::<Result<_, _>>()?);
        self.progress.advance();
        Ok(documents)
    }

    pub(super) fn document(
        &self,
        collection: &Collection,
        id: &str,
    ) -> Result<Map<String, Value>, Error> {
        object(self.wearer.document(collection.route, id))
    }

    pub(super) fn personal_info(&self) -> Result<Map<String, Value>, Error> {
        object(Some(self.wearer.personal_info()))
    }
}

fn object(document: Option<Value>) -> Result<Map<String, Value>, Error> {
    match document {
        Some(Value::Object(fields)) => Ok(fields),
        _ => Err(Error::NotFound),
    }
}
