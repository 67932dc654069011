//! What an instructor does to a spec.

mod edit;
mod fill;
mod generate;
mod outcomes;
mod record;

pub use record::{Finding, Overwrite, record};
