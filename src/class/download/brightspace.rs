//! Brightspace: `<user id>-<assignment id> - <name> - <time>`, as a folder or before a file's name.

use std::collections::BTreeMap;

use jiff::civil::DateTime;

use super::level::Level;
use super::{Attempt, Found, is_number};
use crate::class::{HandedIn, Student};

const SEPARATOR: &str = " - ";
const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

#[derive(Debug, PartialEq)]
pub(super) struct Name<'a> {
    pub user: &'a str,
    /// Some sites put a username or a student number before the name.
    pub aliases: Vec<&'a str>,
    pub owner: &'a str,
    pub time: &'a str,
    pub file: String,
}

pub fn read(level: &Level) -> Option<Found> {
    let mut attempts: BTreeMap<_, Attempt> = BTreeMap::new();
    for (name, item) in level.recognise(parse)? {
        let Attempt { student, share } = attempts.entry((name.user, name.time)).or_default();
        *student = Student {
            id: name.user.to_owned(),
            name: Some(name.owner.to_owned()),
            aliases: name.aliases.iter().map(|alias| (*alias).to_owned()).collect(),
            handed_in: parse_time(name.time).map(HandedIn::Local),
            ..Student::default()
        };
        share.is_loose = true;
        let file = if item.is_folder || !name.file.is_empty() { &name.file } else { item.name };
        share.parts.extend(level.parts(item, file));
    }
    let index = level.items.iter().filter(|item| item.name == "index.html" && !item.is_folder);
    Some(Found {
        attempts: attempts.into_values().collect(),
        paperwork: index.map(|item| item.entries.start).collect(),
    })
}

pub(super) fn parse(name: &str) -> Option<Name<'_>> {
    let pieces: Vec<&str> = name.split(SEPARATOR).collect();
    let (user, _) =
        pieces[0].split_once('-').filter(|(user, task)| is_number(user) && is_number(task))?;
    let has_year = |piece: &str| {
        let numbers = || {
            piece.split(|character: char| !character.is_ascii_digit()).filter(|run| !run.is_empty())
        };
        numbers().count() >= 3 && numbers().any(|run| run.len() == 4 && run.starts_with("20"))
    };
    let time = (2..pieces.len()).find(|index| has_year(pieces[*index]))?;
    let mut aliases = pieces[1..time - 1].to_vec();
    let mut owner = pieces[time - 1].trim();
    if let Some((first, rest)) = owner.split_once(' ')
        && first.contains(|character: char| character.is_ascii_digit() || character == '@')
    {
        aliases.push(first);
        owner = rest;
    }
    Some(Name {
        user,
        aliases,
        owner,
        time: pieces[time],
        file: pieces[time + 1..].join(SEPARATOR),
    })
}

/// `Mar 4, 2026 905 PM`, `4 March 2026 2105` and the like.
pub(super) fn parse_time(text: &str) -> Option<DateTime> {
    let text = text.to_lowercase().replace(['.', ':', '_'], "");
    let words: Vec<&str> = text
        .split(|character: char| character == ',' || character.is_whitespace())
        .filter(|word| !word.is_empty())
        .collect();
    let [first, second, year, clock, rest @ ..] = &words[..] else { return None };
    let (day, month) = if is_number(first) { (first, second) } else { (second, first) };
    let month = MONTHS.iter().position(|start| month.starts_with(start))? as i8 + 1;
    let clock: u16 = clock.parse().ok().filter(|clock| *clock < 2400)?;
    let hour = match (rest, clock / 100) {
        ([], hour) => hour,
        (["am"], hour @ 1..=12) => hour % 12,
        (["pm"], hour @ 1..=12) => hour % 12 + 12,
        _ => return None,
    };
    DateTime::new(
        year.parse().ok()?,
        month,
        day.parse().ok()?,
        hour as i8,
        (clock % 100) as i8,
        0,
        0,
    )
    .ok()
}
