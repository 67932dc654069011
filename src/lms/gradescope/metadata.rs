//! `submission_metadata.yml`, which says who handed in each submission, and when.

use std::collections::BTreeMap;
use std::io::{self, BufRead};

use saphyr::{LoadableYamlNode, Yaml};

use crate::lms::HandedIn;

pub struct Metadata {
    /// Never empty.
    pub submitters: Vec<Submitter>,
    pub handed_in: Option<HandedIn>,
}

pub struct Submitter {
    pub name: Option<String>,
    pub number: Option<String>,
    pub email: Option<String>,
}

/// By the name of the submission's folder. One whose entry cannot be understood is left out.
pub fn read(reader: impl BufRead) -> io::Result<BTreeMap<String, Metadata>> {
    let parse = |(name, block): (String, String)| Some((name, parse_block(&block)?));
    Ok(blocks(reader)?.into_iter().filter_map(parse).collect())
}

/// The YAML of each submission, without its results and history: they are huge, and not always valid.
fn blocks(reader: impl BufRead) -> io::Result<Vec<(String, String)>> {
    let mut blocks: Vec<(String, String)> = Vec::new();
    let mut is_kept = false;
    for line in reader.split(b'\n') {
        let line = line?;
        let line = String::from_utf8_lossy(&line);
        let line = line.trim_end();
        if !line.starts_with([' ', '-', '#'])
            && let Some(name) = line.strip_suffix(':')
        {
            blocks.push((name.trim_matches(['"', '\'', '\u{feff}']).to_owned(), String::new()));
            is_kept = false;
        } else if let Some(inner) = line.strip_prefix("  ") {
            if !inner.starts_with([' ', '-']) {
                let key = inner.trim_start_matches(':');
                is_kept = key.starts_with("submitters:") || key.starts_with("created_at:");
            }
            if is_kept && let Some((_, block)) = blocks.last_mut() {
                block.extend([inner, "\n"]);
            }
        }
    }
    Ok(blocks)
}

fn parse_block(block: &str) -> Option<Metadata> {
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
    (!submitters.is_empty()).then_some(Metadata { submitters, handed_in })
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
    let text = if text.contains('T') { text.to_owned() } else { text.replacen(' ', "T", 1) };
    let text = text.replace(' ', "");
    text.parse().map(HandedIn::At).or_else(|_| text.parse().map(HandedIn::Local)).ok()
}
