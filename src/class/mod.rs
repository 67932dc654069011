//! Many submissions: the download, the results folder, marks, lateness and the pages.

mod download;
mod enrol;
pub mod export;
mod grade;
mod groups;
mod late;
mod marks;
mod matching;
mod moves;
mod pages;
mod publish;
pub mod review;
mod roster;
mod sheet;
mod standing;
mod store;
mod student;
mod summary;
mod times;

pub use download::Download;
pub use enrol::Enrolment;
pub use grade::{Grading, Tally};
pub use late::LateRules;
pub use publish::Class;
pub use standing::{Standing, State};
pub use store::{FORMAT, Record, Settings, Store, TestInfo};
pub use student::{HandedIn, Source, Student, Unclaimed};
pub use summary::Summary;

use crate::fault::Fault;

/// Why a command on a class cannot go on.
#[derive(Debug, thiserror::Error)]
pub enum Problem {
    /// The instructor can mend it, and the words say how.
    #[error("{0}")]
    Input(String),
    #[error(transparent)]
    Fault(#[from] Fault),
}

impl From<String> for Problem {
    fn from(problem: String) -> Self {
        Problem::Input(problem)
    }
}
