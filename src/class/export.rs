//! A class's grades, in the terms in which an LMS takes them.

use super::Class;
use super::student_grade::{State, StudentGrade};
use crate::lms::upload::{Grade, Grades, Score};

impl Class {
    pub fn grades_for_export(&self) -> Grades<'_> {
        Grades {
            title: &self.record.title,
            max_score: self.record.max_score,
            source: self.record.source,
            students: self.grades.iter().map(for_export).collect(),
        }
    }
}

fn for_export(grade: &StudentGrade) -> Grade<'_> {
    let score = match (grade.state, grade.score) {
        (State::Missing, _) => Score::Missing,
        (State::Error, _) | (_, None) => Score::Error,
        (State::Manual, _) if grade.lines.iter().all(|line| line.is_open) => Score::Unmarked,
        (State::Manual, Some(points)) => Score::SoFar(points),
        (State::Graded, Some(points)) => Score::Final(points),
    };
    Grade {
        student: &grade.student,
        score,
        comment: grade.comment.as_deref(),
        doubts: &grade.doubts,
    }
}
