//! The report's tag effects: each common tag against the default metrics of `analyze_effect`.

use maud::html;
use oura_core::Days;
use oura_study::Survey;
use oura_words::Form;
use oura_words::caveats::in_words;
use oura_words::factor::tags_with_nights;
use oura_words::prose::sentence;

use super::Sources;
use super::effects::{self, article, summaries};
use super::page::Section;
use crate::tool::ToolError;

pub(super) fn section(sources: Sources, range: Days) -> Result<Section, ToolError> {
    let title = "Tag effects";
    let survey = Survey::of_tags(sources.loaded, sources.job, range)
        .map_err(|error| sources.request.refusal(error))?;
    let survey = match survey {
        Some(survey) if !survey.factors.is_empty() || !survey.untested.is_empty() => survey,
        empty => {
            let why = if empty.is_some() {
                "Nothing was tagged in these days."
            } else {
                "The source did not give the tags of these days, so none was tested."
            };
            return Ok(Section {
                title,
                summary: Vec::new(),
                body: html! { p { (why) } },
            });
        }
    };
    let is_tested = survey
        .factors
        .iter()
        .any(|each| each.effects.has_an_estimate());
    let mut summary = summaries(sources, &survey);
    if summary.is_empty() && is_tested {
        summary.push("No tag is followed by a clear difference.".to_owned());
    }
    let caveats = survey
        .caveats
        .iter()
        .filter_map(|caveat| in_words(caveat, Form::Report, sources.calendar()));
    let body = html! {
        @if is_tested { p { "Nights with a tag, against the other nights. " (effects::KEY) } }
        @for surveyed in &survey.factors { (article(sources, surveyed)) }
        @if !survey.untested.is_empty() {
            p .small { "Too rare to test, or past the ten commonest: " bdi { (tags_with_nights(&survey.untested, 12)) } "." }
        }
        @for caveat in caveats.filter(|_| is_tested) { p .small { (sentence(&caveat)) } }
    };
    Ok(Section {
        title,
        summary,
        body,
    })
}
