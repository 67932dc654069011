//! The download: a folder for each submission, and a YAML file that says whose they are.

use std::collections::{HashMap, HashSet};
use std::io::BufReader;

use super::metadata::{self, Metadata, Submitter};
use crate::diagnostic::Diagnostic;
use crate::lms::Student;
use crate::lms::download::{Attempt, Found, Level};
use crate::submission::Share;
use crate::text::list;

const METADATA: &str = "submission_metadata.yml";
const MAX_METADATA_BYTES: u64 = 4 << 30;

pub fn read(level: &Level) -> Result<Option<Found>, Diagnostic> {
    let Some(item) = level.items.iter().find(|item| item.name == METADATA && !item.is_folder)
    else {
        return Ok(None);
    };
    let mut found = Found { metadata_entries: vec![item.entries.start], ..Found::default() };
    let file = level.bulk.file(item.entries.start, MAX_METADATA_BYTES)?;
    let submissions = metadata::read(BufReader::new(file)).map_err(|error| {
        Diagnostic::new(format!("cannot read {METADATA}: {error}; export the submissions again"))
    })?;
    let unique_numbers = unique_numbers(submissions.values().flat_map(|one| &one.submitters));
    for item in level.items.iter().filter(|item| item.name != METADATA) {
        let students = match submissions.get(item.name) {
            Some(metadata) => students(item.name, metadata, &unique_numbers),
            None if item.name.starts_with("submission_") => {
                let notes = vec![format!("{METADATA} does not say whose work this is.")];
                vec![Student { id: item.name.to_owned(), notes, ..Student::default() }]
            }
            None => continue,
        };
        let parts = level.parts(item, if item.is_folder { "" } else { item.name });
        let share = Share { parts, problem: None };
        for student in students {
            found.attempts.push(Attempt { student, share: share.clone() });
        }
    }
    Ok(Some(found))
}

/// The student numbers that can serve as ids. Students type their own, so two can have the same.
fn unique_numbers<'a>(submitters: impl Iterator<Item = &'a Submitter>) -> HashSet<&'a String> {
    let mut owners: HashMap<&String, HashSet<_>> = HashMap::new();
    for submitter in submitters {
        if let Some(number) = &submitter.number {
            owners.entry(number).or_default().insert((&submitter.email, &submitter.name));
        }
    }
    owners.into_iter().filter(|(_, owners)| owners.len() == 1).map(|(number, _)| number).collect()
}

/// Each member of a group is a student of their own, with the same files.
fn students(folder: &str, metadata: &Metadata, unique_numbers: &HashSet<&String>) -> Vec<Student> {
    let Metadata { submitters, handed_in } = metadata;
    let mut notes = Vec::new();
    if submitters.len() > 1 {
        let group: Vec<&String> =
            submitters.iter().filter_map(|one| one.name.as_ref().or(one.email.as_ref())).collect();
        notes.push(format!("Group work by {}.", list(&group, "and")));
    }
    let student = |submitter: &Submitter| {
        let number = submitter.number.clone().filter(|number| unique_numbers.contains(number));
        let mut ids = number.into_iter().chain(submitter.email.clone());
        let name = submitter.name.as_deref().unwrap_or_default();
        Student {
            id: ids.next().unwrap_or_else(|| format!("{folder} {name}").trim_end().to_owned()),
            name: submitter.name.clone(),
            aliases: ids.collect(),
            handed_in: *handed_in,
            notes: notes.clone(),
            joint_work: (submitters.len() > 1).then(|| folder.to_owned()),
            ..Student::default()
        }
    };
    submitters.iter().map(student).collect()
}
