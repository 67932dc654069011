//! Finds the student that a row of a roster or a gradebook stands for, and never guesses between two.

use std::collections::{BTreeSet, HashMap};

use unicode_normalization::UnicodeNormalization;

use super::{Person, Roster};
use crate::lms::Student;
use crate::lms::names::{squash, words};

/// How many holders of one key are noted. A few show that it is ambiguous, even if thousands share it.
const MAX_HOLDERS: usize = 16;

/// The spellings under which a student is looked up.
type Keys = fn(&Student) -> Vec<String>;

impl Roster {
    /// For each person, the index of their student. The members of a team share one.
    ///
    /// Teams are matched first, then ids from the strictest reading to the loosest, then names.
    pub fn assign(&self, students: &[Student]) -> Vec<Option<usize>> {
        let listed: Vec<&Student> = self.people.iter().map(|person| &person.student).collect();
        let students: Vec<&Student> = students.iter().collect();
        let by_id = [main_id as Keys, all_ids, loose_ids]
            .map(|keys| Links::new(&listed, keys, &students, keys));
        let by_name = [
            Links::new(&listed, sorted_name, &students, sorted_name),
            Links::new(&listed, squashed_names, &students, one_word_name),
            Links::new(&listed, one_word_name, &students, squashed_names),
        ];
        // An LMS's own number can equal someone else's student number. The names then give it away.
        let is_contradicted = |person: usize, student: usize| {
            students[student].name.is_some()
                && !by_name.iter().any(|links| links.students[person].contains(&student))
                && by_name.iter().any(|links| {
                    !links.students[person].is_empty() || !links.people[student].is_empty()
                })
        };
        let mut assigned = teams(&self.people, &students);
        let mut is_taken = vec![false; students.len()];
        for student in assigned.iter().flatten() {
            is_taken[*student] = true;
        }
        for links in by_id.iter().chain(&by_name) {
            for (person, slot) in assigned.iter_mut().enumerate() {
                if slot.is_none()
                    && let Some(student) = links.only(person)
                    && !is_taken[student]
                    && !is_contradicted(person, student)
                {
                    *slot = Some(student);
                    is_taken[student] = true;
                }
            }
        }
        assigned
    }
}

/// For each person, the index of their team's work, which comes under the name of the team.
fn teams(people: &[Person], students: &[&Student]) -> Vec<Option<usize>> {
    let named = index(students, |student| vec![squash(name(student))]);
    let team = |person: &Person| match named.get(&squash(person.group.as_ref()?))?[..] {
        [only] if person.is_in_team(students[only]) => Some(only),
        _ => None,
    };
    people.iter().map(team).collect()
}

impl Person {
    pub fn is_in_team(&self, student: &Student) -> bool {
        // A group called `2` is not the folder with that number.
        let is_named = student.name.is_some() || student.id.contains(char::is_alphabetic);
        is_named
            && self.group.as_deref().is_some_and(|group| squash(group) == squash(name(student)))
    }
}

pub fn share_id(one: &Student, other: &Student) -> bool {
    overlap(&loose_ids(one), &loose_ids(other))
}

pub fn share_name(one: &Student, other: &Student) -> bool {
    sorted_name(one) == sorted_name(other) || overlap(&squashed_names(one), &squashed_names(other))
}

fn overlap(these: &[String], those: &[String]) -> bool {
    these.iter().any(|key| those.contains(key))
}

/// Who shares a key with whom.
struct Links {
    /// For each person, the students who fit.
    students: Vec<BTreeSet<usize>>,
    /// For each student, the people who fit.
    people: Vec<BTreeSet<usize>>,
}

impl Links {
    fn new(
        people: &[&Student],
        person_keys: Keys,
        students: &[&Student],
        student_keys: Keys,
    ) -> Self {
        Self {
            students: look_up(people, person_keys, &index(students, student_keys)),
            people: look_up(students, student_keys, &index(people, person_keys)),
        }
    }

    /// The student who fits this person, if neither fits anyone else.
    fn only(&self, person: usize) -> Option<usize> {
        let student = *self.students[person].first()?;
        (self.students[person].len() == 1 && self.people[student].len() == 1).then_some(student)
    }
}

/// For each of `students`, those in `index` who have one of their keys.
fn look_up(
    students: &[&Student],
    keys: Keys,
    index: &HashMap<String, Vec<usize>>,
) -> Vec<BTreeSet<usize>> {
    let holders = |student: &&Student| {
        let lists = keys(student).into_iter().filter_map(|key| index.get(&key));
        lists.flat_map(|holders| holders.iter().take(MAX_HOLDERS)).copied().collect()
    };
    students.iter().map(holders).collect()
}

/// For each key, the positions of the students who have it.
fn index(students: &[&Student], keys: Keys) -> HashMap<String, Vec<usize>> {
    let mut index: HashMap<String, Vec<usize>> = HashMap::new();
    for (position, student) in students.iter().enumerate() {
        for key in keys(student).into_iter().filter(|key| !key.is_empty()) {
            index.entry(key).or_default().push(position);
        }
    }
    index
}

fn main_id(student: &Student) -> Vec<String> {
    // Someone without an id is known by their name, which must be unique to count.
    if student.name.as_ref() == Some(&student.id) { Vec::new() } else { vec![student.id.clone()] }
}

fn all_ids(student: &Student) -> Vec<String> {
    let ids = main_id(student).into_iter().chain(student.aliases.iter().cloned());
    ids.map(|id| id.nfkc().collect::<String>().to_lowercase()).collect()
}

/// Numbers as a spreadsheet leaves them, and usernames for email addresses.
fn loose_ids(student: &Student) -> Vec<String> {
    let loose = |id: String| {
        let number = id.trim_end_matches('0').strip_suffix(['.', ',']).unwrap_or(&id);
        if number.bytes().all(|byte| byte.is_ascii_digit()) {
            return number.trim_start_matches('0').to_owned();
        }
        id.split('@').next().unwrap_or_default().to_owned()
    };
    all_ids(student).into_iter().map(loose).collect()
}

/// A folder may be named after its student.
fn name(student: &Student) -> &str {
    student.name.as_deref().unwrap_or(&student.id)
}

fn sorted_name(student: &Student) -> Vec<String> {
    let mut words = words(name(student));
    words.sort();
    vec![words.join(" ")]
}

fn one_word_name(student: &Student) -> Vec<String> {
    let words = words(name(student));
    if words.len() == 1 { words } else { Vec::new() }
}

/// The name as one word, `lastfirst`, wherever the last name may start.
fn squashed_names(student: &Student) -> Vec<String> {
    let words = words(name(student));
    (0..words.len().min(8))
        .map(|start| words[start..].concat() + &words[..start].concat())
        .collect()
}
