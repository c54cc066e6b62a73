//! A whole chart: its words, around one kind of body.

use crate::canvas::{Canvas, Drawing, LABEL, Layout, REMARK, Type};
use crate::ink::{RUST, TEXT};
use crate::raster::{self, RasterError};
use crate::{
    Breakdown, Calendar, Curve, Diary, Effects, Hypnogram, Scatter, SleepSchedule, Timeline, legend,
};

const TITLE: Type = Type {
    size: 19.0,
    is_bold: true,
    ink: TEXT,
};

const FINDING: Type = Type {
    size: 16.0,
    ..TITLE
};
const LINE: Type = Type {
    size: 13.5,
    ink: TEXT,
    ..REMARK
};

/// A text that is empty takes no room.
#[derive(Clone, Debug)]
pub struct Chart {
    /// Above the title, for data that is not the wearer's.
    pub warning: String,
    pub title: String,
    pub subtitle: String,
    pub body: Body,
    pub footnote: String,
    /// For those who cannot see it.
    pub description: String,
    /// Each name that the font cannot draw, and what a PNG shows in its place.
    pub stand_ins: Vec<(String, String)>,
}

#[derive(Clone, Debug)]
pub enum Body {
    /// Why there is nothing to draw, in a few words.
    Blank(&'static str),
    Timeline(Timeline),
    Night(Box<Hypnogram>),
    Calendar(Calendar),
    Schedule(SleepSchedule),
    Effects(Effects),
    Scatter(Scatter),
    Curve(Curve),
    Breakdown(Breakdown),
    /// Sentences, of which the first is the finding, above small panels.
    Brief(Vec<String>, Timeline),
    Diary(Diary),
}

impl Body {
    fn draw(&self, canvas: &mut Canvas) {
        match self {
            Self::Blank(message) => legend::blank(canvas, message, 120.0),
            Self::Timeline(body) => body.draw(canvas),
            Self::Night(body) => body.draw(canvas),
            Self::Calendar(body) => body.draw(canvas),
            Self::Schedule(body) => body.draw(canvas),
            Self::Effects(body) => body.draw(canvas),
            Self::Scatter(body) => body.draw(canvas),
            Self::Curve(curve) => curve.draw(canvas),
            Self::Diary(diary) => diary.draw(canvas),
            Self::Brief(lines, panels) => {
                for (place, line) in lines.iter().enumerate() {
                    canvas.paragraph(line, if place == 0 { FINDING } else { LINE });
                    canvas.y += 5.0;
                }
                canvas.y += 6.0;
                panels.draw(canvas);
            }
            Self::Breakdown(breakdown) => breakdown.draw(canvas),
        }
    }
}

impl Chart {
    /// Without any words of its own.
    pub fn bare(body: Body) -> Self {
        Self {
            warning: String::new(),
            title: String::new(),
            subtitle: String::new(),
            body,
            footnote: String::new(),
            description: String::new(),
            stand_ins: Vec::new(),
        }
    }

    pub fn draw(&self, layout: Layout) -> Drawing {
        self.draw_on(Canvas::new(layout, &[]))
    }

    /// In the wide layout, at one and a half times its size unless it is very tall or dense.
    pub fn png(&self) -> Result<Vec<u8>, RasterError> {
        raster::png(&self.draw_on(Canvas::new(Layout::WIDE, &self.stand_ins)).svg)
    }

    fn draw_on(&self, mut canvas: Canvas) -> Drawing {
        canvas.paragraph(
            &self.warning.to_uppercase(),
            Type {
                is_bold: true,
                ink: RUST,
                ..LABEL
            },
        );
        canvas.paragraph(
            &self.title,
            Type {
                size: if canvas.is_narrow() { 16.0 } else { TITLE.size },
                ..TITLE
            },
        );
        canvas.paragraph(
            &self.subtitle,
            Type {
                size: 13.0,
                ..REMARK
            },
        );
        canvas.y += if self.title.is_empty() { 2.0 } else { 10.0 };
        self.body.draw(&mut canvas);
        canvas.y += if self.footnote.is_empty() { 2.0 } else { 12.0 };
        canvas.paragraph(
            &self.footnote,
            Type {
                size: 10.5,
                ..LABEL
            },
        );
        canvas.finish(&self.description)
    }
}
