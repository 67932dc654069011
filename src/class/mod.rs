//! Many submissions: the results folder, marks, lateness and the pages.

mod enrol;
mod export;
mod grade;
mod groups;
mod late;
mod marks;
mod moves;
mod pages;
mod publish;
mod shards;
mod slurm;
mod store;
mod student_grade;
mod summary;

pub use enrol::entries;
pub use grade::{Grading, Tally};
pub use late::LateRules;
pub use marks::{Mark, Marks};
pub use publish::Class;
pub use shards::{Shard, Shards};
pub use slurm::Array;
pub use store::{FORMAT, RECORD, Record, Settings, Store, TestInfo};
pub use student_grade::{State, StudentGrade};
pub use summary::Summary;

use crate::fault::Problem;
