//! Blackboard: `<assignment>_<username>_attempt_<time>_<file name>`, with a receipt for each attempt.

use std::collections::{BTreeMap, HashMap};

use jiff::civil::DateTime;

use super::level::Level;
use super::{Attempt, Found};
use crate::class::HandedIn;
use crate::text::decode_file;

const STAMP_LENGTH: usize = "2026-03-04-21-05-00".len();
const MAX_RECEIPT_BYTES: u64 = 1 << 20;

#[derive(Debug, PartialEq)]
pub(super) struct Name<'a> {
    /// The assignment and the username. Both may hold `_`, so the name alone cannot part them.
    pub start: &'a str,
    pub time: DateTime,
    /// None for the receipt.
    pub file: Option<&'a str>,
}

/// Its labels are in the course's language, so it is read by its shape.
#[derive(Default)]
struct Receipt {
    name: Option<String>,
    username: Option<String>,
    /// By the name in the download.
    original_names: HashMap<String, String>,
}

pub fn read(level: &Level) -> Option<Found> {
    let named = level.recognise(parse)?;
    let mut found = Found::default();
    let mut receipts = BTreeMap::new();
    for (name, item) in named.iter().filter(|(name, item)| name.file.is_none() && !item.is_folder) {
        // Without its receipt an attempt still has the names of its files.
        let bytes = level.bulk.read(item.entries.start, MAX_RECEIPT_BYTES).unwrap_or_default();
        receipts.insert((name.start, name.time), Receipt::parse(&decode_file(&bytes).0));
        found.paperwork.push(item.entries.start);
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
        share.is_loose = true;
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

pub(super) fn parse(name: &str) -> Option<Name<'_>> {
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

impl Receipt {
    fn parse(text: &str) -> Self {
        let value = |line: &str| line.split_once(':').map(|(_, value)| value.trim().to_owned());
        let lines: Vec<&str> = text.lines().collect();
        let mut receipt =
            Self { name: lines.first().and_then(|line| value(line)), ..Self::default() };
        if let Some(whole) = receipt.name.clone()
            && let Some((name, username)) =
                whole.strip_suffix(')').and_then(|rest| rest.rsplit_once('('))
        {
            receipt.name = Some(name.trim().to_owned());
            receipt.username = Some(username.to_owned());
        }
        for pair in
            lines.windows(2).filter(|pair| pair.iter().all(|line| line.starts_with(['\t', ' '])))
        {
            if let (Some(original), Some(stored)) = (value(pair[0]), value(pair[1])) {
                // Old browsers sent the whole path.
                let original = original.rsplit(['/', '\\']).next().unwrap_or_default();
                if !original.is_empty() {
                    receipt.original_names.insert(stored, original.to_owned());
                }
            }
        }
        receipt
    }
}
