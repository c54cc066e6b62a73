//! SVG path data, kept short: relative moves, in tenths of a pixel.

use std::fmt::{self, Write};

pub(crate) type Place = (f64, f64);

#[derive(Default)]
pub(crate) struct Path {
    data: String,
    at: (i64, i64),
    start: (i64, i64),
}

/// A length, to a tenth.
pub(crate) struct Px(pub f64);

impl fmt::Display for Px {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tenths = tenths(self.0);
        let (sign, whole, rest) = (
            if tenths < 0 { "-" } else { "" },
            tenths.abs() / 10,
            tenths.abs() % 10,
        );
        if rest == 0 {
            write!(formatter, "{sign}{whole}")
        } else {
            write!(formatter, "{sign}{whole}.{rest}")
        }
    }
}

fn tenths(length: f64) -> i64 {
    (length * 10.0).round().clamp(-1e7, 1e7) as i64
}

impl Path {
    pub fn is_empty(&self) -> bool {
        self.data.is_empty()
    }

    fn step(&mut self, is_drawn: bool, (x, y): Place) {
        let to = (tenths(x), tenths(y));
        let [across, down] =
            [to.0 - self.at.0, to.1 - self.at.1].map(|tenths| Px(tenths as f64 / 10.0));
        let _ = match is_drawn {
            false => write!(self.data, "m{across} {down}"),
            true if to.1 == self.at.1 => write!(self.data, "h{across}"),
            true if to.0 == self.at.0 => write!(self.data, "v{down}"),
            true => write!(self.data, "l{across} {down}"),
        };
        (self.at, self.start) = (to, if is_drawn { self.start } else { to });
    }

    pub fn line(&mut self, places: impl IntoIterator<Item = Place>) {
        places
            .into_iter()
            .enumerate()
            .for_each(|(index, place)| self.step(index > 0, place));
    }

    pub fn shape(&mut self, corners: impl IntoIterator<Item = Place>) {
        self.line(corners);
        self.data.push('z');
        self.at = self.start;
    }

    pub fn rectangle(&mut self, [left, right]: [f64; 2], [top, bottom]: [f64; 2]) {
        self.shape([(left, top), (right, top), (right, bottom), (left, bottom)]);
    }

    /// A line so short that its round ends make a dot.
    pub fn dot(&mut self, (x, y): Place) {
        let x = tenths(x) as f64 / 10.0;
        self.line([(x, y), (x + 0.1, y)]);
    }
}

impl fmt::Display for Path {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.data)
    }
}
