//! One tag, and what it is called.

use jiff::civil::Date;
use oura_core::sanitise::visible;
use oura_core::{Days, Moment};
use serde::Deserialize;

#[derive(Deserialize)]
pub(crate) struct TagDocument {
    tag_type_code: Option<String>,
    custom_name: Option<String>,
    comment: Option<String>,
    start_time: Option<Moment>,
    end_time: Option<Moment>,
    end_day: Option<Date>,
}

#[derive(Clone, Debug)]
pub(crate) struct Tag {
    pub name: String,
    pub code: Option<String>,
    pub is_only_a_comment: bool,
    /// The days for which Oura's lists have it.
    pub listed_on: Days,
    pub start_day: Date,
    pub start: Option<Moment>,
    pub end_day: Option<Date>,
    pub end: Option<Moment>,
}

/// `alcohol` for `tag_sleep_alcohol`, a custom tag's name, or the text of a tag that is only a
/// comment.
pub fn tag_name<'a>(
    code: Option<&'a str>,
    custom_name: Option<&'a str>,
    comment: Option<&'a str>,
) -> Option<&'a str> {
    let bare = code.filter(|code| *code != "custom").map(|code| {
        let rest = code.strip_prefix("tag_").unwrap_or(code);
        rest.strip_prefix("generic_")
            .or(rest.strip_prefix("sleep_"))
            .unwrap_or(rest)
    });
    [bare, custom_name, comment]
        .into_iter()
        .flatten()
        .map(str::trim)
        .find(|name| !name.is_empty())
}

impl Tag {
    /// Nothing for a tag with neither a code nor any text.
    pub fn new(start_day: Date, document: TagDocument) -> Option<Self> {
        let TagDocument {
            tag_type_code,
            custom_name,
            comment,
            start_time,
            end_time,
            end_day,
        } = document;
        let [tag_type_code, custom_name, comment] =
            [tag_type_code, custom_name, comment].map(|text| text.as_deref().map(visible));
        let name = tag_name(
            tag_type_code.as_deref(),
            custom_name.as_deref(),
            comment.as_deref(),
        )?
        .to_owned();
        let code = tag_type_code.filter(|code| code != "custom");
        let is_only_a_comment = tag_name(code.as_deref(), custom_name.as_deref(), None).is_none();
        let listed_on = Days {
            first: start_day,
            last: end_day.map_or(start_day, |last| last.max(start_day)),
        };
        Some(Self {
            name,
            code,
            is_only_a_comment,
            listed_on,
            start_day,
            start: start_time,
            end_day,
            end: end_time,
        })
    }

    pub fn renamed(&self, name: &str) -> Self {
        Self {
            name: name.to_owned(),
            code: None,
            ..self.clone()
        }
    }
}
