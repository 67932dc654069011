//! Applies the marks to the results, and writes the pages and tables that are made from both.

use std::fs::File;
use std::path::Path;

use super::marks::Marks;
use super::moves::{Changes, PUBLISHED, Published};
use super::record::{Graded, Record};
use super::store::{GRADES, INDEX, Store, feedback_page, json};
use super::student_grade::StudentGrade;
use super::{Class, attempts, grades_table, groups, pages};
use crate::diagnostic::Diagnostic;
use crate::fault::Problem;
use crate::parallel;
use crate::result::TestResult;

impl Class {
    /// Waits for any `grade` that is at work, and brings the pages up to date with the marks.
    pub fn open(folder: &Path) -> Result<Self, Problem> {
        Ok(Self::open_locked(folder, || ())?.0)
    }

    /// As `open`. No `grade` and no other `push` can begin until the file is dropped.
    pub fn open_locked(folder: &Path, on_wait: impl FnOnce()) -> Result<(Self, File), Problem> {
        let store = Store::open(folder)?;
        let lock = store.lock_or_wait(on_wait)?;
        Ok((Self::load(store)?, lock))
    }

    /// As `open`, for a caller that holds the lock for grading.
    pub(super) fn load(store: Store) -> Result<Self, Problem> {
        let record = whole_record(&store)?;
        Ok(Self::publish(store, record)?.0)
    }

    /// Writes every page and table. The caller holds the lock for grading.
    pub(super) fn publish(store: Store, record: Record) -> Result<(Self, Changes), Problem> {
        let mut marks = Marks::read(&store)?;
        marks.save_bases(&store)?;
        let mut class = Self { store, record, marks, grades: Vec::new(), groups: Vec::new() };
        let everyone: Vec<usize> = (0..class.record.entries.len()).collect();
        class.grades = class.publish_students(&everyone)?;
        let behaviours = class.grades.iter().map(StudentGrade::behaviours);
        class.groups = groups::find(behaviours, |student, test| class.result(student, test))?;
        let old: Published = class.store.read(PUBLISHED).unwrap_or_default();
        let changes = old.changes_to(&Published::of(&class));
        for student in &changes.gone {
            class.withdraw_page(student);
        }
        class.publish_tables()?;
        Ok((class, changes))
    }

    /// The result that counts for the student with this index, or `None` if nothing was handed in.
    pub(super) fn graded(&self, student: usize) -> Result<Option<Graded>, Diagnostic> {
        let entry = &self.record.entries[student];
        if !entry.has_work {
            return Ok(None);
        }
        let counted = attempts::counted(entry, &self.store, &self.record.tests, &self.marks);
        counted.map(Some).ok_or_else(|| out_of_date(&entry.student.id))
    }

    /// What the student with this index, who has work, is handed back: plain text, or else a page.
    pub fn feedback(&self, student: usize, is_text: bool) -> Result<String, Diagnostic> {
        let graded = self.graded(student)?.expect("a student with a grade has work");
        Ok(pages::feedback(&self.record, &self.grades[student], graded, is_text))
    }

    fn result(&self, student: usize, test: usize) -> Result<TestResult, Diagnostic> {
        let graded = self.graded(student)?.expect("a student with a result has work");
        Ok(graded.report.tests.into_iter().nth(test).expect("`graded` counted the tests"))
    }

    pub(super) fn publish_students(
        &self,
        students: &[usize],
    ) -> Result<Vec<StudentGrade>, Problem> {
        parallel::map(students.len(), parallel::usual_jobs(), |(): &mut (), number| {
            let entry = &self.record.entries[students[number]];
            let graded = self.graded(students[number])?;
            let grade = StudentGrade::new(entry, graded.as_ref(), &self.record.tests, &self.marks);
            match graded {
                Some(graded) => {
                    let page = pages::feedback(&self.record, &grade, graded, false);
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

    pub(super) fn publish_tables(&self) -> Result<(), Problem> {
        self.store.write(INDEX, pages::index(self).as_bytes())?;
        self.store.write(GRADES, &grades_table::to_csv(self)?)?;
        Ok(self.store.write(PUBLISHED, &json(&Published::of(self)))?)
    }
}

pub(super) fn out_of_date(student: &str) -> Diagnostic {
    format!("the result of {student} is missing or out of date; run `gradelark grade` again").into()
}

/// The record, if the folder holds a whole class whose grading has ended.
pub(super) fn whole_record(store: &Store) -> Result<Record, Diagnostic> {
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
