//! Gradescope: a folder for each submission, and a YAML file that says whose they are.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::{BufRead, BufReader};

use saphyr::{LoadableYamlNode, Yaml};

use super::level::Level;
use super::{Attempt, Found};
use crate::class::{HandedIn, Student};
use crate::submission::Share;
use crate::text::list;

const METADATA: &str = "submission_metadata.yml";
const MAX_METADATA_BYTES: u64 = 4 << 30;

#[derive(Default)]
struct Described {
    submitters: Vec<Submitter>,
    handed_in: Option<HandedIn>,
}

#[derive(Clone, Default)]
struct Submitter {
    name: Option<String>,
    number: Option<String>,
    email: Option<String>,
}

pub fn read(level: &Level) -> Result<Option<Found>, String> {
    let Some(metadata) = level.items.iter().find(|item| item.name == METADATA && !item.is_folder)
    else {
        return Ok(None);
    };
    let file = level.bulk.file(metadata.entries.start, MAX_METADATA_BYTES)?;
    let described: BTreeMap<String, Described> = blocks(BufReader::new(file))
        .map_err(|error| format!("cannot read {METADATA}: {error}; export the submissions again"))?
        .into_iter()
        .filter_map(|(name, block)| Some((name, describe(&block)?)))
        .collect();
    // Students type their own numbers, so two can have the same.
    let mut owners: HashMap<_, HashSet<_>> = HashMap::new();
    for submitter in described.values().flat_map(|described| &described.submitters) {
        owners.entry(&submitter.number).or_default().insert((&submitter.email, &submitter.name));
    }
    let mut found = Found { paperwork: vec![metadata.entries.start], ..Found::default() };
    let items = level.items.iter().filter(|item| item.name != METADATA);
    for item in items
        .filter(|item| item.name.starts_with("submission_") || described.contains_key(item.name))
    {
        let parts = level.parts(item, if item.is_folder { "" } else { item.name });
        let share = Share { parts, is_loose: true, problem: None };
        let Some(Described { submitters, handed_in }) = described.get(item.name) else {
            let notes = vec![format!("{METADATA} does not say whose work this is.")];
            let student = Student { id: item.name.to_owned(), notes, ..Student::default() };
            found.attempts.push(Attempt { student, share });
            continue;
        };
        let group: Vec<&String> =
            submitters.iter().filter_map(|one| one.name.as_ref().or(one.email.as_ref())).collect();
        for submitter in submitters {
            let number = submitter.number.clone().filter(|_| owners[&submitter.number].len() == 1);
            let mut ids = number.into_iter().chain(submitter.email.clone());
            let student = Student {
                id: ids.next().unwrap_or_else(|| {
                    format!("{} {}", item.name, submitter.name.as_deref().unwrap_or_default())
                        .trim_end()
                        .to_owned()
                }),
                name: submitter.name.clone(),
                aliases: ids.collect(),
                handed_in: *handed_in,
                notes: Vec::from_iter(
                    (submitters.len() > 1)
                        .then(|| format!("Group work by {}.", list(&group, "and"))),
                ),
                ..Student::default()
            };
            found.attempts.push(Attempt { student, share: share.clone() });
        }
    }
    Ok(Some(found))
}

/// The YAML of each submission, without its results and history: they are huge, and not always valid.
fn blocks(reader: impl BufRead) -> std::io::Result<Vec<(String, String)>> {
    let mut blocks: Vec<(String, String)> = Vec::new();
    let mut is_kept = false;
    for line in reader.split(b'\n') {
        let line = line?;
        let line = String::from_utf8_lossy(&line);
        let line = line.trim_end();
        if let Some(name) = line.strip_suffix(':').filter(|_| !line.starts_with([' ', '-', '#'])) {
            blocks.push((name.trim_matches(['"', '\'', '\u{feff}']).to_owned(), String::new()));
            is_kept = false;
        } else if let Some(inner) = line.strip_prefix("  ") {
            if !inner.starts_with([' ', '-']) {
                let key = inner.trim_start_matches(':');
                is_kept = key.starts_with("submitters:") || key.starts_with("created_at:");
            }
            if let Some((_, block)) = blocks.last_mut().filter(|_| is_kept) {
                block.extend([inner, "\n"]);
            }
        }
    }
    Ok(blocks)
}

fn describe(block: &str) -> Option<Described> {
    let documents = Yaml::load_from_str(block).ok()?;
    let document = documents.first()?;
    let submitter = |node| Submitter {
        name: text(node, "name"),
        number: text(node, "sid"),
        email: text(node, "email"),
    };
    let submitters: Vec<_> =
        field(document, "submitters")?.as_sequence()?.iter().map(submitter).collect();
    let handed_in = text(document, "created_at").and_then(|time| parse_time(&time));
    (!submitters.is_empty()).then_some(Described { submitters, handed_in })
}

/// Ruby writes a colon before each key.
fn field<'a, 'b>(node: &'a Yaml<'b>, key: &str) -> Option<&'a Yaml<'b>> {
    let is_key =
        |name: &Yaml| name.as_str().is_some_and(|name| name.trim_start_matches(':') == key);
    node.as_mapping()?.iter().find(|(name, _)| is_key(name)).map(|(_, value)| value)
}

fn text(node: &Yaml, key: &str) -> Option<String> {
    let value = field(node, key)?;
    let text = value.as_str().map(|text| text.trim().to_owned());
    text.or_else(|| value.as_integer().map(|number| number.to_string()))
        .filter(|text| !text.is_empty())
}

/// `2026-03-04 21:05:00.000000000 Z`, or with an offset such as `-08:00`.
fn parse_time(text: &str) -> Option<HandedIn> {
    let text = text.replacen(' ', "T", usize::from(!text.contains('T'))).replace(' ', "");
    text.parse().map(HandedIn::At).or_else(|_| text.parse().map(HandedIn::Local)).ok()
}
