//! Who resembles whom. It gives evidence, and nothing here reaches a grade or a student.
//!
//! `code` reads a submission as tokens, `fingerprints` takes its traits, `census` finds how rare each
//! is, and `score` adds up those that two share. `matches` then shows where in the text they are.

mod census;
mod clusters;
mod code;
mod collection;
mod comparison;
mod dead_code;
mod findings;
mod fingerprints;
mod matches;
mod page;
mod pairs;
mod passages;
mod reading;
mod roles;
mod score;
mod starter;
mod work;

pub use collection::Collection;
pub use findings::Findings;
pub use page::{MARK_OF_A_PAGE, page};
pub use pairs::{LISTED, Pair};
pub use starter::read_starter;
