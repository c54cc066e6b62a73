//! Which habits go with one metric.

use oura_analysis::{Control, Grade, Predictor, Shortfall, Wanted};
use oura_core::phrases::listed;
use oura_study::{Driver, Lack, ScreenStudy};

use crate::effect::{difference_of, finding_sentence};
use crate::factor::{circumstance, circumstance_at, subject, subjects, tends_to_follow};
use crate::grades::{TOO_EARLY, adverb, by_under};
use crate::lacks::{reason, unread_reason};
use crate::prose::{clauses, joined, number_word};
use crate::told::Told;
use crate::{caveats, spoken};

pub const PAIRING: &str = "Habits go with the next night, and bedtime and sleep with their own.";

/// `not_shown` are the findings that the reply has no room for.
pub fn told(study: &ScreenStudy, not_shown: &[&Driver]) -> Told {
    let mut clear = study.graded(Grade::is_clear);
    clear.sort_by(|a, b| {
        b.outcome()
            .in_margins()
            .total_cmp(&a.outcome().in_margins())
    });
    let hints = study.graded(|grade| grade == Grade::Hint);
    let told = match clear.split_first() {
        _ if study.tested == 0 => nothing_tested(study),
        Some((lead, others)) => with_findings(study, lead, others),
        None => without_findings(study, &hints),
    };
    let seeming = study.drivers.iter().find_map(|driver| {
        let confounder = driver
            .outcome()
            .confounder()
            .filter(|_| driver.outcome().is_explained_away());
        Some((driver.factor(), study.accounts_for(driver).or(confounder)?))
    });
    let unread = study.unread.iter().map(|(unread, habits)| {
        format!(
            "this could not test {}, as {}",
            caveats::covariates(habits),
            unread_reason(*unread)
        )
    });
    let untested = study.drivers[study.tested..]
        .iter()
        .map(Driver::factor)
        .chain(&study.rare);
    let untested = subjects(untested, 3);
    let also_clear = not_shown
        .iter()
        .filter(|driver| driver.outcome().grade().is_clear());
    let also_clear = subjects(also_clear.map(|driver| driver.factor()), 6);
    told.may_say(seeming.map(|(factor, habit)| {
        let why = match habit {
            Predictor::Control(Control::NightBefore { metric, is_higher }) => {
                tends_to_follow(metric, *is_higher)
            }
            _ => format!("comes with {}", subject(habit)),
        };
        format!("{} only seems to matter, as it {why}", subject(factor))
    }))
    .must_say(Some(clauses(unread.collect())).filter(|line| !line.is_empty()))
    .must_note((!also_clear.is_empty()).then(|| format!("it also goes with {also_clear}")))
    .may_note(
        (clear.is_empty()
            && study
                .drivers
                .iter()
                .any(|driver| driver.outcome().is_of_every_lag))
        .then(|| crate::effect::EVERY_LAG.to_owned()),
    )
    .must_note(
        study
            .columns_cut_to
            .map(|most| format!("only the {most} fullest columns of your journal were tested")),
    )
    .may_note(
        (!untested.is_empty() && study.tested > 0)
            .then(|| format!("there were too few nights to test {untested}")),
    )
    .about(study.nights.days)
    .with_caveats(&study.caveats)
}

/// The factor, with any habit that cannot be told from it.
fn with_twins(driver: &Driver) -> String {
    let twins = driver.effects.twins();
    let together = if twins.is_empty() {
        String::new()
    } else {
        format!("together with {}", subjects(twins, 1))
    };
    joined([
        circumstance_at(driver.factor(), driver.outcome().lag()),
        together,
    ])
}

fn with_findings(study: &ScreenStudy, lead: &Driver, others: &[&Driver]) -> Told {
    let outcome = lead.outcome();
    let plain = finding_sentence(&lead.effects, outcome, &with_twins(lead));
    let rank = match (outcome.graded().is_within_margin(), others.is_empty()) {
        (true, _) => format!("the largest link among {} habits, but small", study.tested),
        (false, true) => format!("the only clear link among {} habits", study.tested),
        (false, false) => format!("the largest link among {} habits", study.tested),
    };
    let briefest = format!(
        "what goes most with your {} is {}",
        spoken::name(study.metric),
        subject(lead.factor())
    );
    let contrary = outcome.is_contrary().then(|| {
        "the plain averages point the other way, because of weekdays and other habits".to_owned()
    });
    Told::new([format!("{plain}, {rank}"), plain, briefest])
        .must_say(others_line(others))
        .must_say(contrary)
        .must_say(
            (!lead.effects.twins().is_empty()).then(|| "those two cannot be told apart".to_owned()),
        )
        .must_say(ingredients_line(study))
}

/// The wordings of a line that names each of `drivers`.
fn others_line(drivers: &[&Driver]) -> Vec<String> {
    let Some(weakest) = drivers.iter().map(|driver| driver.outcome().grade()).max() else {
        return Vec::new();
    };
    let adverb = adverb(weakest);
    let figured = (1..=drivers.len().min(2)).rev().map(|count| {
        let each = drivers[..count]
            .iter()
            .map(|driver| format!("{} {}", difference_of(driver.outcome()), with_twins(driver)));
        let rest = subjects(drivers[count..].iter().map(|driver| driver.factor()), 3);
        let rest = if rest.is_empty() {
            rest
        } else {
            format!(", and goes with {rest} too")
        };
        format!("it is also {adverb} {}{rest}", listed(each, "and"))
    });
    let names = subjects(drivers.iter().map(|driver| driver.factor()), 4);
    figured
        .chain([format!("it {adverb} goes with {names} too")])
        .collect()
}

/// The clear findings among the factors that the metric is made from.
fn ingredients(study: &ScreenStudy) -> Vec<&Driver> {
    study
        .ingredients
        .iter()
        .filter(|driver| driver.outcome().grade().is_clear())
        .take(2)
        .collect()
}

fn ingredients_line(study: &ScreenStudy) -> Vec<String> {
    let parts = ingredients(study);
    let Some(first) = parts.first() else {
        return Vec::new();
    };
    let names = subjects(parts.iter().map(|driver| driver.factor()), 2);
    let plain = format!("it goes with {names} because of how it is measured");
    vec![
        format!(
            "partly because of how it is measured, it is {} {}",
            difference_of(first.outcome()),
            circumstance(first.factor())
        ),
        plain,
    ]
}

fn without_findings(study: &ScreenStudy, hints: &[&Driver]) -> Told {
    let name = spoken::name(study.metric);
    let under_margin = study.graded(|grade| grade == Grade::UnderMargin);
    let open = study.graded(|grade| grade == Grade::Unclear);
    let told = Told::new([format!(
        "none of {} habits clearly goes with your {name}",
        study.tested
    )])
    .must_say(ingredients_line(study));
    let hint = hints.first().map(|hint| {
        format!(
            "it is possibly {} {}, but that is only a hint",
            difference_of(hint.outcome()),
            with_twins(hint)
        )
    });
    let small = under_margin.first().map(|driver| {
        let count = if under_margin.len() == study.tested {
            "all".to_owned()
        } else {
            number_word(under_margin.len())
        };
        format!(
            "after {count} of the habits it differs {}, if at all",
            by_under(study.metric, &driver.outcome().graded())
        )
    });
    let unclear = (!open.is_empty()).then(|| {
        format!(
            "for {} it is {TOO_EARLY}",
            subjects(open.iter().map(|driver| driver.factor()), 2)
        )
    });
    let rest = Vec::from_iter(small.into_iter().chain(unclear));
    told.may_say(hint).may_say(
        (1..=rest.len())
            .rev()
            .map(|count| clauses(rest[..count].to_vec())),
    )
}

/// What is wrong with the metric itself says more than what one factor lacks.
fn nothing_tested(study: &ScreenStudy) -> Told {
    let lacks = study
        .drivers
        .iter()
        .filter_map(|driver| driver.outcome().result().lack);
    let nearest = lacks.min_by_key(|lack| match lack {
        Lack::Short(Shortfall::Few {
            of: Wanted::Any,
            more,
        }) => *more,
        Lack::Short(Shortfall::Few { .. }) => usize::MAX,
        _ => 0,
    });
    let why = nearest.map_or("there is no data on any habit".to_owned(), |lack| {
        reason(study.metric, lack)
    });
    let name = spoken::name(study.metric);
    let headline = match nearest {
        Some(Lack::Short(Shortfall::Few { .. })) => {
            format!("it is {TOO_EARLY} what goes with your {name}")
        }
        _ => format!("there is no telling what goes with your {name}"),
    };
    Told::new([headline])
        .must_say([why])
        .may_say(ingredients_line(study))
}
