//! An *attempt* is what a student handed in at one time. A results folder keeps them all, and one counts.

mod choice;
mod copy;
mod ledger;
mod listing;

pub use choice::{counted, graded_attempts};
pub use copy::restore;
pub use ledger::Ledger;
pub use listing::{Submitter, list};
