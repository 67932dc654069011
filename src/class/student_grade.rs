//! One student's grade: the automatic results, then the marks, then lateness.

use serde::Serialize;

use super::groups;
use super::late::Lateness;
use super::marks::{Mark, Marks};
use super::record::{Entry, Graded};
use crate::hash::Hash;
use crate::lms::Student;
use crate::result::{Isolation, Status, TestResult, rounded, show_points};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Graded,
    /// A line is still open for a marker.
    Manual,
    Error,
    /// Nothing was handed in.
    Missing,
}

#[derive(Serialize)]
pub struct StudentGrade {
    pub student: Student,
    pub state: State,
    /// `None` in the states `Error` and `Missing`. Open lines count as 0.
    pub score: Option<f64>,
    /// The points of the open lines.
    pub pending: f64,
    pub lateness: Lateness,
    /// The points that lateness cost.
    pub penalty: f64,
    /// The marker's comment on the whole submission.
    pub comment: Option<String>,
    /// What the instructor should know before the grade goes out.
    pub doubts: Vec<String>,
    /// The hash of the student's own files.
    pub submission: Hash,
    pub is_confined: bool,
    pub lines: Vec<Line>,
}

/// One test in a student's grade.
#[derive(Serialize)]
pub struct Line {
    pub status: Status,
    /// The marker's score if there is one, and else the grader's.
    pub score: Option<f64>,
    /// Whether a person has yet to decide.
    pub is_open: bool,
    pub mark: Option<Box<Mark>>,
    /// Why the mark may no longer hold.
    pub stale: Option<String>,
    /// The same for all who went wrong in the same way.
    pub behaviour: Option<Hash>,
}

impl State {
    pub fn word(self) -> &'static str {
        match self {
            State::Graded => "graded",
            State::Manual => "manual",
            State::Error => "error",
            State::Missing => "missing",
        }
    }
}

impl StudentGrade {
    /// `graded` is `None` if nothing was handed in.
    pub fn new(entry: &Entry, graded: Option<&Graded>, marks: &Marks) -> Self {
        let tests = graded.map_or(&[][..], |graded| &graded.report.tests);
        let submission = graded.map(|graded| graded.submission).unwrap_or_default();
        let mark = |test| marks.get(&entry.student.id, test);
        let lines: Vec<Line> =
            tests.iter().map(|test| Line::new(test, mark(Some(&test.name)), submission)).collect();
        // One line without a score leaves the student without a total.
        let earned = graded.and(lines.iter().map(|line| line.score).sum::<Option<f64>>());
        let penalty = match (entry.lateness, earned) {
            (Lateness::Late { penalty, .. }, Some(earned)) => rounded(penalty.min(earned)),
            _ => 0.0,
        };
        let open = tests.iter().zip(&lines).filter(|(_, line)| line.is_open);
        Self {
            student: entry.student.clone(),
            state: match earned {
                _ if !entry.has_work => State::Missing,
                None => State::Error,
                Some(_) if lines.iter().any(|line| line.is_open) => State::Manual,
                Some(_) => State::Graded,
            },
            score: earned.map(|earned| rounded(earned - penalty)),
            pending: rounded(open.map(|(test, _)| test.points).sum()),
            lateness: entry.lateness,
            penalty,
            comment: mark(None).and_then(|mark| mark.comment.clone()),
            doubts: doubts(entry, graded, &lines),
            submission,
            is_confined: graded.is_none_or(|graded| {
                graded.report.interpreter.is_none() || graded.report.isolation == Isolation::Full
            }),
            lines,
        }
    }

    pub(super) fn behaviours(&self) -> Vec<Option<Hash>> {
        self.lines.iter().map(|line| line.behaviour).collect()
    }
}

fn doubts(entry: &Entry, graded: Option<&Graded>, lines: &[Line]) -> Vec<String> {
    let mut doubts = Vec::new();
    for (test, line) in graded.iter().flat_map(|graded| &graded.report.tests).zip(lines) {
        if let Some(why) = &line.stale {
            doubts.push(format!("Check the mark for “{}”: {why}.", test.name));
        }
    }
    if let Some(doubt) = doubt_about_time(entry) {
        doubts.push(doubt);
    }
    if let Some(file) = graded.and_then(|graded| graded.lacks.as_ref()) {
        doubts.push(format!("The work has no {file}. It may be misnamed."));
    }
    if let Some(graded) = graded {
        let is_open = lines.iter().any(|line| line.is_open);
        doubts.extend(
            graded.obstacle.iter().filter(|_| is_open).map(|why| format!("Not graded: {why}.")),
        );
        doubts.extend(graded.doubts.iter().cloned());
    }
    doubts
}

fn doubt_about_time(entry: &Entry) -> Option<String> {
    let doubt = match (entry.lateness, entry.student.is_marked_late) {
        (Lateness::Unknown, true) => "The LMS calls it late, but the hand-in time is unknown",
        (Lateness::Unknown, false) => "The hand-in time is unknown",
        _ => return None,
    };
    Some(format!("{doubt}, so no penalty was taken."))
}

impl Line {
    fn new(test: &TestResult, mark: Option<&Mark>, submission: Hash) -> Self {
        let marked = mark.and_then(|mark| mark.score);
        Self {
            status: test.status,
            score: marked.or(test.score),
            is_open: test.status == Status::Manual && marked.is_none(),
            mark: mark.cloned().map(Box::new),
            stale: mark.and_then(|mark| why_stale(mark, test, submission)),
            behaviour: groups::behaviour(test),
        }
    }
}

fn why_stale(mark: &Mark, test: &TestResult, submission: Hash) -> Option<String> {
    if mark.submission.is_some_and(|seen| seen != submission) {
        return Some("the submission has changed since".to_owned());
    }
    let points = show_points(test.points);
    if mark.out_of.is_some_and(|out_of| out_of != test.points) {
        return Some(format!("the test is now out of {points}"));
    }
    let is_too_high = mark.score.is_some_and(|score| score > test.points);
    is_too_high.then(|| format!("the test is only out of {points}"))
}
