//! The scores that differ from those that were last written to `grades.csv`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Class;

pub const PUBLISHED: &str = "published.json";

/// `published.json`: the scores as they were last written.
#[derive(Default, Deserialize, Serialize)]
pub struct Published {
    tests: Vec<String>,
    students: BTreeMap<String, Scores>,
}

/// The total, the penalty, and the score in each test.
type Scores = (Option<f64>, f64, Vec<Option<f64>>);

pub struct Changes {
    pub moves: Vec<Move>,
    /// Students of the last run who are not in this one.
    pub gone: Vec<String>,
}

/// A change in one student's score.
#[derive(Serialize)]
pub struct Move {
    pub student: String,
    pub from: Option<f64>,
    pub to: Option<f64>,
    pub parts: Vec<Part>,
}

/// A test, or the late penalty. `None` is no score, or no such test.
#[derive(Serialize)]
pub struct Part {
    pub name: String,
    pub from: Option<f64>,
    pub to: Option<f64>,
}

impl Published {
    pub fn of(class: &Class) -> Self {
        let students = class.grades.iter().map(|grade| {
            let scores = grade.lines.iter().map(|line| line.score).collect();
            (grade.student.id.clone(), (grade.score, grade.penalty, scores))
        });
        let tests = class.record.tests.iter().map(|test| test.name.clone());
        Self { tests: tests.collect(), students: students.collect() }
    }

    pub fn changes_to(&self, new: &Self) -> Changes {
        let gone = self.students.keys().filter(|id| !new.students.contains_key(*id));
        Changes { moves: self.moves_to(new), gone: gone.cloned().collect() }
    }

    fn moves_to(&self, new: &Self) -> Vec<Move> {
        let removed = self.tests.iter().filter(|name| !new.tests.contains(name));
        let place = |tests: &[String], name| tests.iter().position(|known| known == name);
        let places: Vec<_> = (new.tests.iter().chain(removed))
            .map(|name| (name, place(&self.tests, name), place(&new.tests, name)))
            .collect();
        let mut moves = Vec::new();
        for (student, (to, new_penalty, new_scores)) in &new.students {
            let Some((from, old_penalty, old_scores)) = self.students.get(student) else {
                continue;
            };
            let score = |scores: &[Option<f64>], place: Option<usize>| *scores.get(place?)?;
            let tests = places.iter().map(|&(name, old, new)| {
                (name.as_str(), score(old_scores, old), score(new_scores, new))
            });
            let parts: Vec<Part> = tests
                .chain([("late penalty", Some(*old_penalty), Some(*new_penalty))])
                .filter(|(_, from, to)| from.unwrap_or(0.0) != to.unwrap_or(0.0))
                .map(|(name, from, to)| Part { name: name.to_owned(), from, to })
                .collect();
            // A test that was only renamed moves nothing.
            if from != to || parts.iter().any(|part| part.from.and(part.to).is_some()) {
                moves.push(Move { student: student.clone(), from: *from, to: *to, parts });
            }
        }
        moves
    }
}
