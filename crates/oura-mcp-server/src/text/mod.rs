//! Words for a model or a person: advice, measurements and lists in a sentence, and the one sanitiser.

pub mod advice;
pub mod irregular;
pub mod phrases;
pub mod sanitise;
pub mod wording;
