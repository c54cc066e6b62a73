//! Charts as SVG and PNG. This crate places and draws: the figures come from `oura-analysis`, and
//! the sentences from the caller.
//!
//! A [`Chart`] is a title and a footnote around a [`Body`], which has a variant for each kind.
//! Drawn in a [`Layout`], it gives a [`Drawing`]: the SVG, and a [`Spot`] for each place that has a
//! readout.

mod axis;
mod breakdown;
mod calendar;
mod canvas;
mod chart;
mod curve;
mod dates;
mod diary;
mod effect;
mod font;
mod ink;
mod legend;
mod night;
mod off_scale;
mod path;
mod raster;
mod scatter;
mod schedule;
mod stamp;
mod timeline;

pub use breakdown::{Breakdown, BreakdownPanel, Part};
pub use calendar::Calendar;
pub use canvas::{Drawing, Layout, Spot};
pub use chart::{Body, Chart};
pub use curve::{Curve, CurveLine};
pub use diary::{Diary, DiaryRow};
pub use effect::{EffectRow, Effects, interval_mark};
pub use font::{can_draw, font_faces, web_fonts};
pub use ink::dark_theme;
pub use night::Hypnogram;
pub use raster::{RasterError, outline};
pub use scatter::Scatter;
pub use schedule::{SleepColumn, SleepSchedule};
pub use timeline::{Lane, Panel, Timeline};
