//! The curve: the nights of `analyze_nights`, laid over each other.

use oura_analysis::Profile;
use oura_chart::{Body, Curve, CurveLine};
use oura_core::Days;
use oura_core::phrases::counted;
use oura_study::{Compared, Loaded, NightsStudy};
use oura_words::prose::capital;
use oura_words::{Calendar, charts};

use super::Figure;
use super::effect::own_words;
use crate::insights::nights::profiles;

pub(super) fn figure(study: &NightsStudy, _: &Loaded, calendar: Calendar) -> Figure {
    let profiles = profiles(study);
    let curve = Curve {
        readouts: (0..10)
            .map(|tenth| tenth_readout(&profiles, tenth))
            .collect(),
        remarks: remarks(&profiles),
        lines: profiles
            .iter()
            .map(|(name, profile)| line(name, profile))
            .collect(),
    };
    let (days, names) = match &study.compared {
        Compared::All(_) => (study.nights.days, Vec::new()),
        Compared::One { day, .. } => (study.nights.days.hull(Days::single(*day)), Vec::new()),
        Compared::ByFactor { study, .. } => (study.nights.days, own_words(&study.effects)),
    };
    let words = charts::of_curve(
        study,
        curve.lines.iter().filter_map(by_tenth).collect(),
        calendar,
    );
    let is_empty = profiles
        .iter()
        .all(|(_, profile)| profile.measured_nights + profile.staged_nights == 0);
    let body = if is_empty {
        Body::Blank("No readings through these nights")
    } else {
        Body::Curve(curve)
    };
    Figure {
        words,
        body,
        days,
        names,
    }
}

/// Beside the panels of the pulse, of HRV and of the wakings.
fn remarks(profiles: &[(&str, Profile)]) -> [String; 3] {
    if let [(_, only)] = profiles {
        let [pulse, wakings] = charts::curve_remarks(only);
        return [pulse, String::new(), wakings];
    }
    let places = profiles
        .iter()
        .filter_map(|(name, profile)| Some(format!("{:.0}% ({name})", profile.low_point?.percent)));
    let places = Vec::from_iter(places).join(" against ");
    [
        if places.is_empty() {
            places
        } else {
            format!("Lowest at {places}")
        },
        String::new(),
        String::new(),
    ]
}

fn line(name: &str, profile: &Profile) -> CurveLine {
    let nights = counted(profile.measured_nights.max(profile.staged_nights), "night");
    let label = match name {
        "" => format!("Mean of {nights}"),
        "night" => "That night".to_owned(),
        name => format!("{} ({nights})", capital(name)),
    };
    CurveLine::new(label, profile.clone())
}

fn whole(mean: Option<f64>) -> String {
    mean.map_or("?".to_owned(), |mean| format!("{mean:.0}"))
}

fn by_tenth(CurveLine { label, profile, .. }: &CurveLine) -> Option<String> {
    let [pulse, hrv] = [profile.pulse, profile.hrv].map(|tenths| tenths.map(whole).join(", "));
    (profile.measured_nights > 0)
        .then(|| format!("{label}, by tenth: pulse {pulse} bpm; HRV {hrv} ms."))
}

fn tenth_readout(profiles: &[(&str, Profile)], tenth: usize) -> String {
    let mut readout = format!("{} to {}% of the night", 10 * tenth, 10 * tenth + 10);
    for (name, profile) in profiles {
        let name = if name.is_empty() {
            "Mean".to_owned()
        } else {
            capital(name)
        };
        readout += &format!(
            "\n{name}: pulse {} bpm, HRV {} ms",
            whole(profile.pulse[tenth]),
            whole(profile.hrv[tenth])
        );
    }
    readout
}
