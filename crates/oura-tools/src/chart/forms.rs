//! Draws a chart as a PNG, as an SVG, and for the MCP App.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use oura_chart::{Chart, Drawing, Layout, RasterError, Spot};
use oura_source::SourceKind;
use serde::Serialize;

use crate::reply::Picture;

pub(super) fn picture(
    chart: &Chart,
    caption: String,
    source: SourceKind,
) -> Result<Picture, RasterError> {
    // An allocator keeps the memory of a raster for each thread that has ever drawn one. Rayon's
    // threads are few.
    let (png, (svg, view)) = rayon::join(|| chart.png(), || svg_and_view(chart));
    Ok(Picture {
        caption,
        png: png?,
        svg,
        view,
        source,
    })
}

fn svg_and_view(chart: &Chart) -> (String, [String; 2]) {
    let [wide, narrow] = [Layout::WIDE, Layout::NARROW].map(|layout| chart.draw(layout));
    let readouts = wide
        .spots
        .iter()
        .map(|spot| spot.readout.as_str())
        .collect();
    let view = [pack(&wide, readouts), pack(&narrow, Vec::new())];
    (wide.standalone(), view)
}

#[derive(Serialize)]
struct Packed<'a> {
    svg: &'a str,
    /// In tenths, each less the one before. Days then repeat, and pack into next to nothing.
    areas: Vec<[i32; 4]>,
    readouts: Vec<&'a str>,
}

fn pack(Drawing { svg, spots }: &Drawing, readouts: Vec<&str>) -> String {
    let mut before = [0; 4];
    let step = |spot: &Spot| {
        let area = spot.area.map(|length| (length * 10.0).round() as i32);
        let before = std::mem::replace(&mut before, area);
        std::array::from_fn(|index| area[index] - before[index])
    };
    let packed = Packed {
        svg,
        areas: spots.iter().map(step).collect(),
        readouts,
    };
    let mut gzip = GzEncoder::new(Vec::new(), Compression::new(5));
    // Neither text nor writing to memory can fail.
    let _ = gzip.write_all(&serde_json::to_vec(&packed).unwrap_or_default());
    BASE64_STANDARD.encode(gzip.finish().unwrap_or_default())
}
