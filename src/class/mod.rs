//! Many submissions: the download, the results folder, marks, lateness and the pages.

mod download;
mod matching;
mod roster;
mod sheet;
mod student;

pub use download::Download;
pub use roster::{Person, Roster};
pub use student::{HandedIn, Source, Student, Unclaimed};
