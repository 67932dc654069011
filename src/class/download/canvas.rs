//! Canvas: `<name>[_LATE]_<user id>_<file id>_<file name>`, all in one folder.

use std::collections::{BTreeMap, HashSet};

use super::level::{Item, Level};
use super::{Attempt, Found, is_number};
use crate::class::Student;
use crate::submission::{Part, is_pattern, matches};

const UUID_LENGTH: usize = 36;

#[derive(Debug, PartialEq)]
pub(super) struct Name<'a> {
    /// The student's or the group's, squashed. None under anonymous grading.
    pub owner: Option<String>,
    pub is_late: bool,
    pub user: &'a str,
    pub file_id: u64,
    pub file: String,
}

pub fn read(level: &Level) -> Option<Found> {
    let named = level.recognise(parse)?;
    let total = named.len();
    let mut by_user: BTreeMap<&str, Vec<(Name, &Item)>> = BTreeMap::new();
    for (name, item) in named {
        by_user.entry(name.user).or_default().push((name, item));
    }
    // Names such as `student_2026_17_lab.py` fit too, but would make one student of many.
    let files = by_user.values().flatten().map(|(name, _)| (name.user, &name.file));
    let owners = by_user.values().flatten().map(|(name, _)| (name.user, &name.owner));
    let repeats = total - files.collect::<HashSet<_>>().len();
    if repeats >= by_user.len() || owners.collect::<HashSet<_>>().len() >= 2 * by_user.len() {
        return None;
    }
    let attempts = by_user.into_values().map(|files| attempt(level, files)).collect();
    Some(Found { attempts, ..Found::default() })
}

fn attempt(level: &Level, mut files: Vec<(Name, &Item)>) -> Attempt {
    files.sort_by_key(|(name, _)| name.file_id);
    let (newest, _) = &files[files.len() - 1];
    let student = Student {
        id: newest.user.to_owned(),
        name: newest.owner.clone(),
        is_marked_late: newest.is_late,
        ..Student::default()
    };
    let mut attempt = Attempt { student, ..Attempt::default() };
    attempt.share.is_loose = true;
    for (name, item) in &files {
        if name.file_id == 0 {
            let kind = name.file.trim_end_matches(".html");
            attempt.student.notes.push(format!("A {kind} entry was handed in. Read it in Canvas."));
        }
        attempt.share.parts.extend(level.parts(item, &name.file));
    }
    let notes = restore_wanted_names(&mut attempt.share.parts, level.wanted);
    attempt.student.notes.extend(notes);
    attempt
}

/// `parts` has the newest file last. Returns notes on the choices that were made.
fn restore_wanted_names(parts: &mut [Part], wanted: &[String]) -> Vec<String> {
    let is_wanted = |name: &str| wanted.iter().any(|wanted| matches(wanted, name));
    let is_named =
        |name: &str| wanted.iter().any(|wanted| !is_pattern(wanted) && matches(wanted, name));
    let mut taken: HashSet<String> = parts.iter().map(|part| part.name.to_lowercase()).collect();
    let mut notes = Vec::new();
    for part in parts.iter_mut().rev().filter(|part| !is_named(&part.name)) {
        part.earlier_names = earlier_names(&part.name);
        let is_better =
            |name: &&String| is_named(name) || (is_wanted(name) && !is_wanted(&part.name));
        let Some(name) = part.earlier_names.iter().find(is_better).cloned() else { continue };
        if taken.insert(name.to_lowercase()) {
            part.name = name;
            part.earlier_names.clear();
        } else {
            notes.push(format!(
                "{} may be another version of {name}, and was not graded.",
                part.name
            ));
        }
    }
    notes
}

/// Canvas adds `-1` or a UUID to a name that the student has used before, perhaps more than once.
pub(super) fn earlier_names(name: &str) -> Vec<String> {
    let dot = name.rfind('.').unwrap_or(name.len());
    let dot = name[..dot].strip_suffix(".tar").map_or(dot, str::len);
    let (stem, extension) = name.split_at(dot);
    std::iter::successors(without_suffix(stem), |stem| without_suffix(stem))
        .map(|stem| format!("{stem}{extension}"))
        .collect()
}

fn without_suffix(stem: &str) -> Option<&str> {
    let is_uuid = |end: &str| {
        end.split('-').map(str::len).eq([0, 8, 4, 4, 4, 12])
            && end.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
    };
    let uuid =
        stem.len().checked_sub(UUID_LENGTH + 1).and_then(|start| stem.split_at_checked(start));
    uuid.filter(|(_, end)| is_uuid(end))
        .or_else(|| stem.rsplit_once('-').filter(|(_, end)| is_number(end)))
        .map(|(start, _)| start)
        .filter(|start| !start.is_empty())
}

pub(super) fn parse(name: &str) -> Option<Name<'_>> {
    let words: Vec<&str> = name.split('_').collect();
    let is_id = |index: usize| {
        words.get(index).is_some_and(|word| is_number(word) && !word.starts_with('0'))
    };
    let is_entry = |index: usize| matches!(words.get(index..), Some(["text.html" | "link.html"]));
    let is_followed =
        |user: usize| is_entry(user + 1) || (is_id(user + 1) && user + 2 < words.len());
    let anonymous = match words[..] {
        ["anon", ..] => Some(1),
        ["LATE", "anon", ..] => Some(2),
        _ => None,
    };
    let anonymous = anonymous.filter(|user| is_followed(*user) && !words[*user].is_empty());
    let mut user =
        anonymous.or_else(|| (1..words.len()).find(|user| is_id(*user) && is_followed(*user)))?;
    // In `team_1_4021_88310_a.py` the short number belongs to the name.
    if anonymous.is_none()
        && words[user].len() <= 2
        && is_id(user + 2)
        && is_followed(user + 1)
        && words[user + 2].len() > 2
    {
        user += 1;
    }
    let marks_late = user > 1 && words[user - 1].eq_ignore_ascii_case("late");
    let owner = words[..user - usize::from(marks_late)].join("_");
    let is_squashed = !owner.contains([' ', '.']) && owner == owner.to_lowercase();
    if anonymous.is_none() && !is_squashed {
        return None;
    }
    let (file_id, file) =
        if is_entry(user + 1) { (0, user + 1) } else { (words[user + 1].parse().ok()?, user + 2) };
    Some(Name {
        owner: Some(owner).filter(|owner| anonymous.is_none() && !owner.is_empty()),
        is_late: marks_late || anonymous == Some(2),
        user: words[user],
        file_id,
        file: Some(words[file..].join("_")).filter(|file| !file.is_empty())?,
    })
}
