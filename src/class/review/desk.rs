//! What the marking page asks for: the class, one student's work, and changes of marks.

use std::path::Path;
use std::time::SystemTime;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::class::marks::{Mark, Marks};
use crate::class::store::{RECORD, TestInfo};
use crate::class::{Class, Problem, Standing};
use crate::hash::Hash;
use crate::report::html::Details;
use crate::result::{Status, rounded, show_points};
use crate::text::visible;

pub struct Desk {
    class: Class,
    /// When the `grade` that the class came from ended.
    graded_at: Option<SystemTime>,
}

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

impl Desk {
    pub fn open(folder: &Path) -> Result<Self, Problem> {
        let graded_at = graded_at(folder);
        Ok(Self { class: Class::open(folder)?, graded_at })
    }

    pub fn folder(&self) -> &Path {
        &self.class.store.folder
    }

    /// Takes in any regrade, and any mark. False while a `grade` is at work, which will.
    fn catch_up(&mut self) -> Result<bool, Problem> {
        let Some(lock) = self.class.store.try_lock("grade")? else { return Ok(false) };
        if graded_at(self.folder()) == self.graded_at {
            self.class.apply_marks()?;
        } else {
            drop(lock);
            *self = Self::open(self.folder())?;
        }
        Ok(true)
    }

    pub fn class(&mut self) -> Result<Value, Problem> {
        let is_current = self.catch_up()?;
        let Class { record, standings, groups, .. } = &self.class;
        let students = standings.iter().map(|one| {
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
            let lines = || group.members.iter().map(|member| &standings[*member].lines[group.test]);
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
        let (index, standing) = self.find(id)?;
        let graded = self.class.graded(index)?;
        let tests = graded.iter().flat_map(|graded| &graded.report.tests);
        let details = tests.map(|test| Details { test, with_hint: false }.to_string());
        Ok(json!({
            "standing": standing,
            "lateness": standing.lateness.remark(standing.penalty),
            "details": details.collect::<Vec<_>>(),
            "notes": graded.as_ref().map(|graded| &graded.report.notes),
            "files": graded.as_ref().map(|graded| &graded.files),
        }))
    }

    pub fn mark(&mut self, change: &Change) -> Result<Value, Problem> {
        let test = change.test.as_ref().map(|name| {
            let place = self.class.record.tests.iter().position(|test| test.name == *name);
            place.ok_or(format!("there is no test named “{name}” now; reload the page"))
        });
        let test = test.transpose()?;
        let info = test.map(|test| &self.class.record.tests[test]);
        let comment = Some(change.comment.trim().to_owned()).filter(|comment| !comment.is_empty());
        for (id, _) in &change.students {
            let status = test.and_then(|test| Some(self.find(id).ok()?.1.lines.get(test)?.status));
            check(change.score, comment.is_some(), info, status)?;
            self.find(id)?;
        }
        let mut kept_their_own = 0;
        Marks::change(&self.class.store, |marks| {
            let mut new = Vec::new();
            for (student, submission) in &change.students {
                let old = marks.get(student, change.test.as_deref());
                if change.is_for_group && old.is_some_and(|old| !old.group) {
                    kept_their_own += 1;
                    continue;
                }
                new.push(Mark {
                    student: student.clone(),
                    test: change.test.clone(),
                    score: change.score.map(rounded),
                    out_of: info.map(|info| info.points),
                    comment: comment.clone(),
                    submission: Some(*submission),
                    group: change.is_for_group,
                });
            }
            new
        })?;
        // The mark is safe. If the pages cannot follow now, the next request says why.
        let _ = self.catch_up();
        Ok(json!({ "saved": change.students.len() - kept_their_own, "kept": kept_their_own }))
    }

    fn find(&self, id: &str) -> Result<(usize, &Standing), String> {
        let mut all = self.class.standings.iter().enumerate();
        all.find(|(_, standing)| standing.student.id == id)
            .ok_or_else(|| format!("{id} is not in the class now; reload the page"))
    }
}

fn check(
    score: Option<f64>,
    has_reason: bool,
    test: Option<&TestInfo>,
    status: Option<Status>,
) -> Result<(), String> {
    match (score, test) {
        (None, _) => Ok(()),
        (Some(_), None) => Err("a score needs a test".into()),
        (Some(score), Some(test)) if !(0.0..=test.points).contains(&score) => {
            Err(format!("the score must be from 0 to {}", show_points(test.points)))
        }
        _ if status != Some(Status::Manual) && !has_reason => {
            Err("give a reason for overriding the grader's score".into())
        }
        _ => Ok(()),
    }
}

fn graded_at(folder: &Path) -> Option<SystemTime> {
    folder.join(RECORD).metadata().ok()?.modified().ok()
}
