//! A class with its marks applied, and the files that are made from it.

use std::path::Path;

use super::groups::{self, Group};
use super::marks::Marks;
use super::moves::{Move, PUBLISHED, Published};
use super::store::{GRADES, Graded, INDEX, Record, Store, feedback_page, json};
use super::{Problem, StudentGrade, pages};
use crate::fault::{Fault, OrFault};
use crate::lms::defuse_formula;
use crate::parallel;
use crate::result::TestResult;

pub struct Class {
    pub store: Store,
    pub record: Record,
    pub marks: Marks,
    /// One for each entry of the record.
    pub grades: Vec<StudentGrade>,
    pub groups: Vec<Group>,
}

#[derive(Default)]
pub struct Changes {
    pub moves: Vec<Move>,
    /// Students of the last run who are not in this one.
    pub gone: Vec<String>,
}

impl Class {
    /// Waits for any `grade` that is at work, and brings the pages up to date with the marks.
    pub fn open(folder: &Path) -> Result<Self, Problem> {
        let store = Store::open(folder)?;
        let _lock = store.lock("grade")?;
        let Some(record) = store.record()?.filter(|record| record.is_complete) else {
            let mend = "run the same `gradelark grade` again, which resumes";
            return Err(
                format!("the grading in {} is not finished; {mend}", folder.display()).into()
            );
        };
        if let Some(shard) = record.shard {
            return Err(format!(
                "{} holds only shard {shard}; join them all with `gradelark merge`",
                folder.display()
            )
            .into());
        }
        Ok(Self::publish(store, record)?.0)
    }

    /// Writes every page and table. The caller holds the lock.
    pub fn publish(store: Store, record: Record) -> Result<(Self, Changes), Problem> {
        let marks = Marks::read(&store)?;
        let mut class = Self { store, record, marks, grades: Vec::new(), groups: Vec::new() };
        let everyone: Vec<usize> = (0..class.record.entries.len()).collect();
        class.grades = class.publish_students(&everyone)?;
        class.groups = groups::find(&class.grades, |student, test| class.result(student, test))?;
        let changes = class.publish_tables()?;
        Ok((class, changes))
    }

    /// Takes in the marks as they are now. The caller holds the lock.
    pub fn apply_marks(&mut self) -> Result<(), Problem> {
        let old = std::mem::replace(&mut self.marks, Marks::read(&self.store)?);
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

    /// `None` if nothing was handed in.
    pub fn graded(&self, student: usize) -> Result<Option<Graded>, Problem> {
        let entry = &self.record.entries[student];
        if !entry.has_work {
            return Ok(None);
        }
        let is_current = |graded: &Graded| {
            let keys = self.record.tests.iter().map(|test| test.key_for(graded.submission));
            keys.eq(graded.keys.iter().copied()) && graded.keys.len() == graded.report.tests.len()
        };
        match self.store.graded(&entry.student.id).filter(is_current) {
            None => Err(Problem::from(format!(
                "the result of {} is missing or out of date; run `gradelark grade` again",
                entry.student.id
            ))),
            graded => Ok(graded),
        }
    }

    fn result(&self, student: usize, test: usize) -> Result<TestResult, Problem> {
        let graded = self.graded(student)?.expect("a student with a result has work");
        Ok(graded.report.tests.into_iter().nth(test).expect("`graded` counted the tests"))
    }

    fn publish_students(&self, students: &[usize]) -> Result<Vec<StudentGrade>, Problem> {
        parallel::map(students.len(), parallel::usual_jobs(), |(): &mut (), number| {
            let (entry, graded) =
                (&self.record.entries[students[number]], self.graded(students[number])?);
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
        let (old, new) =
            (self.store.read::<Published>(PUBLISHED).unwrap_or_default(), Published::of(self));
        let changes = Changes { moves: old.moves_to(&new), gone: old.gone_from(&new) };
        changes.gone.iter().for_each(|student| self.withdraw_page(student));
        self.store.write(INDEX, pages::index(self).as_bytes())?;
        self.store.write(GRADES, &self.grades_table()?)?;
        self.store.write(PUBLISHED, &json(&new))?;
        Ok(changes)
    }

    fn grades_table(&self) -> Result<Vec<u8>, Fault> {
        let fixed =
            ["student", "name", "score", "max_score", "status", "pending", "days_late", "penalty"];
        // A test may have the name of a fixed column.
        let tests = self.record.tests.iter().map(|test| format!("test: {}", test.name));
        let rows = self.grades.iter().map(|grade| {
            let mut row = vec![
                grade.student.id.clone(),
                grade.student.name.clone().unwrap_or_default(),
                number(grade.score),
                number(Some(self.record.max_score)),
                grade.state.word().to_owned(),
                number(Some(grade.pending)),
                grade.lateness.cell(),
                number(Some(grade.penalty)),
            ];
            row.extend(grade.lines.iter().map(|line| number(line.score.filter(|_| !line.is_open))));
            row.resize(fixed.len() + self.record.tests.len(), String::new());
            row
        });
        table([fixed.map(str::to_owned).into_iter().chain(tests).collect()].into_iter().chain(rows))
    }
}

fn number(points: Option<f64>) -> String {
    points.map(|points| points.to_string()).unwrap_or_default()
}

fn table(rows: impl Iterator<Item = Vec<String>>) -> Result<Vec<u8>, Fault> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer
            .write_record(row.iter().map(|cell| defuse_formula(cell)))
            .or_setup("make a table")?;
    }
    writer.into_inner().or_setup("make a table")
}
