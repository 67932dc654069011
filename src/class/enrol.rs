//! Joins the download, the roster and the extensions into the list of the class.

use std::collections::{BTreeMap, BTreeSet};

use jiff::ZonedDateTime;

use super::attempts::{Ledger, Submitter};
use super::late::{Deadline, Lateness};
use super::lists::List;
use super::record::Entry;
use super::settings::Counted;
use crate::diagnostic::Diagnostic;
use crate::lms::times::TimeReader;
use crate::lms::{HandedIn, Person, Standing, Student, share_id, share_name};

/// In days.
const LONGEST_USUAL_EXTENSION: f64 = 180.0;

/// What says who is in the class, and when their work is due.
pub struct Lists<'a> {
    /// Those whom the LMS lists without work.
    pub absent: &'a [Student],
    pub deadline: Option<&'a Deadline>,
    pub roster: Option<&'a List>,
    pub extensions: Option<&'a List>,
}

/// Those of `submitters` come first, in their order, and then those who handed in nothing.
/// `choice` says which attempt counts, and whether the download is added to earlier ones.
pub fn entries(
    submitters: &[Submitter],
    ledger: &mut Ledger,
    Lists { absent, deadline, roster, extensions }: Lists,
    choice: (Counted, bool),
) -> Result<Vec<Entry>, Diagnostic> {
    let with_work = BTreeSet::from_iter(submitters.iter().map(|submitter| &submitter.student.id));
    let absent = absent.iter().filter(|student| !with_work.contains(&student.id));
    let students = Vec::from_iter(
        submitters.iter().map(|submitter| &submitter.student).chain(absent).cloned(),
    );
    let mut enrolment =
        Enrolment { students, deadline, own_dues: BTreeMap::new(), listed_times: BTreeMap::new() };
    if let Some(roster) = roster {
        enrolment.add_roster(roster)?;
    }
    if let Some(extensions) = extensions {
        enrolment.add_extensions(extensions)?;
    }
    let Enrolment { students, own_dues, listed_times, .. } = enrolment;
    let entry = |(index, student): (usize, Student)| {
        let in_lms = deadline.zip(student.due).map(|(deadline, due)| deadline.in_its_zone(due));
        let own_due = own_dues.get(&index).max(in_lms.as_ref());
        let due = deadline.map(|deadline| deadline.due(own_due));
        let mut entry = Entry {
            student,
            has_work: false,
            lateness: Lateness::NoDueTime,
            due,
            attempts: Vec::new(),
        };
        let Some(submitter) = submitters.get(index) else { return entry };
        let (attempts, notes) =
            submitter.attempts(ledger, listed_times.get(&index).copied(), choice);
        (entry.has_work, entry.attempts) = (true, attempts);
        entry.student.notes.extend(notes);
        for attempt in &mut entry.attempts {
            if let Some(deadline) = deadline {
                attempt.lateness = deadline.judge(attempt.handed_in, own_due);
            }
            if attempt.is_latest {
                (entry.lateness, entry.student.handed_in) = (attempt.lateness, attempt.handed_in);
            }
        }
        entry
    };
    Ok(students.into_iter().enumerate().map(entry).collect())
}

struct Enrolment<'a> {
    students: Vec<Student>,
    deadline: Option<&'a Deadline>,
    /// The due times of those who have an extension, by their index in `students`.
    own_dues: BTreeMap<usize, ZonedDateTime>,
    /// The hand-in times that a list gives, likewise.
    listed_times: BTreeMap<usize, HandedIn>,
}

impl Enrolment<'_> {
    /// The student of each row, or the team that the LMS has them in.
    fn assign(&self, list: &List) -> Vec<Option<usize>> {
        let team_of = |person: &Person| {
            let has = |team: &Student| team.members.iter().any(|it| share_id(it, &person.student));
            self.students.iter().position(has)
        };
        let assigned = list.roster.people.iter().zip(list.roster.assign(&self.students));
        assigned.map(|(person, index)| index.or_else(|| team_of(person))).collect()
    }

    fn add_roster(&mut self, list: &List) -> Result<(), Diagnostic> {
        let roster = &list.roster;
        let assigned = self.assign(list);
        let listed: BTreeSet<usize> = assigned.iter().flatten().copied().collect();
        for (index, student) in self.students.iter_mut().enumerate() {
            if !listed.contains(&index) {
                student.notes.push(Student::NOT_ON_ROSTER.into());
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
            if person.standing.is_submitted {
                absent.notes.push(
                    "The LMS says that they submitted, but the download has no work of theirs."
                        .into(),
                );
            }
            indexes.push(self.students.len());
            self.students.push(absent);
        }
        self.add_times(list, &indexes)
    }

    fn add_extensions(&mut self, list: &List) -> Result<(), Diagnostic> {
        let (sheet, name) = (&list.roster, &list.path);
        if self.deadline.is_none() {
            let problem = format!("the extensions in {name} need a due time: add --due and --zone");
            return Err(Diagnostic::new(problem));
        }
        if sheet.people.iter().all(|person| person.extensions.is_empty() && person.due.is_none()) {
            return Err(Diagnostic::new(format!(
                "{name} grants nothing; put each extension in a column headed `extension`"
            )));
        }
        let mut indexes = Vec::new();
        for (person, assigned) in sheet.people.iter().zip(self.assign(list)) {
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
        self.add_times(list, &indexes)
    }

    /// Takes in hand-in times and extensions. `indexes` has the student of each person.
    fn add_times(&mut self, list: &List, indexes: &[usize]) -> Result<(), Diagnostic> {
        let Some(deadline) = self.deadline else { return Ok(()) };
        let people = &list.roster.people;
        let cells = people.iter().flat_map(|person| {
            person.extensions.iter().chain(&person.submitted).chain(&person.due)
        });
        let times = TimeReader::new(cells.map(String::as_str));
        let mut own_dues: BTreeMap<usize, ZonedDateTime> = BTreeMap::new();
        for (person, &index) in people.iter().zip(indexes) {
            let at_line = |problem: Diagnostic| {
                problem.context(format!("{}, line {}", list.path, person.line))
            };
            let student = &mut self.students[index];
            if let Some(text) = &person.submitted {
                self.listed_times.insert(index, times.read(text).map_err(at_line)?);
            }
            if let Some(due) =
                own_due(person, deadline, &times, &mut student.notes).map_err(at_line)?
            {
                // A team has the latest of its members' times.
                let earlier = own_dues.remove(&index);
                own_dues.extend(earlier.max(Some(due)).map(|latest| (index, latest)));
            }
        }
        self.own_dues.extend(own_dues);
        Ok(())
    }
}

/// The latest time that a row gives, if that is not before the usual one.
fn own_due(
    person: &Person,
    deadline: &Deadline,
    times: &TimeReader,
    notes: &mut Vec<String>,
) -> Result<Option<ZonedDateTime>, Diagnostic> {
    let mut latest = None;
    for text in person.extensions.iter().chain(&person.due) {
        let due = deadline.extended(text, times)?;
        // An LMS may well have an earlier due time than the one that is given, and extend that.
        let is_from_lms = [&person.due, &person.standing.extended_until]
            .iter()
            .any(|cell| cell.as_ref() == Some(text));
        let days = due.timestamp().duration_since(deadline.due(None)).as_secs_f64() / 86_400.0;
        if days < 0.0 && !is_from_lms {
            return Err(format!(
                "the extension `{text}` ends before the work is due; check its date and its year"
            )
            .into());
        } else if days < 0.0 {
            notes.push(format!("The roster has the earlier due time {text}, so --due was used."));
            continue;
        } else if days > LONGEST_USUAL_EXTENSION {
            notes.push(format!("The extension `{text}` is for {days:.0} days. Check its year."));
        }
        latest = latest.max(Some(due));
    }
    Ok(latest)
}

/// Gives a student of the download what their row of the roster knows.
fn add_details(student: &mut Student, person: &Person) {
    let listed = &person.student;
    if person.standing.is_draft && !student.is_draft {
        student.is_draft = true;
        student.notes.push(Standing::DRAFT.into());
    }
    if student.members.iter().any(|member| share_id(member, listed)) {
        return;
    }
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
