//! What the marking page asks for: the class, one student's work, and changes of marks.

use std::path::Path;
use std::time::SystemTime;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::class::{Class, Lock, Mark, Marks, Store, StudentGrade, TestInfo};
use crate::diagnostic::Diagnostic;
use crate::fault::Problem;
use crate::hash::Hash;
use crate::report::html::Details;
use crate::result::{Status, rounded, show_points};
use crate::text::visible;

pub struct Api {
    class: Class,
    /// When the `grade` that the class came from ended.
    graded_at: Option<SystemTime>,
}

/// One mark, for a student or for each member of a group.
#[derive(Deserialize)]
pub struct Change {
    /// Each id with the submission that the marker was shown.
    students: Vec<(String, Hash)>,
    /// `None` for a comment on the whole submission.
    test: Option<String>,
    score: Option<f64>,
    comment: String,
    is_for_group: bool,
}

impl Api {
    pub fn open(folder: &Path) -> Result<Self, Problem> {
        let graded_at = Store::at(folder).record_time();
        Ok(Self { class: Class::open(folder)?, graded_at })
    }

    pub fn folder(&self) -> &Path {
        &self.class.store.folder
    }

    /// Takes in any regrade and any new mark. Returns false if a `grade` is at work, which will
    /// publish the marks itself.
    fn catch_up(&mut self) -> Result<bool, Problem> {
        let Some(lock) = self.class.store.try_lock(Lock::Grade)? else { return Ok(false) };
        if self.class.store.record_time() == self.graded_at {
            self.class.apply_marks()?;
        } else {
            // Opening the class takes the lock again.
            drop(lock);
            *self = Self::open(self.folder())?;
        }
        Ok(true)
    }

    pub fn class(&mut self) -> Result<Value, Problem> {
        let is_current = self.catch_up()?;
        let Class { record, grades, groups, .. } = &self.class;
        let students = grades.iter().map(|one| {
            let lines = one.lines.iter().enumerate();
            let waiting = lines.filter(|(_, line)| line.is_open || line.stale.is_some());
            json!({
                "id": one.student.id,
                "label": visible(&one.student.label()),
                "submission": one.submission,
                "state": one.state,
                "score": one.score,
                "waiting": waiting.map(|(index, _)| index).collect::<Vec<_>>(),
            })
        });
        let groups = groups.iter().map(|group| {
            let lines = || group.members.iter().map(|member| &grades[*member].lines[group.test]);
            json!({
                "test": group.test,
                "headline": group.headline(),
                "members": group.members,
                "marked": lines().filter(|line| line.mark.is_some()).count(),
            })
        });
        Ok(json!({
            "title": record.title,
            "max_score": record.max_score,
            "tests": record.tests,
            "is_current": is_current,
            "students": students.collect::<Vec<_>>(),
            "groups": groups.collect::<Vec<_>>(),
        }))
    }

    pub fn student(&mut self, id: &str) -> Result<Value, Problem> {
        self.catch_up()?;
        let (index, grade) = self.find_student(id)?;
        let graded = self.class.graded(index)?;
        let tests = graded.iter().flat_map(|graded| &graded.report.tests);
        let details = tests.map(|test| Details { test, with_hint: false }.to_string());
        Ok(json!({
            "standing": grade,
            "lateness": grade.lateness.remark(grade.penalty),
            "details": details.collect::<Vec<_>>(),
            "notes": graded.as_ref().map(|graded| &graded.report.notes),
            "files": graded.as_ref().map(|graded| &graded.files),
        }))
    }

    pub fn mark(&mut self, change: &Change) -> Result<Value, Problem> {
        let test = change.test.as_deref().map(|name| self.find_test(name)).transpose()?;
        let info = test.map(|test| &self.class.record.tests[test]);
        let comment = Some(change.comment.trim().to_owned()).filter(|comment| !comment.is_empty());
        for (id, _) in &change.students {
            if let Some(score) = change.score {
                check_score(score, info)?;
                if comment.is_none() && !self.is_left_to_marker(id, test) {
                    let problem = "give a reason for overriding the grader's score";
                    return Err(Diagnostic::new(problem).into());
                }
            }
            self.find_student(id)?;
        }
        let mark = |(student, submission): &(String, Hash)| Mark {
            student: student.clone(),
            test: change.test.clone(),
            score: change.score.map(rounded),
            out_of: info.map(|info| info.points),
            comment: comment.clone(),
            submission: Some(*submission),
            group: change.is_for_group,
        };
        let saved = Marks::change(&self.class.store, |marks| {
            let students = change.students.iter();
            students.filter(|(id, _)| !change.spares(id, marks)).map(mark).collect()
        })?;
        // The mark is safe. If the pages cannot follow now, the next request says why.
        let _ = self.catch_up();
        Ok(json!({ "saved": saved, "kept": change.students.len() - saved }))
    }

    fn is_left_to_marker(&self, id: &str, test: Option<usize>) -> bool {
        let (Ok((_, grade)), Some(test)) = (self.find_student(id), test) else { return false };
        grade.lines.get(test).is_some_and(|line| line.status == Status::Manual)
    }

    fn find_test(&self, name: &str) -> Result<usize, Diagnostic> {
        self.class.record.tests.iter().position(|test| test.name == name).ok_or_else(|| {
            Diagnostic::new(format!("there is no test named “{name}” now; reload the page"))
        })
    }

    fn find_student(&self, id: &str) -> Result<(usize, &StudentGrade), Diagnostic> {
        let mut all = self.class.grades.iter().enumerate();
        all.find(|(_, grade)| grade.student.id == id).ok_or_else(|| {
            Diagnostic::new(format!("{id} is not in the class now; reload the page"))
        })
    }
}

impl Change {
    /// A group's mark does not replace one that was given to a student alone.
    fn spares(&self, student: &str, marks: &Marks) -> bool {
        self.is_for_group && marks.get(student, self.test.as_deref()).is_some_and(|old| !old.group)
    }
}

fn check_score(score: f64, test: Option<&TestInfo>) -> Result<(), Diagnostic> {
    let test = test.ok_or("a score needs a test")?;
    if !(0.0..=test.points).contains(&score) {
        let problem = format!("the score must be from 0 to {}", show_points(test.points));
        return Err(Diagnostic::new(problem));
    }
    Ok(())
}
