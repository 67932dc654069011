//! A plain folder, in which each folder, archive or source file is one student.

use std::collections::HashMap;

use super::level::{Item, Level};
use super::{Attempt, Found};
use crate::lms::Student;
use crate::submission::{Share, archive_stem, holds, is_archive, matches};

pub fn read(level: &Level) -> Found {
    let items: Vec<&Item> = level.items.iter().filter(|item| level.may_be_work(item)).collect();
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for item in &items {
        *uses.entry(stem(item)).or_default() += 1;
        if !item.is_folder {
            *uses.entry(item.name).or_default() += 1;
        }
    }
    let attempt = |item: &&Item| {
        let student = if uses[stem(item)] > 1 {
            namesake(level, item)
        } else {
            Student { id: stem(item).to_owned(), ..Student::default() }
        };
        let parts = level.parts(item, if item.is_folder { "" } else { item.name });
        Attempt { student, share: Share { parts, problem: None } }
    };
    Found { attempts: items.iter().map(attempt).collect(), ..Found::default() }
}

/// The student of an item whose stem is not unique, so that its whole name must serve as the id.
fn namesake(level: &Level, item: &Item) -> Student {
    let mut id = item.name.to_owned();
    let is_file_of_same_name = |other: &Item| !other.is_folder && other.name == item.name;
    if item.is_folder && level.items.iter().any(is_file_of_same_name) {
        id.push('/');
    }
    let note = format!(
        "Several submissions are named {}, and each was graded. Remove all but one.",
        stem(item)
    );
    Student { id, notes: vec![note], ..Student::default() }
}

fn stem<'a>(item: &Item<'a>) -> &'a str {
    match item.name.rsplit_once('.') {
        Some((stem, _)) if !item.is_folder => archive_stem(item.name).unwrap_or(stem),
        _ => item.name,
    }
}

/// Whether the only folder of `top` holds the class, and is not the work of its only student.
pub fn is_wrapped(top: &Level, inner: &Level, own_name: &str) -> bool {
    if top.items.iter().filter(|item| top.may_be_work(item)).count() > 1 {
        return false;
    }
    let name = inner.prefix.trim_end_matches('/');
    let has = |item: &Item, fits: fn(&str, &str) -> bool| {
        let parts = inner.parts(item, item.name);
        parts.iter().any(|part| inner.wanted.iter().any(|wanted| fits(wanted, &part.name)))
    };
    let is_submission = |item: &&Item| {
        if item.is_folder {
            has(item, holds)
        } else {
            is_archive(item.name) || inner.may_be_work(item)
        }
    };
    name.eq_ignore_ascii_case("submissions")
        || (!inner.items.iter().any(|item| has(item, matches))
            && (name == own_name || inner.items.iter().filter(is_submission).count() > 1))
}
