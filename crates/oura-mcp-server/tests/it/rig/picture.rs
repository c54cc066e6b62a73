//! The reply of `render_chart`, and what must hold for every one.

use std::io::BufReader;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::GzDecoder;
use resvg::usvg::{Node, Rect};
use serde_json::Value;

use super::{Rig, Server};

pub struct Picture {
    pub caption: String,
    pub png: Vec<u8>,
    /// The layouts that the MCP App gets, the wide one first.
    pub view: Vec<Value>,
}

impl Picture {
    pub fn svg(&self) -> &str {
        self.view[0]["svg"].as_str().unwrap()
    }

    /// Every text that is drawn, a line each.
    pub fn labels(&self) -> String {
        labels(self.svg()).into_iter().map(|(text, _)| text + "\n").collect()
    }

    pub fn readouts(&self) -> Vec<&str> {
        self.view[0]["readouts"].as_array().unwrap().iter().map(|readout| readout.as_str().unwrap()).collect()
    }

    /// Left, top, right and bottom of the place that has each readout.
    pub fn areas(&self) -> Vec<[f32; 4]> {
        let mut area = [0.0; 4];
        let next = |step: &Value| {
            (0..4).for_each(|side| area[side] += step[side].as_f64().unwrap() as f32);
            [area[0], area[1], area[0] + area[2], area[1] + area[3]].map(|tenths| tenths / 10.0)
        };
        self.view[0]["areas"].as_array().unwrap().iter().map(next).collect()
    }
}

/// Each text, and the box around its letters as the real font sets them.
pub fn labels(svg: &str) -> Vec<(String, Rect)> {
    let label = |node: &Node| match node {
        Node::Text(text) => Some((text.chunks()[0].text().to_owned(), text.abs_stroke_bounding_box())),
        _ => None,
    };
    oura_chart::outline(svg).unwrap().root().children().iter().filter_map(label).collect()
}

#[track_caller]
pub fn assert_tidy(svg: &str) {
    let (tree, labels) = (oura_chart::outline(svg).unwrap(), labels(svg));
    assert_eq!(labels.len(), svg.matches("<text").count());
    let (all, size) = (tree.root().abs_bounding_box().unwrap(), tree.size());
    let is_inside =
        all.left() >= 0.0 && all.top() >= 0.0 && all.right() <= size.width() && all.bottom() <= size.height();
    assert!(is_inside, "{all:?} is clipped in {labels:?}");
    for (index, (text, area)) in labels.iter().enumerate() {
        assert!(!text.contains("NaN") && !text.contains("inf"), "{text}");
        for (other, place) in &labels[..index] {
            assert!(area.intersect(place).is_none(), "{text:?} overlaps {other:?} in {:?}", labels[1].0);
        }
    }
}

impl Server {
    #[track_caller]
    pub fn picture(&mut self, arguments: Value) -> Picture {
        let id = self.begin("render_chart", arguments.clone());
        let result = self.receive(id)["result"].take();
        let (text, image) = (&result["content"][0], &result["content"][1]);
        assert!(result["isError"] != true, "{arguments}: {text}");
        assert!(result.get("structuredContent").is_none() && image["mimeType"] == "image/png");
        let decode = |data: &Value| BASE64_STANDARD.decode(data.as_str().unwrap()).unwrap();
        let png = decode(&image["data"]);
        assert!(png.starts_with(b"\x89PNG") && result.to_string().len() < 150_000, "{arguments}: {} bytes", png.len());
        let unpack =
            |packed: &Value| serde_json::from_reader(BufReader::new(GzDecoder::new(&decode(packed)[..]))).unwrap();
        let view: Vec<Value> = result["_meta"]["oura-mcp-server/view"].as_array().unwrap().iter().map(unpack).collect();
        for layout in &view {
            assert_tidy(layout["svg"].as_str().unwrap());
            assert_eq!(layout["areas"].as_array().unwrap().len(), view[0]["readouts"].as_array().unwrap().len());
        }
        Picture { caption: text["text"].as_str().unwrap().to_owned(), png, view }
    }
}

impl Rig {
    #[track_caller]
    pub fn picture(&self, arguments: Value) -> Picture {
        self.server().picture(arguments)
    }
}
