//! The download: `<assignment>_<username>_attempt_<time>_<file name>`, with a receipt for each attempt.

use std::collections::BTreeMap;

use jiff::civil::DateTime;

use super::receipt::Receipt;
use crate::lms::HandedIn;
use crate::lms::download::{Attempt, Found, Level};
use crate::text::decode_file;

const STAMP_LENGTH: usize = "2026-03-04-21-05-00".len();
const MAX_RECEIPT_BYTES: u64 = 1 << 20;

/// What the name of an item in the download says.
#[derive(Debug, PartialEq)]
struct Name<'a> {
    /// The assignment and the username. Both may hold `_`, so the name alone cannot part them.
    start: &'a str,
    time: DateTime,
    /// `None` for the receipt.
    file: Option<&'a str>,
}

pub fn read(level: &Level) -> Option<Found> {
    let named = level.recognise(parse)?;
    let mut found = Found::default();
    let mut receipts = BTreeMap::new();
    for (name, item) in named.iter().filter(|(name, item)| name.file.is_none() && !item.is_folder) {
        // Without its receipt an attempt still has the names of its files.
        let bytes = level.bulk.read(item.entries.start, MAX_RECEIPT_BYTES).unwrap_or_default();
        receipts.insert((name.start, name.time), Receipt::parse(&decode_file(&bytes).0));
        found.metadata_entries.push(item.entries.start);
    }
    let assignment = (receipts.iter())
        .find_map(|((start, _), receipt)| {
            start.strip_suffix(receipt.username.as_ref()?).filter(|rest| rest.ends_with('_'))
        })
        .unwrap_or_else(|| shared_start(named.iter().map(|(name, _)| name.start)));
    let mut attempts: BTreeMap<_, Attempt> = BTreeMap::new();
    for (name, item) in &named {
        let receipt = receipts.get(&(name.start, name.time));
        let Attempt { student, share } = attempts.entry((name.start, name.time)).or_default();
        student.id = name.start.strip_prefix(assignment).unwrap_or(name.start).to_owned();
        student.name = receipt.and_then(|receipt| receipt.name.clone());
        student.aliases = Vec::from_iter(
            receipt
                .and_then(|receipt| receipt.username.clone())
                .filter(|username| *username != student.id),
        );
        student.handed_in = Some(HandedIn::Local(name.time));
        if let Some(file) = name.file {
            let original = receipt.and_then(|receipt| receipt.original_names.get(item.name));
            let original =
                original.filter(|original| share.parts.iter().all(|part| part.name != **original));
            share.parts.extend(level.parts(item, original.map_or(file, String::as_str)));
        }
    }
    found.attempts = attempts.into_values().collect();
    Some(found)
}

/// What all of `names` start with, up to and with a `_`.
fn shared_start<'a>(names: impl Iterator<Item = &'a str> + Clone) -> &'a str {
    let first = names.clone().next().unwrap_or_default();
    let mut starts = first.rmatch_indices('_').map(|(end, _)| &first[..=end]);
    let fits = |start: &&str| names.clone().all(|name| name.starts_with(start) && name != *start);
    starts.find(fits).unwrap_or_default()
}

fn parse(name: &str) -> Option<Name<'_>> {
    // The word before the time is `attempt` in English, and is translated elsewhere.
    name.match_indices('_').find_map(|(index, _)| {
        let (stamp, rest) = name[index + 1..].split_at_checked(STAMP_LENGTH)?;
        let time = DateTime::strptime("%Y-%m-%d-%H-%M-%S", stamp).ok()?;
        let (start, word) = name[..index].rsplit_once('_')?;
        let file = if rest == ".txt" { None } else { Some(rest.strip_prefix('_')?) };
        let fits = start.contains('_') && word.chars().all(char::is_alphabetic) && file != Some("");
        fits.then_some(Name { start, time, file })
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::lms::download::samples::{FILE, JUMBLE};

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn names_are_read_back(start in "[A-Za-z0-9 _]{1,9}_[a-z0-9_.]{1,9}", file in FILE) {
            let whole = format!("{start}_attempt_2026-03-04-21-05-09_{file}");
            let time = jiff::civil::datetime(2026, 3, 4, 21, 5, 9, 0);
            prop_assert_eq!(parse(&whole), Some(Name { start: &start, time, file: Some(&file) }));
        }

        #[test]
        fn any_name_is_refused_or_gives_pieces_of_itself(name in JUMBLE) {
            prop_assert!(parse(&name).is_none_or(|parsed| name.ends_with(parsed.file.unwrap_or_default())));
        }
    }
}
