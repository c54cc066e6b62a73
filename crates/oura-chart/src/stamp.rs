//! Dots, stamped onto the pixel grid. Years of them take resvg as long as all the rest of a chart,
//! and since stamped ones are all alike, the PNG is smaller too.

use resvg::tiny_skia::{PathSegment, Pixmap};
use resvg::usvg::{Color, LineCap, LineJoin, Node, Paint, Path};

pub(crate) struct Dots<'a> {
    path: &'a Path,
    colour: Color,
    diameter: f32,
    opacity: f32,
}

impl<'a> Dots<'a> {
    /// The paths of `Canvas::dots` are the only ones with round ends and no round joins.
    pub fn of(node: &'a Node) -> Option<Self> {
        let Node::Path(path) = node else { return None };
        let stroke = path
            .stroke()
            .filter(|it| it.linecap() == LineCap::Round && it.linejoin() != LineJoin::Round)?;
        let Paint::Color(colour) = *stroke.paint() else {
            return None;
        };
        Some(Self {
            path,
            colour,
            diameter: stroke.width().get(),
            opacity: stroke.opacity().get(),
        })
    }

    /// Onto an opaque `pixmap`.
    pub fn stamp(&self, pixmap: &mut Pixmap, scale: f32) {
        let radius = self.diameter * scale / 2.0;
        let around = || -(radius.ceil() as i32)..=radius.ceil() as i32;
        let cover = |across: i32, down: i32| {
            (radius + 0.5 - (across as f32).hypot(down as f32)).clamp(0.0, 1.0)
        };
        let stamp = around().flat_map(|down| {
            around().map(move |across| (across, down, self.opacity * cover(across, down)))
        });
        let stamp: Vec<(i32, i32, f32)> = stamp.filter(|(_, _, cover)| *cover > 0.0).collect();
        let (width, height) = (pixmap.width() as i32, pixmap.height() as i32);
        let pixels = pixmap.data_mut().as_chunks_mut::<4>().0;
        for segment in self.path.data().segments() {
            let PathSegment::MoveTo(centre) = segment else {
                continue;
            };
            let [x, y] = [centre.x, centre.y].map(|along| (along * scale).floor() as i32);
            for (x, y, cover) in stamp
                .iter()
                .map(|(across, down, cover)| (x + across, y + down, cover))
            {
                if (0..width).contains(&x) && (0..height).contains(&y) {
                    let inks = [self.colour.red, self.colour.green, self.colour.blue];
                    for (channel, ink) in pixels[(y * width + x) as usize].iter_mut().zip(inks) {
                        *channel = (f32::from(*channel) * (1.0 - cover)
                            + f32::from(ink) * cover
                            + 0.5) as u8;
                    }
                }
            }
        }
    }
}
