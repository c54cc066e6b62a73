//! The curve: the nights of `analyze_nights`, laid over each other.

use oura_analysis::Profile;
use oura_chart::{Body, Curve, CurveLine};
use oura_core::phrases::counted;
use oura_source::compute::Job;

use super::{ChartQuestion, Figure};
use crate::ToolError;
use crate::insights::answer::Answer;
use crate::insights::factors;
use crate::insights::load::{Loaded, Plan};
use crate::insights::nights::{Compared, NightsQuestion, low_point_in_words, wakings_in_words};
use crate::insights::question::Question;
use crate::request::ArgumentError;
use crate::text::wording::capital;

const METHOD: &str = "Each night is stretched to one length, and each dot is the mean of a tenth of it. The low point is \
    the mean of the nights' own, so it need not be at the curve's lowest dot.";

pub(super) struct CurveChart(NightsQuestion);

impl ChartQuestion for CurveChart {
    fn read(answer: &mut Answer) -> Result<Self, ArgumentError> {
        NightsQuestion::read(answer).map(Self)
    }

    fn plan(&self) -> Plan {
        self.0.plan()
    }

    fn figure(self, answer: &mut Answer, loaded: &Loaded, job: &Job) -> Result<Figure, ToolError> {
        let found = self.0.study(answer, loaded, job)?;
        let mut names = Vec::new();
        let title = match &found.compared {
            Compared::All(_) => "The course of a night".to_owned(),
            Compared::One { day, .. } => day
                .strftime("The night that ended on %a %-d %b, against the usual")
                .to_string(),
            Compared::ByFactor { study, .. } => {
                names.push(
                    factors::subject(&study.effects.factor)
                        .trim_matches('"')
                        .to_owned(),
                );
                format!(
                    "The course of a night {}",
                    factors::nights_with(&study.effects.factor)
                )
            }
        };
        let profiles = found.profiles();
        if profiles
            .iter()
            .all(|(_, profile)| profile.measured_nights + profile.staged_nights == 0)
        {
            return Ok(Figure::blank(
                title,
                Body::Blank("No readings through these nights"),
                found.summary(),
            ));
        }
        let mut curve = Curve {
            readouts: (0..10).map(|tenth| readout(&profiles, tenth)).collect(),
            ..Curve::default()
        };
        if let [(_, only)] = &profiles[..] {
            let [pulse, wakings] =
                [low_point_in_words(only), wakings_in_words(only)].map(Option::unwrap_or_default);
            curve.remarks = [capital(&pulse), String::new(), wakings];
        } else {
            let when = profiles.iter().filter_map(|(name, profile)| {
                Some(format!("{:.0}% ({name})", profile.low_point?.percent))
            });
            let when = Vec::from_iter(when).join(" against ");
            curve.remarks[0] = if when.is_empty() {
                when
            } else {
                format!("Lowest at {when}")
            };
        }
        let line = |(name, profile): &(&str, Profile)| {
            let nights = counted(profile.measured_nights.max(profile.staged_nights), "night");
            let label = match *name {
                "" => format!("Mean of {nights}"),
                "night" => "That night".to_owned(),
                name => format!("{} ({nights})", capital(name)),
            };
            CurveLine::new(label, profile.clone())
        };
        curve.lines = profiles.iter().map(line).collect();
        let figures = [found.summary()]
            .into_iter()
            .chain(curve.lines.iter().filter_map(by_tenth))
            .collect();
        Ok(Figure {
            title,
            finding: String::new(),
            body: Body::Curve(curve),
            method: METHOD.to_owned(),
            footnote: String::new(),
            figures,
            names,
        })
    }
}

fn whole(mean: Option<f64>) -> String {
    mean.map_or("?".to_owned(), |mean| format!("{mean:.0}"))
}

fn by_tenth(CurveLine { label, profile, .. }: &CurveLine) -> Option<String> {
    let [pulse, hrv] = [profile.pulse, profile.hrv].map(|tenths| tenths.map(whole).join(", "));
    (profile.measured_nights > 0)
        .then(|| format!("{label}, by tenth: pulse {pulse} bpm; HRV {hrv} ms."))
}

fn readout(profiles: &[(&str, Profile)], tenth: usize) -> String {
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
