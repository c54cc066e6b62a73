//! Spells of strain, trips and periods of rest mode.

use oura_core::sanitise::tag;
use oura_study::{Change, EpisodeKind, EpisodesStudy, FoundEpisode};

use crate::calendar::Calendar;
use crate::prose::{self, clauses, so_many, times, word_count};
use crate::recovery::{NO_DIAGNOSIS, off_usual};
use crate::told::Told;

pub const METHOD: &str = "A spell of strain is two nights or more on which pulse, temperature, breathing or HRV stood out. Illness, \
    alcohol and hard training all look like this, so it is no diagnosis.";

/// `not_shown` are those that the reply has no room for.
pub fn told(study: &EpisodesStudy, not_shown: &[&FoundEpisode], calendar: Calendar) -> Told {
    let when = calendar.during(study.nights.days);
    let heaviest = study.heaviest_spell();
    let calendar = calendar.for_all(heaviest.map(|spell| spell.episode.days.last));
    let trips = study.count(EpisodeKind::Trip).map(|count| match count {
        0 => "took no trip to another time zone".to_owned(),
        count => format!("took {}", so_many(count, "trip")),
    });
    let strain = study.count(EpisodeKind::Strain).map(|count| {
        match heaviest.map(|spell| calendar.span(spell.episode.days)) {
            None => format!("had no spell of strain {when}"),
            Some(dates) if count == 1 => format!("were run down once {when}, from {dates}"),
            Some(dates) => format!("were run down {} {when}, worst from {dates}", times(count)),
        }
    });
    let is_known = strain.is_some() || trips.is_some();
    let told = match (strain, trips) {
        (Some(strain), Some(trips))
            if word_count(&strain) + word_count(&trips) + 2 <= prose::MOST_HEADLINE_WORDS =>
        {
            Told::new([format!("you {strain}, and {trips}")])
        }
        (Some(strain), trips) => Told::new([format!("you {strain}")])
            .must_note(trips.map(|trips| format!("you {trips}"))),
        (None, Some(trips)) => Told::new([format!("you {trips} {when}")]),
        (None, None) => Told::new([format!(
            "there are too few nights {when} to show strain or trips"
        )]),
    };
    let rests = study
        .count(EpisodeKind::RestMode)
        .filter(|count| *count > 0);
    let latest = study.of_kind(EpisodeKind::Strain).next_back();
    let latest = latest.filter(|latest| {
        heaviest.is_some_and(|heaviest| heaviest.episode.days != latest.episode.days)
    });
    let single = study.single_nights.first().filter(|_| heaviest.is_none());
    let trip = study.of_kind(EpisodeKind::Trip).next_back();
    let is_upsetting = trip
        .and_then(|trip| trip.jet_lag)
        .is_some_and(|jet_lag| jet_lag.out.max(jet_lag.home) > Some(0));
    let trip = trip
        .map(|trip| trip_line(trip, calendar))
        .unwrap_or_default();
    // Jet lag is the news, where there is no other.
    let (told, trip) = match heaviest.is_none() && is_upsetting {
        true => (told.led_by(trip), Vec::new()),
        false => (told, trip),
    };
    told.must_say(heaviest.map(spell_line).unwrap_or_default())
        .may_say(latest.map(|spell| {
            format!(
                "the latest spell{} was from {}",
                tagged(spell),
                calendar.span(spell.episode.days)
            )
        }))
        .may_say(trip)
        .may_say(single.map(|day| {
            format!(
                "{} showed strain, the worst {}",
                so_many(study.single_nights.len(), "single night"),
                calendar.on(*day)
            )
        }))
        .may_say(rests.map(|count| format!("you used rest mode {}", times(count))))
        .must_say(unknown_line(study).filter(|_| is_known))
        .must_note((!not_shown.is_empty()).then(|| {
            format!(
                "{} not listed: ask about a shorter range",
                so_many(not_shown.len(), "lighter or older episode")
                    + if not_shown.len() == 1 { " is" } else { " are" }
            )
        }))
        .must_note(heaviest.map(|_| NO_DIAGNOSIS.to_owned()))
        .with_caveats(&study.caveats)
}

fn unknown_line(study: &EpisodesStudy) -> Option<String> {
    if study.count(EpisodeKind::Strain).is_none() {
        Some("strain cannot be judged, as that takes 14 earlier nights with a pulse".to_owned())
    } else if study.count(EpisodeKind::Trip).is_none() {
        Some("trips cannot be seen, as these nights have no times".to_owned())
    } else {
        None
    }
}

/// "pulse was 11 bpm up and HRV 20 ms down"
pub fn furthest(found: &FoundEpisode, most: usize) -> String {
    let peaks = found.episode.out.iter().take(most);
    off_usual(&Vec::from_iter(peaks.map(|peak| Change {
        metric: peak.metric,
        from: peak.usual,
        to: peak.value,
        margin: 0.0,
    })))
}

fn tagged(spell: &FoundEpisode) -> String {
    spell
        .tags
        .first()
        .map(|name| format!(", tagged {},", tag(name)))
        .unwrap_or_default()
}

fn spell_line(spell: &FoundEpisode) -> Vec<String> {
    let ending = match spell.nights_to_usual {
        Some(nights) => format!("it took {} to pass", so_many(nights as usize, "night")),
        None => "the data does not show it ending".to_owned(),
    };
    vec![
        format!(
            "in that spell{} your {}, and {ending}",
            tagged(spell),
            furthest(spell, 2)
        ),
        format!("in that spell your {}, and {ending}", furthest(spell, 1)),
    ]
}

fn trip_line(trip: &FoundEpisode, calendar: Calendar) -> Vec<String> {
    let dates = calendar.span(trip.episode.days);
    let out = trip
        .jet_lag
        .and_then(|jet_lag| jet_lag.out)
        .filter(|nights| *nights > 0);
    let out = out.map(|nights| {
        format!(
            "sleep was upset for {} out",
            so_many(nights as usize, "night")
        )
    });
    let home = trip.nights_to_usual.map(|nights| match nights {
        0 => "your first night home was as usual".to_owned(),
        _ => format!(
            "you took {} to settle at home",
            so_many(nights as usize, "night")
        ),
    });
    let ending = clauses(out.into_iter().chain(home).collect());
    if ending.is_empty() {
        return vec![format!("your latest trip was from {dates}")];
    }
    vec![
        format!("on your latest trip, {dates}, {ending}"),
        format!("on your latest trip, {ending}"),
        format!("your latest trip was from {dates}"),
    ]
}
