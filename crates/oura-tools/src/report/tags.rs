//! The report's tag effects: each common tag against the default metrics of `analyze_effect`.

use maud::html;
use oura_core::Days;
use oura_study::Survey;
use oura_words::Form;
use oura_words::caveats::in_words;
use oura_words::factor::tags_with_nights;
use oura_words::prose::sentence;

use super::Sources;
use super::effects::findings;
use super::page::Section;
use crate::tool::ToolError;

/// Nothing, if no tag could be tested.
pub(super) fn section(sources: Sources, range: Days) -> Result<Option<Section>, ToolError> {
    let survey = Survey::of_tags(sources.loaded, sources.job, range)
        .map_err(|error| sources.request.refusal(error))?;
    let Some(survey) = survey.filter(|survey| {
        survey
            .factors
            .iter()
            .any(|each| each.effects.has_an_estimate())
    }) else {
        return Ok(None);
    };
    let caveats = survey
        .caveats
        .iter()
        .filter_map(|caveat| in_words(caveat, Form::Report, sources.calendar()));
    let body = html! {
        (findings(sources, &survey))
        @if !survey.untested.is_empty() {
            p .small { "Too rare to test, or past the ten commonest: " bdi { (tags_with_nights(&survey.untested, 12)) } "." }
        }
        @for caveat in caveats { p .small { (sentence(&caveat)) } }
    };
    Ok(Some(Section {
        title: "Tag effects",
        answer: String::new(),
        body,
    }))
}
