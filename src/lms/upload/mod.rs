//! The grades of a class, as a file that an LMS takes.

mod column;
mod feedback;
mod fill;
mod gradebook;
mod minimal;
mod outcome;

use std::path::Path;

use super::sheet::Sheet;
use super::{Source, Student};
use crate::diagnostic::Diagnostic;
pub use column::Column;
pub use gradebook::{Field, Gradebook, MinimalFormat, are_usernames};
use outcome::Topic;
pub use outcome::Upload;

/// A request for an upload.
pub struct Export<'a> {
    pub grades: Grades<'a>,
    pub to: &'a dyn Gradebook,
    /// The assignment's name in the gradebook, if the instructor gave one.
    pub column: Option<&'a str>,
    /// Whether those who handed in nothing get 0.
    pub zeroes_missing: bool,
    /// Whether the points so far go out while a manual line is open.
    pub is_partial: bool,
}

/// What an upload needs to know of a class.
pub struct Grades<'a> {
    pub title: &'a str,
    pub max_score: f64,
    pub source: Source,
    pub students: Vec<Grade<'a>>,
}

pub struct Grade<'a> {
    pub student: &'a Student,
    pub score: Score,
    /// The marker's comment on the whole submission.
    pub comment: Option<&'a str>,
    /// What the instructor should check before the grade goes out.
    pub doubts: &'a [String],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Score {
    Final(f64),
    /// Some tests still wait for a marker.
    SoFar(f64),
    /// Every test waits for a marker.
    Unmarked,
    /// Nothing was handed in.
    Missing,
    /// The grader failed.
    Error,
}

impl Export<'_> {
    /// A filled-in copy of `gradebook`, or without one the least that the LMS takes.
    pub fn upload(&self, gradebook: Option<&Path>) -> Result<Upload, Diagnostic> {
        let mut upload = match gradebook {
            Some(path) => fill::fill(self, &Sheet::read(path)?)
                .map_err(|problem| problem.context(path.display()))?,
            None => minimal::write(self)?,
        };
        for grade in &self.grades.students {
            for doubt in grade.doubts {
                upload.mention_with(Topic::Doubt, grade.student, doubt);
            }
        }
        upload.mentions.sort_by_key(|mention| mention.topic);
        Ok(upload)
    }

    /// The points that may go out. If the score is not final, `upload` mentions the student.
    fn release(&self, score: Score, student: &Student, upload: &mut Upload) -> Option<f64> {
        let (topic, points) = match score {
            Score::Final(points) => return Some(points),
            Score::SoFar(points) if self.is_partial => (Topic::Partial, Some(points)),
            Score::SoFar(_) => (Topic::Manual, None),
            Score::Unmarked => (Topic::Unmarked, None),
            Score::Missing => (Topic::Missing, None),
            Score::Error => (Topic::Error, None),
        };
        upload.mention(topic, student);
        points
    }
}

impl Grade<'_> {
    fn has_work(&self) -> bool {
        self.score != Score::Missing
    }
}
