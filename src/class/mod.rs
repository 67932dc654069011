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
mod shards;
mod sheet;
mod slurm;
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
pub use shards::{Shard, Shards};
pub use slurm::Array;
pub use standing::{Standing, State};
pub use store::{FORMAT, Record, Settings, Store, TestInfo};
pub use student::{HandedIn, Source, Student, Unclaimed};
pub use summary::Summary;

use crate::fault::Problem;
