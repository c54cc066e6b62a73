//! Words for a model or a person: advice, and measurements in a sentence.

pub mod advice;
pub mod irregular;
pub mod journal;
pub mod package;
pub mod wording;
