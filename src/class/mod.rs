//! Many submissions: the results folder, lateness, marks, pages, shards and Slurm.
//!
//! A [`Run`] grades a download into a results folder, and [`merge()`] joins the folders of shards.
//! Both end by publishing a [`Class`], which [`Class::open`] reads back for export, and a [`LiveClass`] for marking.

mod attachments;
mod attempts;
mod dependencies;
mod diagnoses;
mod enrol;
mod export;
mod grades_table;
mod grading;
mod groups;
mod input;
mod late;
mod line;
mod lists;
mod live;
mod locked_folder;
pub mod marks;
mod merge;
mod moves;
mod overview;
mod pages;
mod publish;
mod record;
mod request;
mod run;
mod settings;
mod shard;
mod slurm;
mod store;
mod student_grade;
mod summary;
mod tally;
mod works;

use std::collections::BTreeSet;

pub use attempts::graded_attempts;
use groups::Group;
pub use late::LateRules;
pub use line::Line;
pub use live::{LiveClass, Work};
use marks::{Mark, Marks};
pub use merge::merge;
pub use moves::Changes;
use record::Record;
pub use record::{Graded, TestInfo};
pub use request::{Request, Scope};
pub use run::{Finished, GradedRun, Run};
pub use settings::{Counted, GivenSettings};
pub use shard::Shard;
pub use slurm::SlurmOptions;
pub use store::SIMILAR;
use store::Store;
use student_grade::State;
pub use student_grade::StudentGrade;
pub use summary::Summary;
pub use tally::Tally;
pub use works::GradedWorks;

/// A class that has been graded, with its marks applied.
pub struct Class {
    pub store: Store,
    pub record: Record,
    pub marks: Marks,
    /// One for each entry of the record.
    pub grades: Vec<StudentGrade>,
    pub groups: Vec<Group>,
}

impl Class {
    /// Whether the grader failed for anyone.
    pub fn has_error(&self) -> bool {
        self.grades.iter().any(|grade| grade.state == State::Error)
    }

    /// The marks that match no test of anyone who handed in work, and so do not count.
    fn stray_marks(&self) -> impl Iterator<Item = &Mark> {
        let entries = self.record.entries.iter().filter(|entry| entry.has_work);
        let students: BTreeSet<&String> = entries.map(|entry| &entry.student.id).collect();
        let is_test = |name: &String| self.record.tests.iter().any(|test| test.name == *name);
        self.marks.all().filter(move |mark| {
            let counts = students.contains(&mark.student) && mark.test.as_ref().is_none_or(is_test);
            let is_left_out =
                || !students.contains(&mark.student) && self.store.graded(&mark.student).is_some();
            !counts && mark.attempt.is_none() && !is_left_out()
        })
    }

    /// One line for each student who handed in work.
    fn lines_of_test(&self, test: usize) -> impl Iterator<Item = &Line> {
        self.grades.iter().filter_map(move |grade| grade.lines.get(test))
    }
}
