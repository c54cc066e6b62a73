//! An SVG as a small PNG, drawn with the embedded font alone so that it is the same on every
//! machine.

use std::cmp::Reverse;
use std::collections::HashMap;

use resvg::tiny_skia::{Paint, Pixmap, Transform};
use resvg::usvg::{self, Font, FontData, FontKey, FontResolver, Node, Tree};

use crate::font::FACES;
use crate::stamp::Dots;

/// Time and size go by the number of pixels, and models shrink a picture that has more than about
/// this many.
const MOST_PIXELS: f32 = 1.6e6;
/// A rarer colour is drawn as a commoner one if no channel differs by more than the first of these.
/// The others are for a file that would pass `MOST_BYTES`.
const NEAR: [u8; 3] = [10, 40, 80];
/// In Base64 and with a caption, this is under 150 KB.
const MOST_BYTES: usize = 108_000;

#[derive(Debug, thiserror::Error)]
pub enum RasterError {
    #[error(transparent)]
    Svg(#[from] usvg::Error),
    #[error(transparent)]
    Png(#[from] png::EncodingError),
    #[error("it has no area")]
    Empty,
}

struct Embedded;

impl FontResolver for Embedded {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        Some(FontKey((font.weight() > 400).into()))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, FontKey(index): FontKey) -> Option<FontData> {
        Some(FontData::new(*FACES.get(index as usize)?, 0))
    }
}

/// The shapes of an SVG, with its text set in the embedded font.
pub fn outline(svg: &str) -> Result<Tree, RasterError> {
    let resolvers = usvg::Resolvers {
        font: &Embedded,
        ..Default::default()
    };
    Ok(Tree::from_str(svg, &usvg::Options::default(), &resolvers)?)
}

pub(crate) fn png(svg: &str) -> Result<Vec<u8>, RasterError> {
    let tree = outline(svg)?;
    let (width, height) = (tree.size().width(), tree.size().height());
    // Thousands of dots do not pack well, so a chart with years of them gets fewer pixels.
    let most = match svg.len() {
        ..75_000 => 1.5,
        75_000..115_000 => 1.25,
        _ => 1.0,
    };
    let scale = (((MOST_PIXELS / (width * height)).sqrt() * 4.0).floor() / 4.0).clamp(1.0, most);
    let mut pixmap =
        Pixmap::new((width * scale) as u32, (height * scale) as u32).ok_or(RasterError::Empty)?;
    for node in tree.root().children() {
        match (Dots::of(node), node.abs_layer_bounding_box()) {
            (Some(dots), _) => dots.stamp(&mut pixmap, scale),
            (None, Some(bounds)) => {
                // `render_node` moves a node to the corner, and this moves it back.
                let transform =
                    Transform::from_scale(scale, scale).pre_translate(bounds.x(), bounds.y());
                resvg::render_node(node, transform, &mut pixmap.as_mut());
            }
            (None, None) => stroke_straight(node, &mut pixmap, scale),
        }
    }

    let mut file = Vec::new();
    for near in NEAR {
        file = encode(&pixmap, near)?;
        if file.len() <= MOST_BYTES {
            break;
        }
    }
    Ok(file)
}

fn encode(pixmap: &Pixmap, near: u8) -> Result<Vec<u8>, RasterError> {
    let (palette, indices) = index(pixmap.data().as_chunks().0, near);
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, pixmap.width(), pixmap.height());
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.concat());
    encoder.set_deflate_compression(png::DeflateCompression::Level(5));
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&indices)?;
    writer.finish()?;
    Ok(file)
}

/// `render_node` skips a level or upright line, since it has no area.
fn stroke_straight(node: &Node, pixmap: &mut Pixmap, scale: f32) {
    let Node::Path(path) = node else { return };
    let Some((stroke, usvg::Paint::Color(colour))) =
        path.stroke().map(|stroke| (stroke, stroke.paint()))
    else {
        return;
    };
    let mut paint = Paint::default();
    paint.set_color_rgba8(
        colour.red,
        colour.green,
        colour.blue,
        stroke.opacity().to_u8(),
    );
    pixmap.stroke_path(
        path.data(),
        &paint,
        &stroke.to_tiny_skia(),
        Transform::from_scale(scale, scale),
        None,
    );
}

/// A palette, and each pixel's place in it. This makes the file a third of the size.
///
/// A chart is a few flat colours and the blends at their edges. Taking the commonest first keeps
/// the flat ones exact, which the quantisers that are made for photographs do not.
fn index(pixels: &[[u8; 4]], near: u8) -> (Vec<[u8; 3]>, Vec<u8>) {
    let (mut numbers, mut colours) = (HashMap::new(), Vec::<([u8; 3], usize)>::new());
    let mut runs = Vec::new();
    for run in pixels.chunk_by(|a, b| a == b) {
        let [red, green, blue, _] = run[0];
        let number = *numbers
            .entry(u32::from_ne_bytes(run[0]))
            .or_insert_with(|| {
                colours.push(([red, green, blue], 0));
                colours.len() - 1
            });
        colours[number].1 += run.len();
        runs.push((number, run.len()));
    }
    let mut order: Vec<usize> = (0..colours.len()).collect();
    order.sort_by_key(|number| Reverse(colours[*number].1));

    let (mut palette, mut places) = (Vec::<[u8; 3]>::new(), vec![0; colours.len()]);
    for (rank, number) in order.into_iter().enumerate() {
        let colour = colours[number].0;
        let distance = |other: &[u8; 3]| {
            (0..3)
                .map(|channel| colour[channel].abs_diff(other[channel]))
                .max()
        };
        places[number] = match palette.iter().map(distance).zip(0..=u8::MAX).min() {
            Some((distance, place))
                if palette.len() == 256
                    || (rank >= 240 / usize::from(near) && distance <= Some(near)) =>
            {
                place
            }
            _ => {
                palette.push(colour);
                (palette.len() - 1) as u8
            }
        };
    }
    let mut indices = Vec::with_capacity(pixels.len());
    runs.into_iter()
        .for_each(|(number, length)| indices.resize(indices.len() + length, places[number]));
    (palette, indices)
}
