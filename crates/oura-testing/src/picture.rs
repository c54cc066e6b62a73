//! The reply of `render_chart`, and what must hold for every one.

use std::io::BufReader;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::GzDecoder;
use resvg::usvg::{Node, Rect};
use serde_json::{Value, json};

pub struct Picture {
    pub caption: String,
    pub png: Vec<u8>,
    /// The layouts that the MCP App gets, the wide one first.
    pub view: Vec<Value>,
}

impl Picture {
    /// Checks of each layout that no label overlaps or is clipped. They come as the MCP App gets
    /// them.
    #[track_caller]
    pub fn checked(caption: String, png: Vec<u8>, layouts: &[impl AsRef<str>]) -> Self {
        assert!(png.starts_with(b"\x89PNG"));
        let view: Vec<Value> = layouts
            .iter()
            .map(|layout| unpack(layout.as_ref()))
            .collect();
        for layout in &view {
            assert_tidy(layout["svg"].as_str().unwrap());
            assert_eq!(
                layout["areas"].as_array().unwrap().len(),
                view[0]["readouts"].as_array().unwrap().len()
            );
        }
        Self { caption, png, view }
    }

    pub fn svg(&self) -> &str {
        self.view[0]["svg"].as_str().unwrap()
    }

    /// Every text that is drawn, a line each.
    pub fn labels(&self) -> String {
        labels(self.svg())
            .into_iter()
            .map(|(text, _)| text + "\n")
            .collect()
    }

    pub fn readouts(&self) -> Vec<&str> {
        self.view[0]["readouts"]
            .as_array()
            .unwrap()
            .iter()
            .map(|readout| readout.as_str().unwrap())
            .collect()
    }

    /// Left, top, right and bottom of the place that has each readout.
    pub fn areas(&self) -> Vec<[f32; 4]> {
        let mut area = [0.0; 4];
        let next = |step: &Value| {
            (0..4).for_each(|side| area[side] += step[side].as_f64().unwrap() as f32);
            [area[0], area[1], area[0] + area[2], area[1] + area[3]].map(|tenths| tenths / 10.0)
        };
        self.view[0]["areas"]
            .as_array()
            .unwrap()
            .iter()
            .map(next)
            .collect()
    }
}

fn unpack(layout: &str) -> Value {
    let packed = BASE64_STANDARD.decode(layout).unwrap();
    serde_json::from_reader(BufReader::new(GzDecoder::new(&packed[..]))).unwrap()
}

/// Each text, and the box around its letters as the real font sets them.
pub fn labels(svg: &str) -> Vec<(String, Rect)> {
    let label = |node: &Node| match node {
        Node::Text(text) => Some((
            text.chunks()[0].text().to_owned(),
            text.abs_stroke_bounding_box(),
        )),
        _ => None,
    };
    oura_chart::outline(svg)
        .unwrap()
        .root()
        .children()
        .iter()
        .filter_map(label)
        .collect()
}

#[track_caller]
pub fn assert_tidy(svg: &str) {
    let (tree, labels) = (oura_chart::outline(svg).unwrap(), labels(svg));
    assert_eq!(labels.len(), svg.matches("<text").count());
    let (all, size) = (tree.root().abs_bounding_box().unwrap(), tree.size());
    let is_inside = all.left() >= 0.0
        && all.top() >= 0.0
        && all.right() <= size.width()
        && all.bottom() <= size.height();
    assert!(is_inside, "{all:?} is clipped in {labels:?}");
    for (index, (text, area)) in labels.iter().enumerate() {
        assert!(!text.contains("NaN") && !text.contains("inf"), "{text}");
        for (other, place) in &labels[..index] {
            assert!(
                area.intersect(place).is_none(),
                "{text:?} overlaps {other:?} in {:?}",
                labels[1].0
            );
        }
    }
}

/// One of each kind, for days on which the simulated wearer has data.
pub fn each_kind(first: &str, last: &str) -> [Value; 12] {
    let over = |mut arguments: Value| {
        (arguments["start_date"], arguments["end_date"]) = (first.into(), last.into());
        arguments
    };
    [
        over(json!({"kind": "timeline", "metrics": ["hrv", "bedtime"]})),
        json!({"kind": "night", "date": last}),
        over(json!({"kind": "calendar", "metrics": ["total_sleep"]})),
        over(json!({"kind": "schedule"})),
        over(json!({"kind": "effect", "factor": "workout", "metrics": ["hrv", "lowest_hr"]})),
        over(json!({"kind": "scatter", "metrics": ["bedtime", "total_sleep"]})),
        over(json!({"kind": "curve", "factor": "workout"})),
        over(json!({"kind": "dose", "factor": "bedtime", "metrics": ["efficiency", "hrv"]})),
        over(json!({"kind": "lag", "factor": "workout", "metrics": ["hrv"]})),
        over(json!({"kind": "around", "factor": "workout", "metrics": ["hrv", "bedtime"]})),
        over(json!({"kind": "brief"})),
        json!({"kind": "diary", "end_date": last}),
    ]
}
