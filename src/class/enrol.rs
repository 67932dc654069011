//! Joins the download, the roster and the extensions into the list of the class.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use jiff::ZonedDateTime;

use super::Student;
use super::late::{Deadline, Lateness};
use super::matching::share_name;
use super::roster::{Person, Roster};
use super::store::{Entry, Settings};
use super::times::TimeReader;

/// The students of the download come first, in its order, and then those who handed in nothing.
pub struct Enrolment {
    students: Vec<Student>,
    with_work: usize,
    deadline: Option<Deadline>,
    own_dues: BTreeMap<usize, ZonedDateTime>,
}

impl Enrolment {
    pub fn entries(
        students: &[Student],
        settings: &Settings,
        max_score: f64,
    ) -> Result<Vec<Entry>, String> {
        let mut enrolment = Self {
            students: students.to_vec(),
            with_work: students.len(),
            deadline: settings.late.deadline(max_score)?,
            own_dues: BTreeMap::new(),
        };
        if let Some(path) = &settings.roster {
            enrolment.add_roster(path)?;
        }
        if let Some(path) = &settings.extensions {
            enrolment.add_extensions(path)?;
        }
        let Self { students, with_work, deadline, own_dues } = enrolment;
        let entry = |(index, student): (usize, Student)| {
            let has_work = index < with_work;
            let lateness =
                deadline.as_ref().filter(|_| has_work).map_or(Lateness::NoDueTime, |deadline| {
                    deadline.judge(student.handed_in, own_dues.get(&index))
                });
            Entry { student, has_work, lateness }
        };
        Ok(students.into_iter().enumerate().map(entry).collect())
    }

    fn add_roster(&mut self, path: &Path) -> Result<(), String> {
        let roster = Roster::read(path)?;
        let mut places = roster.assign(&self.students);
        let listed: BTreeSet<usize> = places.iter().flatten().copied().collect();
        for (index, student) in self.students.iter_mut().enumerate() {
            student.notes.extend((!listed.contains(&index)).then(|| "Not on the roster.".into()));
        }
        let mut ids: BTreeSet<String> =
            self.students.iter().map(|known| known.id.clone()).collect();
        for (row, place) in roster.people.iter().zip(&mut places) {
            let Person { student: person, line, .. } = row;
            if let Some(student) = place.map(|index| &mut self.students[index]) {
                if row.is_in_team(student) {
                    student.members.push(person.clone());
                    continue;
                }
                // A name that is unlike the roster's may be a group's, which `export` must see.
                if student.name.is_none() || share_name(person, student) {
                    student.name = person.name.clone().or(student.name.take());
                }
                for id in person.aliases.iter().chain([&person.id]) {
                    if *id != student.id && !student.aliases.contains(id) {
                        student.aliases.push(id.clone());
                    }
                }
            } else {
                let mut absent = person.clone();
                if !ids.insert(absent.id.clone()) {
                    absent.id = format!("{} (roster line {line})", absent.id);
                }
                *place = Some(self.students.len());
                self.students.push(absent);
            }
        }
        self.add_times(path, &roster, &places)
    }

    fn add_extensions(&mut self, path: &Path) -> Result<(), String> {
        let (sheet, name) = (Roster::read(path)?, path.display());
        if self.deadline.is_none() {
            return Err(format!("the extensions in {name} need a due time: add --due and --zone"));
        }
        if !sheet.people.is_empty() && sheet.people.iter().all(|person| person.extension.is_none())
        {
            return Err(format!(
                "{name} grants nothing; put each extension in a column headed `extension`"
            ));
        }
        let places = sheet.assign(&self.students);
        // A slip in an id would cost that student the penalty. With a roster, it cannot be absence.
        if let Some((person, _)) =
            sheet.people.iter().zip(&places).find(|(_, place)| place.is_none())
        {
            return Err(format!(
                "{name}, line {}: {} is not in the class; correct the row, or give a --roster that lists them",
                person.line,
                person.student.label()
            ));
        }
        self.add_times(path, &sheet, &places)
    }

    fn add_times(
        &mut self,
        path: &Path,
        sheet: &Roster,
        places: &[Option<usize>],
    ) -> Result<(), String> {
        let Some(deadline) = &self.deadline else { return Ok(()) };
        let cells = sheet.people.iter().flat_map(|person| [&person.submitted, &person.extension]);
        let times = TimeReader::new(cells.flatten().map(String::as_str));
        let is_filled = |cell: &&str| !["", "-"].contains(cell);
        for (person, place) in sheet.people.iter().zip(places) {
            let Some(index) = *place else { continue };
            let at_line = |problem| format!("{}, line {}: {problem}", path.display(), person.line);
            if let Some(text) = person.submitted.as_deref().filter(is_filled) {
                self.students[index].handed_in = Some(times.read(text).map_err(at_line)?);
            }
            if let Some(text) = person.extension.as_deref().filter(is_filled) {
                self.own_dues.insert(index, deadline.extended(text, &times).map_err(at_line)?);
            }
        }
        Ok(())
    }
}
