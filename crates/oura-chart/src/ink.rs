//! The colours. Blues and one orange stay apart in every common kind of colour blindness, and the
//! blues differ in lightness, so they also print in grey.

use std::fmt::{self, Write};

/// A colour on white, and its stand-in on a dark page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ink(u32, u32);

pub(crate) const PAPER: Ink = Ink(0xffffff, 0x1c1e22);
pub(crate) const TEXT: Ink = Ink(0x1a1d21, 0xeceef1);
pub(crate) const MUTED: Ink = Ink(0x59626d, 0xa7b0ba);
pub(crate) const GREY: Ink = Ink(0x8b949e, 0x7d8791);
pub(crate) const GRID: Ink = Ink(0xdfe3e8, 0x373c44);
/// Behind days that have no data.
pub(crate) const GAP: Ink = Ink(0xececec, 0x2e3033);
pub(crate) const BAND: Ink = Ink(0xe2eef9, 0x213448);
/// The warm phase of a cycle, as its tint looks on bare paper.
pub(crate) const WARM: Ink = Ink(0xfcefdf, 0x33291f);
pub(crate) const SKY: Ink = Ink(0x7dbbea, 0x3a6c9b);
pub(crate) const BLUE: Ink = Ink(0x2c7cc4, 0x5aa6e8);
pub(crate) const NAVY: Ink = Ink(0x123a66, 0xcfe5fb);
pub(crate) const ORANGE: Ink = Ink(0xe07b12, 0xf2a14a);
/// An orange that is dark enough to read.
pub(crate) const RUST: Ink = Ink(0xb4500a, 0xf5ad63);
/// From the least to the most. Text is `TEXT` on the first half, and `PAPER` on the second.
pub(crate) const RAMP: [Ink; 6] = [
    Ink(0xd3e6f6, 0x243c56),
    Ink(0xa6cdee, 0x2d5680),
    Ink(0x70abdd, 0x3870a6),
    Ink(0x3379bd, 0x5b9bd6),
    Ink(0x1c5694, 0x95c4ef),
    Ink(0x0d2f57, 0xd9ebfc),
];

fn all() -> impl Iterator<Item = Ink> {
    [
        PAPER, TEXT, MUTED, GREY, GRID, GAP, BAND, WARM, SKY, BLUE, NAVY, ORANGE, RUST,
    ]
    .into_iter()
    .chain(RAMP)
}

impl fmt::Display for Ink {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "#{:06x}", self.0)
    }
}

/// CSS that turns dark any chart inside an element that matches `selector`. A chart itself holds no
/// CSS, so that every program that reads SVG shows it alike.
pub fn dark_theme(selector: &str) -> String {
    let mut css = String::new();
    for (ink, paint) in all().flat_map(|ink| [(ink, "fill"), (ink, "stroke")]) {
        let _ = writeln!(
            css,
            "{selector} [{paint}=\"{ink}\"] {{ {paint}: #{:06x}; }}",
            ink.1
        );
    }
    css
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As WCAG defines it.
    fn contrast(a: u32, b: u32) -> f64 {
        let luminance = |colour: u32| {
            let linear = |shift: u32| match f64::from(colour >> shift & 255) / 255.0 {
                dark @ ..=0.04045 => dark / 12.92,
                light => ((light + 0.055) / 1.055).powf(2.4),
            };
            0.2126 * linear(16) + 0.7152 * linear(8) + 0.0722 * linear(0) + 0.05
        };
        luminance(a).max(luminance(b)) / luminance(a).min(luminance(b))
    }

    fn least_contrast(a: Ink, b: Ink) -> f64 {
        contrast(a.0, b.0).min(contrast(a.1, b.1))
    }

    #[test]
    fn the_dark_theme_can_tell_every_ink_by_its_light_colour() {
        assert!(all().all(|ink| all().filter(|other| other.0 == ink.0).count() == 1));
    }

    #[test]
    fn text_is_legible_and_shades_differ_in_lightness_alone_in_both_themes() {
        let cells = RAMP
            .into_iter()
            .zip([TEXT, TEXT, TEXT, PAPER, PAPER, PAPER]);
        for (ground, text) in [(PAPER, TEXT), (PAPER, MUTED), (PAPER, RUST)]
            .into_iter()
            .chain(cells)
        {
            assert!(least_contrast(ground, text) >= 4.45, "{text} on {ground}");
        }
        for pair in RAMP.windows(2).chain([SKY, BLUE, NAVY].windows(2)) {
            assert!(least_contrast(pair[0], pair[1]) > 1.28, "{pair:?}");
        }
    }
}
