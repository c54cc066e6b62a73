//! What stands around a plot: its heading, its legend, or a message in its place.

use oura_analysis::Metric;
use oura_analysis::metric::Kind;

use crate::canvas::{Anchor, Canvas, HEADING, LABEL, Pen, REMARK, Type};
use crate::ink::{GAP, Ink, TEXT};

#[derive(Clone, Copy)]
pub(crate) enum Key {
    Dot(Ink),
    Line(Pen),
    Upright(Pen),
    Swatch(Ink),
    Bar(Ink),
}

/// In a row, or in as many as it takes.
pub(crate) fn legend<'a>(canvas: &mut Canvas, keys: impl IntoIterator<Item = (Key, &'a str)>) {
    let (mut x, mut y) = (f64::INFINITY, 0.0);
    for (key, label) in keys {
        let mark = if let Key::Dot(_) | Key::Upright(_) = key {
            7.0
        } else {
            16.0
        };
        if x + mark + 6.0 + LABEL.width(label) > canvas.right {
            (x, y) = (canvas.left, canvas.take(18.0)[0] + 9.0);
        }
        match key {
            Key::Dot(ink) => canvas.dot((x + 3.5, y), 6.0, ink),
            Key::Line(pen) => canvas.line((x + 1.0, y), (x + mark - 1.0, y), pen),
            Key::Upright(pen) => canvas.line((x + 3.5, y - 6.0), (x + 3.5, y + 6.0), pen),
            Key::Swatch(ink) => canvas.rectangle([x, x + mark], [y - 5.0, y + 5.0], ink),
            Key::Bar(ink) => canvas.rectangle([x, x + mark], [y - 3.0, y + 3.0], ink),
        }
        canvas.text((x + mark + 6.0, y), label, LABEL, Anchor::Start);
        x += mark + 6.0 + LABEL.width(label) + 16.0;
    }
}

/// A metric's name, and its unit if the name does not say it already.
pub(crate) fn name_and_unit(metric: &Metric, unit: &'static str) -> (String, &'static str) {
    let mut letters = metric.label.trim_matches('"').chars();
    let name = letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect();
    (
        name,
        if metric.kind == Kind::Count && !metric.is_supplied() {
            ""
        } else {
            unit
        },
    )
}

/// A name in bold, its unit, and a remark: on the right if there is room, or else beneath.
pub(crate) fn heading(canvas: &mut Canvas, (name, unit): (String, &str), remark: &str) {
    let (y, after_name) = (
        canvas.take(20.0)[0] + 10.0,
        canvas.left + HEADING.width(&name) + 7.0,
    );
    canvas.text((canvas.left, y), &name, HEADING, Anchor::Start);
    if !unit.is_empty() {
        canvas.text((after_name, y + 0.5), unit, REMARK, Anchor::Start);
    }
    let kind = Type {
        ink: TEXT,
        ..REMARK
    };
    match after_name + REMARK.width(unit) + 24.0 + kind.width(remark) <= canvas.right {
        true if !remark.is_empty() => {
            canvas.text((canvas.right, y + 0.5), remark, kind, Anchor::End)
        }
        _ => canvas.paragraph(remark, kind),
    }
}

/// A grey box that says, in a few words, why nothing is drawn.
pub(crate) fn blank(canvas: &mut Canvas, message: &str, height: f64) {
    let down = canvas.take(height);
    canvas.rectangle([canvas.left, canvas.right], down, GAP);
    canvas.text(
        (
            canvas.left.midpoint(canvas.right),
            down[0].midpoint(down[1]),
        ),
        message,
        REMARK,
        Anchor::Middle,
    );
}

#[cfg(test)]
mod tests {
    use oura_analysis::Timing;
    use oura_analysis::metric::Definition;

    use super::*;

    #[test]
    fn a_label_may_begin_with_any_letter_or_be_empty() {
        for (label, expected) in [("übelkeit", "Übelkeit"), ("頭痛", "頭痛"), ("", "")] {
            let metric = Definition::new(label, Kind::Score, Timing::Day).into_metric();
            assert_eq!(
                name_and_unit(metric, "points"),
                (expected.to_owned(), "points")
            );
        }
    }
}
