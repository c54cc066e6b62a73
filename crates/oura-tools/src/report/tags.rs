//! The report's tag effects: each common tag against the default metrics of `analyze_effect`, all
//! judged together.

use maud::{Markup, html};
use oura_analysis::{Adjusted, Candidates, LEAST_NIGHTS, Predictor, TagGroup, Tagging};
use oura_core::Days;
use oura_core::phrases::counted;
use oura_source::compute::{Job, Stopped};

use super::effects;
use super::page::{BORDERLINE, Section, dated};
use crate::insights::adjusting::Adjust;
use crate::insights::answer::Answer;
use crate::insights::effects::Effects;
use crate::insights::factors;
use crate::insights::habits::Habits;
use crate::insights::load::Loaded;
use crate::text::wording::{sentences, tag};

/// More would fill pages, and each one tested makes the others harder to find.
const MOST_TESTED: usize = 10;

struct Tested {
    group: TagGroup,
    effects: Effects,
}

impl Tested {
    fn new(group: &TagGroup, habits: &Habits, candidates: &Candidates) -> Self {
        Self {
            group: group.clone(),
            effects: effects::of(Predictor::Tags(group.clone()), habits, candidates),
        }
    }

    fn least_p_value(&self) -> f64 {
        let estimates = self
            .effects
            .findings()
            .filter_map(|finding| finding.estimate.ok());
        estimates
            .map(|estimate| estimate.p_value)
            .fold(f64::INFINITY, f64::min)
    }
}

pub(super) fn section(
    answer: &mut Answer,
    loaded: &Loaded,
    job: &Job,
    range: Days,
) -> Result<Section, Stopped> {
    let title = "Tag effects";
    let without = |why: &str| {
        Ok(Section {
            title,
            summary: Vec::new(),
            body: html! { p { (why) } },
        })
    };
    let habits = Habits::new(answer, loaded, range);
    let Some(tagging) = &habits.tagging else {
        return without("The source did not give the tags of these days, so none was tested.");
    };
    let mut common = tagging.groups_as_asked();
    if common.is_empty() {
        return without("Nothing was tagged in these days.");
    }
    let rest = common.split_off(
        common
            .partition_point(|group| group.nights.len() >= LEAST_NIGHTS)
            .min(MOST_TESTED),
    );
    let offered = habits.covariates();
    let candidates = Candidates::among(&offered);
    let mut tested = job.each(&common, |group| Tested::new(group, &habits, &candidates))?;
    let tests = Adjusted::judge_together(
        tested
            .iter_mut()
            .flat_map(|each| &mut each.effects.each)
            .map(|(_, found)| found),
    );
    tested.sort_by_key(|each| !each.effects.has_a_finding());

    let told = |each: &Tested| {
        let other = factors::companions(
            &mut Answer::new(&answer.call),
            tagging,
            &each.group,
            &each.effects.handled(),
        );
        let caveats = [
            each.effects.adjustment(),
            sentences(other.map(|other| format!("it often came with {other}"))),
        ];
        format!(
            "{} {}",
            each.effects.figures(loaded),
            caveats.join(" ").trim()
        )
        .trim_end()
        .to_owned()
    };
    let mut summary: Vec<String> = tested
        .iter()
        .filter(|each| each.effects.has_a_finding())
        .map(told)
        .collect();
    if let Some(nearest) = tested
        .iter()
        .min_by(|a, b| a.least_p_value().total_cmp(&b.least_p_value()))
        && summary.is_empty()
        && tests > 0
    {
        summary.push(format!(
            "{} No other tag came nearer to a clear difference.",
            told(nearest)
        ));
    }
    let mut own = Answer::new(&answer.call);
    factors::tagging_span(&mut own, tagging, range);
    Adjust::Auto.note_what_is_unread(&mut own, &habits);
    let rest = factors::tags_with_nights(
        rest.iter()
            .map(|group| (group.name.as_str(), group.nights.len())),
        12,
    );
    let body = html! {
        @if tests > 0 {
            p {
                "Nights after a tag, against the other nights. These are associations, not causes, and an untagged night \
                 need not have been without it. Differences allow for weekdays, drift and the other habits named; the plain means beside them do not. One in \
                 bold is more than usual drift explains. The others may be chance, or may be real."
            }
        }
        @for each in &tested { (block(answer, loaded, tagging, each)) }
        @if !rest.is_empty() {
            p .small {
                "Not tested, with their nights: " (rest) ". A test takes " (LEAST_NIGHTS) " nights, and only the "
                (MOST_TESTED) " commonest tags get one."
            }
        }
        @for note in own.take_notes().into_iter().filter(|_| tests > 0) { p .small { (dated(&note)) } }
    };
    Ok(Section {
        title,
        summary,
        body,
    })
}

fn block(answer: &Answer, loaded: &Loaded, tagging: &Tagging, tested: &Tested) -> Markup {
    let (group, mut own) = (&tested.group, Answer::new(&answer.call));
    if group
        .members
        .iter()
        .any(|(member, _)| *member != group.name)
    {
        own.note(format!(
            "{} stands for {}.",
            tag(&group.name),
            factors::members(group)
        ));
    }
    let effects = &tested.effects;
    // The summary of a clear one has said this already.
    own.notes(
        Some(effects.adjustment())
            .filter(|adjustment| !adjustment.is_empty() && !effects.has_a_finding()),
    );
    factors::companions(&mut own, tagging, group, &effects.handled());
    own.notes(
        effects
            .findings()
            .any(|finding| finding.is_borderline())
            .then(|| BORDERLINE.to_owned()),
    );
    let most = effects::sides(effects);
    html! {
        article {
            h3 { "After " bdi { (tag(&group.name)) } " " span { (counted(most.0, "night")) " with, " (most.1) " without"
                @if group.nights.len() > most.0 { "; " (group.nights.len() - most.0) " more tagged had no data" } } }
            (effects::table(effects, loaded))
            @for note in own.take_notes() { p .small { (note) } }
        }
    }
}
