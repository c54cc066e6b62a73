//! `render_chart`. `Picture::checked` makes sure of every chart that no label overlaps or is
//! clipped.

mod agreement;
mod breakdown;
mod brief;
mod layout;
mod marks;
mod night;

use oura_testing::Picture;
use resvg::tiny_skia::{PathSegment, Pixmap};
use resvg::usvg::{Node, Paint};

const BLUE: u32 = 0x2c7cc4;
const NAVY: u32 = 0x123a66;
const RUST: u32 = 0xb4500a;
const BAND: u32 = 0xe2eef9;
const ORANGE: u32 = 0xe07b12;

/// The corners of each line, dot or shape in that colour, below the legend.
fn marks(picture: &Picture, ink: u32) -> Vec<Vec<(f32, f32)>> {
    marks_from(
        picture,
        ink,
        picture
            .areas()
            .iter()
            .map(|area| area[1])
            .fold(f32::MAX, f32::min),
    )
}

fn marks_from(picture: &Picture, ink: u32, top: f32) -> Vec<Vec<(f32, f32)>> {
    let mut marks: Vec<Vec<(f32, f32)>> = Vec::new();
    for node in oura_chart::outline(picture.svg())
        .unwrap()
        .root()
        .children()
    {
        let Node::Path(path) = node else { continue };
        let paint = path
            .stroke()
            .map(|stroke| stroke.paint())
            .or(path.fill().map(|fill| fill.paint()));
        if matches!(paint, Some(Paint::Color(own)) if u32::from_be_bytes([0, own.red, own.green, own.blue]) == ink)
        {
            for segment in path.data().segments() {
                match segment {
                    PathSegment::MoveTo(to) => marks.push(vec![(to.x, to.y)]),
                    PathSegment::LineTo(to) => marks.last_mut().unwrap().push((to.x, to.y)),
                    _ => {}
                }
            }
        }
    }
    marks.retain(|mark| mark[0].1 >= top);
    marks
}

/// The index of the readout whose column holds `x`.
fn column(picture: &Picture, x: f32) -> usize {
    picture
        .areas()
        .iter()
        .position(|area| (area[0]..=area[2]).contains(&x))
        .unwrap()
}

/// The value at height `y`, going by two labels of the upright axis, as a reader would find it.
fn read_off(picture: &Picture, [low, high]: [(&str, f32); 2], y: f32) -> f32 {
    let labels = oura_testing::labels(picture.svg());
    let height = |wanted: &str| {
        let (_, area) = labels
            .iter()
            .find(|(text, _)| text == wanted)
            .unwrap_or_else(|| panic!("no {wanted}: {labels:?}"));
        area.top().midpoint(area.bottom())
    };
    low.1 + (high.1 - low.1) * (y - height(low.0)) / (height(high.0) - height(low.0))
}

/// The colour of the PNG at a place in the SVG.
fn pixel(picture: &Picture, (x, y): (f32, f32)) -> u32 {
    let pixmap = Pixmap::decode_png(&picture.png).unwrap();
    let [x, y] = [x, y].map(|along| (along * pixmap.width() as f32 / 720.0) as u32);
    let pixel = pixmap.pixel(x, y).unwrap();
    u32::from_be_bytes([0, pixel.red(), pixel.green(), pixel.blue()])
}
