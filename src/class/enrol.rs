//! Joins the download, the roster and the extensions into the list of the class.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use jiff::ZonedDateTime;

use super::late::{Deadline, Lateness};
use super::record::Entry;
use super::settings::Settings;
use crate::diagnostic::Diagnostic;
use crate::lms::times::TimeReader;
use crate::lms::{Person, Roster, Student, share_name};

/// The students of the download come first, in its order, and then those who handed in nothing.
pub fn entries(
    with_work: &[Student],
    settings: &Settings,
    max_score: f64,
) -> Result<Vec<Entry>, Diagnostic> {
    let mut enrolment = Enrolment {
        students: with_work.to_vec(),
        deadline: settings.late.deadline(max_score)?,
        own_dues: BTreeMap::new(),
    };
    if let Some(path) = &settings.roster {
        enrolment.add_roster(path)?;
    }
    if let Some(path) = &settings.extensions {
        enrolment.add_extensions(path)?;
    }
    let Enrolment { students, deadline, own_dues } = enrolment;
    let entry = |(index, student): (usize, Student)| {
        let has_work = index < with_work.len();
        let lateness = match &deadline {
            Some(deadline) if has_work => deadline.judge(student.handed_in, own_dues.get(&index)),
            _ => Lateness::NoDueTime,
        };
        Entry { student, has_work, lateness }
    };
    Ok(students.into_iter().enumerate().map(entry).collect())
}

struct Enrolment {
    students: Vec<Student>,
    deadline: Option<Deadline>,
    /// The due times of those who have an extension, by their index in `students`.
    own_dues: BTreeMap<usize, ZonedDateTime>,
}

impl Enrolment {
    fn add_roster(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let roster = Roster::read(path)?;
        let assigned = roster.assign(&self.students);
        let listed: BTreeSet<usize> = assigned.iter().flatten().copied().collect();
        for (index, student) in self.students.iter_mut().enumerate() {
            if !listed.contains(&index) {
                student.notes.push("Not on the roster.".into());
            }
        }
        let mut ids: BTreeSet<String> =
            self.students.iter().map(|known| known.id.clone()).collect();
        let mut indexes = Vec::new();
        for (person, assigned) in roster.people.iter().zip(assigned) {
            if let Some(index) = assigned {
                add_details(&mut self.students[index], person);
                indexes.push(index);
                continue;
            }
            let mut absent = person.student.clone();
            if !ids.insert(absent.id.clone()) {
                absent.id = format!("{} (roster line {})", absent.id, person.line);
            }
            indexes.push(self.students.len());
            self.students.push(absent);
        }
        self.add_times(path, &roster.people, &indexes)
    }

    fn add_extensions(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let (sheet, name) = (Roster::read(path)?, path.display());
        if self.deadline.is_none() {
            let problem = format!("the extensions in {name} need a due time: add --due and --zone");
            return Err(Diagnostic::new(problem));
        }
        if sheet.people.iter().all(|person| person.extension.is_none()) {
            return Err(Diagnostic::new(format!(
                "{name} grants nothing; put each extension in a column headed `extension`"
            )));
        }
        let mut indexes = Vec::new();
        for (person, assigned) in sheet.people.iter().zip(sheet.assign(&self.students)) {
            // Skipping a row with a mistyped id would cost that student the penalty.
            let Some(index) = assigned else {
                return Err(Diagnostic::new(format!(
                    "{name}, line {}: {} is not in the class; correct the row, or give a --roster that lists them",
                    person.line,
                    person.student.label()
                )));
            };
            indexes.push(index);
        }
        self.add_times(path, &sheet.people, &indexes)
    }

    /// Takes in hand-in times and extensions. `indexes` has the student of each person.
    fn add_times(
        &mut self,
        path: &Path,
        people: &[Person],
        indexes: &[usize],
    ) -> Result<(), Diagnostic> {
        let Some(deadline) = &self.deadline else { return Ok(()) };
        let cells = people.iter().flat_map(|person| [&person.submitted, &person.extension]);
        let times = TimeReader::new(cells.flatten().map(String::as_str));
        for (person, &index) in people.iter().zip(indexes) {
            let at_line = |problem: Diagnostic| {
                problem.context(format!("{}, line {}", path.display(), person.line))
            };
            if let Some(text) = &person.submitted {
                self.students[index].handed_in = Some(times.read(text).map_err(at_line)?);
            }
            if let Some(text) = &person.extension {
                self.own_dues.insert(index, deadline.extended(text, &times).map_err(at_line)?);
            }
        }
        Ok(())
    }
}

/// Gives a student of the download what their row of the roster knows.
fn add_details(student: &mut Student, person: &Person) {
    let listed = &person.student;
    if person.is_in_team(student) {
        student.members.push(listed.clone());
        return;
    }
    // A name that is unlike the roster's may be a group's, which `export` must see.
    if listed.name.is_some() && (student.name.is_none() || share_name(listed, student)) {
        student.name.clone_from(&listed.name);
    }
    for id in listed.aliases.iter().chain([&listed.id]) {
        if *id != student.id && !student.aliases.contains(id) {
            student.aliases.push(id.clone());
        }
    }
}
