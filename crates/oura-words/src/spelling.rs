//! What a misspelt name was most likely meant to be.

use oura_analysis::Metric;

pub fn nearest<'a>(wrong: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wrong: String = wrong.chars().take(60).collect();
    let scored = names
        .into_iter()
        .map(|name| (strsim::sorensen_dice(&wrong, name), name));
    scored
        .filter(|(score, _)| *score > 0.4)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

pub fn nearest_metric(name: &str) -> Option<&'static Metric> {
    let name = name.to_lowercase();
    let known = Vec::from_iter(oura_analysis::metric::all().flat_map(Metric::names));
    // Short names share too few pairs of letters with their own misspellings.
    let one_slip_away = known
        .iter()
        .copied()
        .find(|known| name.len() < 8 && is_one_slip_from(&name, known));
    Metric::named(one_slip_away.or_else(|| nearest(&name, known))?)
}

pub(crate) fn is_one_slip_from(wrong: &str, name: &str) -> bool {
    strsim::osa_distance(wrong, name) == 1
}
