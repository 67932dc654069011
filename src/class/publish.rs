//! Applies the marks to the results, and writes the pages and tables that are made from both.

use std::path::Path;

use super::moves::{Changes, PUBLISHED, Published};
use super::record::{Graded, Record};
use super::seen_marks::read_marks;
use super::store::{GRADES, INDEX, Lock, Store, feedback_page, json};
use super::student_grade::StudentGrade;
use super::{Class, grades_table, groups, pages};
use crate::diagnostic::Diagnostic;
use crate::fault::Problem;
use crate::parallel;
use crate::result::TestResult;

impl Class {
    /// Waits for any `grade` that is at work, and brings the pages up to date with the marks.
    pub fn open(folder: &Path) -> Result<Self, Problem> {
        let store = Store::open(folder)?;
        let _lock = store.lock(Lock::Grade)?;
        let record = whole_record(&store)?;
        Ok(Self::publish(store, record)?.0)
    }

    /// Writes every page and table. The caller holds [`Lock::Grade`].
    pub(super) fn publish(store: Store, record: Record) -> Result<(Self, Changes), Problem> {
        let marks = read_marks(&store)?;
        let mut class = Self { store, record, marks, grades: Vec::new(), groups: Vec::new() };
        let everyone: Vec<usize> = (0..class.record.entries.len()).collect();
        class.grades = class.publish_students(&everyone)?;
        let behaviours = class.grades.iter().map(StudentGrade::behaviours);
        class.groups = groups::find(behaviours, |student, test| class.result(student, test))?;
        let changes = class.publish_tables()?;
        Ok((class, changes))
    }

    /// Takes in the marks as they are now. The caller holds [`Lock::Grade`].
    pub fn apply_marks(&mut self) -> Result<(), Problem> {
        let old = std::mem::replace(&mut self.marks, read_marks(&self.store)?);
        let ids = self.record.entries.iter().map(|entry| &entry.student.id).enumerate();
        let changed: Vec<usize> =
            ids.filter(|(_, id)| old.of(id) != self.marks.of(id)).map(|(index, _)| index).collect();
        for (index, grade) in changed.iter().zip(self.publish_students(&changed)?) {
            self.grades[*index] = grade;
        }
        if !changed.is_empty() {
            self.publish_tables()?;
        }
        Ok(())
    }

    /// The stored result of the student with this index, or `None` if nothing was handed in.
    pub fn graded(&self, student: usize) -> Result<Option<Graded>, Diagnostic> {
        let entry = &self.record.entries[student];
        if !entry.has_work {
            return Ok(None);
        }
        let is_current = |graded: &Graded| {
            let keys = self.record.tests.iter().map(|test| test.key_for(graded.submission));
            keys.eq(graded.keys.iter().copied()) && graded.keys.len() == graded.report.tests.len()
        };
        match self.store.graded(&entry.student.id) {
            Some(graded) if is_current(&graded) => Ok(Some(graded)),
            _ => Err(Diagnostic::new(format!(
                "the result of {} is missing or out of date; run `gradelark grade` again",
                entry.student.id
            ))),
        }
    }

    fn result(&self, student: usize, test: usize) -> Result<TestResult, Diagnostic> {
        let graded = self.graded(student)?.expect("a student with a result has work");
        Ok(graded.report.tests.into_iter().nth(test).expect("`graded` counted the tests"))
    }

    fn publish_students(&self, students: &[usize]) -> Result<Vec<StudentGrade>, Problem> {
        parallel::map(students.len(), parallel::usual_jobs(), |(): &mut (), number| {
            let entry = &self.record.entries[students[number]];
            let graded = self.graded(students[number])?;
            let grade = StudentGrade::new(entry, graded.as_ref(), &self.marks);
            match graded {
                Some(graded) => {
                    let page = pages::feedback(&self.record, &grade, graded.report);
                    self.store.write(&feedback_page(&entry.student.id), page.as_bytes())?;
                }
                None => self.withdraw_page(&entry.student.id),
            }
            Ok(grade)
        })
    }

    fn withdraw_page(&self, student: &str) {
        let _ = std::fs::remove_file(self.store.path(&feedback_page(student)));
    }

    fn publish_tables(&self) -> Result<Changes, Problem> {
        let old: Published = self.store.read(PUBLISHED).unwrap_or_default();
        let new = Published::of(self);
        let changes = old.changes_to(&new);
        for student in &changes.gone {
            self.withdraw_page(student);
        }
        self.store.write(INDEX, pages::index(self).as_bytes())?;
        self.store.write(GRADES, &grades_table::to_csv(self)?)?;
        self.store.write(PUBLISHED, &json(&new))?;
        Ok(changes)
    }
}

/// The record, if the folder holds a whole class whose grading has ended.
fn whole_record(store: &Store) -> Result<Record, Diagnostic> {
    let name = store.folder.display();
    let Some(record) = store.record()?.filter(|record| record.is_complete) else {
        return Err(Diagnostic::new(format!(
            "the grading in {name} is not finished; run the same `gradelark grade` again, which resumes"
        )));
    };
    if let Some(shard) = record.shard {
        return Err(Diagnostic::new(format!(
            "{name} holds only shard {shard}; join them all with `gradelark merge`"
        )));
    }
    Ok(record)
}
