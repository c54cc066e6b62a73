//! An SVG that grows downwards. All text passes through here, and is escaped here.

use std::collections::HashMap;
use std::fmt::Write;

use maud::{Escaper, html};

use crate::font;
use crate::ink::{Ink, MUTED, PAPER, TEXT};
use crate::path::{Path, Place, Px};

/// More dots than this on one place make it no darker.
const DEEPEST_PILE: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    pub width: f64,
    pub margin: f64,
}

impl Layout {
    pub const WIDE: Self = Self {
        width: 720.0,
        margin: 24.0,
    };
    /// For a phone, on which the wide one's text would be too small.
    pub const NARROW: Self = Self {
        width: 360.0,
        margin: 12.0,
    };
}

#[derive(Clone, Debug)]
pub struct Drawing {
    /// For a page that has loaded the font.
    pub svg: String,
    /// The same ones in the same order, whatever the layout.
    pub spots: Vec<Spot>,
}

impl Drawing {
    /// As a file of its own, which carries its font.
    pub fn standalone(&self) -> String {
        self.svg.replacen(
            '\n',
            &format!("\n<style>{}</style>\n", font::font_faces()),
            1,
        )
    }
}

/// A place to point at, and what to read out there.
#[derive(Clone, Debug)]
pub struct Spot {
    /// Left, top, width and height.
    pub area: [f64; 4],
    pub readout: String,
}

#[derive(Clone, Copy)]
pub(crate) struct Type {
    pub size: f64,
    pub is_bold: bool,
    pub ink: Ink,
}

pub(crate) const HEADING: Type = Type {
    size: 13.5,
    is_bold: true,
    ink: TEXT,
};
pub(crate) const REMARK: Type = Type {
    size: 12.0,
    is_bold: false,
    ink: MUTED,
};
pub(crate) const LABEL: Type = Type {
    size: 11.0,
    is_bold: false,
    ink: MUTED,
};

impl Type {
    pub fn width(self, text: &str) -> f64 {
        font::width(text, self.size, self.is_bold)
    }

    pub fn widest<T: AsRef<str>>(self, texts: impl IntoIterator<Item = T>) -> f64 {
        texts
            .into_iter()
            .map(|text| self.width(text.as_ref()))
            .fold(0.0, f64::max)
    }

    /// Breaks at spaces, and inside a word only if it is too long for a line of its own.
    fn wrap(self, text: &str, room: f64) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split(' ').filter(|word| !word.is_empty()) {
            match lines.last_mut() {
                Some(line) if self.width(&format!("{line} {word}")) <= room => {
                    line.extend([" ", word])
                }
                _ if self.width(word) <= room => lines.push(word.to_owned()),
                _ => {
                    let mut line = String::new();
                    for character in word.chars() {
                        if self.width(&format!("{line}{character}")) > room {
                            lines.push(std::mem::take(&mut line));
                        }
                        line.push(character);
                    }
                    lines.push(line);
                }
            }
        }
        lines
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy)]
pub(crate) enum Pen {
    Solid(Ink, f64),
    Dashed(Ink, f64),
    /// With round joins and ends, for data.
    Round(Ink, f64),
}

pub(crate) struct Canvas<'a> {
    layout: Layout,
    /// The margins.
    pub left: f64,
    pub right: f64,
    /// How far down it is filled.
    pub y: f64,
    /// Each text that is to be shown in place of another.
    stand_ins: &'a [(String, String)],
    body: String,
    spots: Vec<Spot>,
}

impl<'a> Canvas<'a> {
    pub fn new(layout: Layout, stand_ins: &'a [(String, String)]) -> Self {
        let Layout { width, margin } = layout;
        let (body, spots) = Default::default();
        Self {
            layout,
            left: margin,
            right: width - margin,
            y: margin * 0.8,
            stand_ins,
            body,
            spots,
        }
    }

    pub fn is_narrow(&self) -> bool {
        self.layout.width < 520.0
    }

    /// Takes a band of this height, and gives its top and bottom.
    pub fn take(&mut self, height: f64) -> [f64; 2] {
        let top = self.y.round();
        self.y = top + height;
        [top, self.y]
    }

    /// One line, centred on `y`. It is not for the wearer's text, which may be of any length.
    pub fn text(&mut self, (x, y): Place, text: &str, kind: Type, anchor: Anchor) {
        let weight = if kind.is_bold {
            " font-weight=\"600\""
        } else {
            ""
        };
        let anchor = ["", " text-anchor=\"middle\"", " text-anchor=\"end\""][anchor as usize];
        let (x, y, size, ink) = (Px(x), Px(y + 0.36 * kind.size), Px(kind.size), kind.ink);
        let _ = write!(
            self.body,
            r#"<text x="{x}" y="{y}" font-size="{size}" fill="{ink}"{weight}{anchor}>"#
        );
        let _ = Escaper::new(&mut self.body).write_str(text);
        self.body.push_str("</text>\n");
    }

    /// As many lines as it takes.
    pub fn paragraph(&mut self, text: &str, kind: Type) {
        self.indented(self.left, text, kind);
    }

    pub fn indented(&mut self, left: f64, text: &str, kind: Type) {
        let text = self
            .stand_ins
            .iter()
            .fold(text.to_owned(), |text, (name, stand_in)| {
                text.replace(name, stand_in)
            });
        for line in kind.wrap(&inert(&text), self.right - left) {
            let [top, bottom] = self.take((kind.size * 1.4).round());
            self.text((left, top.midpoint(bottom)), &line, kind, Anchor::Start);
        }
    }

    pub fn stroke(&mut self, path: &Path, pen: Pen) {
        let (ink, width, more) = match pen {
            Pen::Solid(ink, width) => (ink, width, ""),
            Pen::Dashed(ink, width) => (ink, width, r#" stroke-dasharray="4 3""#),
            Pen::Round(ink, width) => (
                ink,
                width,
                r#" stroke-linecap="round" stroke-linejoin="round""#,
            ),
        };
        self.path(
            path,
            &format!(
                r#"fill="none" stroke="{ink}" stroke-width="{}"{more}"#,
                Px(width)
            ),
        );
    }

    pub fn fill(&mut self, path: &Path, ink: Ink) {
        self.path(path, &format!(r#"fill="{ink}""#));
    }

    pub fn tint(&mut self, path: &Path, ink: Ink, opacity: f64) {
        self.path(path, &format!(r#"fill="{ink}" fill-opacity="{opacity}""#));
    }

    pub fn line(&mut self, from: Place, to: Place, pen: Pen) {
        let mut path = Path::default();
        path.line([from, to]);
        self.stroke(&path, pen);
    }

    pub fn rectangle(&mut self, across: [f64; 2], down: [f64; 2], ink: Ink) {
        let mut path = Path::default();
        path.rectangle(across, down);
        self.fill(&path, ink);
    }

    pub fn dot(&mut self, place: Place, diameter: f64, ink: Ink) {
        self.dots([place], diameter, ink, 1.0);
    }

    /// Dots in one path do not darken each other, so those that share a place go into separate
    /// ones.
    pub fn dots(
        &mut self,
        places: impl IntoIterator<Item = Place>,
        diameter: f64,
        ink: Ink,
        opacity: f64,
    ) {
        let (mut layers, mut piles) = (<[Path; DEEPEST_PILE]>::default(), HashMap::new());
        for place in places {
            let pile = piles
                .entry([place.0, place.1].map(|along| (along / diameter) as i64))
                .or_insert(0);
            layers[*pile].dot(place);
            *pile = (*pile + 1).min(DEEPEST_PILE - 1);
        }
        let opacity = if opacity < 1.0 {
            format!(r#" stroke-opacity="{opacity}""#)
        } else {
            String::new()
        };
        let paint = format!(
            r#"stroke="{ink}" stroke-width="{}" stroke-linecap="round"{opacity}"#,
            Px(diameter)
        );
        layers
            .iter()
            .for_each(|layer| self.path(layer, &format!(r#"fill="none" {paint}"#)));
    }

    fn path(&mut self, path: &Path, paint: &str) {
        if !path.is_empty() {
            let _ = writeln!(self.body, r#"<path {paint} d="{path}"/>"#);
        }
    }

    pub fn spot(&mut self, [left, right]: [f64; 2], [top, bottom]: [f64; 2], readout: &str) {
        self.spots.push(Spot {
            area: [left, top, right - left, bottom - top],
            readout: inert(readout),
        });
    }

    /// `description` is for those who cannot see it.
    pub fn finish(self, description: &str) -> Drawing {
        let (width, height) = (
            self.layout.width,
            (self.y + self.layout.margin * 0.8).ceil(),
        );
        let svg = html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (width) " " (height) } width=(width) height=(height)
                font-family=(font::FAMILIES) role="img" aria-label=(inert(description).replace('\n', " ")) {
                "\n" rect width=(width) height=(height) fill=(PAPER) {} "\n" (maud::PreEscaped(self.body))
            }
        };
        Drawing {
            svg: svg.into_string(),
            spots: self.spots,
        }
    }
}

/// Without the characters that XML forbids, or that would turn the text around them backwards.
fn inert(text: &str) -> String {
    let is_active = |character: char| {
        (character.is_control() && character != '\n')
            || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    text.replace(is_active, " ")
}
