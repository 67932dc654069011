//! Many submissions: the download, the results folder, marks, lateness and the pages.

mod student;

pub use student::{HandedIn, Source, Student, Unclaimed};
