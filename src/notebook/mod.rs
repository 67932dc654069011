//! A Jupyter notebook: its cells, and its *script*, which is their code as one Python text.
//!
//! Saved outputs are never read, so nothing can come to trust them.

mod magics;
mod script;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

pub use script::{cell_and_line, cell_lines, is_heading, line_label, python_of};

use crate::diagnostic::Diagnostic;
use crate::text::{clip, decode_file, show_bytes};

const MAX_CELLS: usize = 2000;
const MAX_SCRIPT_BYTES: usize = 1 << 20;

#[derive(Clone, Debug)]
pub struct Notebook {
    pub cells: Vec<Cell>,
    pub script: String,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Cell {
    /// `code`, `markdown` or `raw`.
    #[serde(rename = "cell_type")]
    pub kind: String,
    /// Its lines end in `\n`.
    #[serde(default, deserialize_with = "joined")]
    pub source: String,
    #[serde(default)]
    id: Value,
    #[serde(default)]
    pub metadata: Value,
}

#[derive(Deserialize)]
struct Saved {
    cells: Option<Vec<Cell>>,
    worksheets: Option<IgnoredAny>,
    #[serde(default)]
    metadata: Metadata,
}

#[derive(Default, Deserialize)]
struct Metadata {
    #[serde(default)]
    kernelspec: Value,
    #[serde(default)]
    language_info: Value,
}

pub fn is_notebook(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("ipynb"))
}

impl Notebook {
    pub fn parse(path: &str, contents: &[u8]) -> Result<Self, Diagnostic> {
        let refuse = |problem: String| Diagnostic::new(format!("{path} {problem}"));
        let text = json_of(contents);
        let saved: Saved =
            serde_json::from_str(&text).map_err(|error| refuse(damage(&text, &error)))?;
        let Metadata { kernelspec, language_info } = &saved.metadata;
        let language = kernelspec["language"].as_str().or(language_info["name"].as_str());
        if let Some(other) =
            language.filter(|name| !name.is_empty() && !name.to_lowercase().contains("python"))
        {
            let other = clip(other, 30);
            return Err(refuse(format!("is a notebook in {other}, and only Python can be graded")));
        }
        let cells = saved.cells.ok_or_else(|| match saved.worksheets {
            Some(_) => refuse("has an old format; open it in Jupyter and save it again".into()),
            _ => refuse(format!("has no cells, so it is not a notebook; {DOWNLOAD}")),
        })?;
        if cells.len() > MAX_CELLS {
            return Err(refuse(format!("has {} cells, and the limit is {MAX_CELLS}", cells.len())));
        }
        let script = script::of_code(&cells);
        if script.len() > MAX_SCRIPT_BYTES {
            let [size, limit] =
                [script.len(), MAX_SCRIPT_BYTES].map(|size| show_bytes(size as u64));
            return Err(refuse(format!(
                "holds {size} of code, and the limit is {limit}; move its data to a file"
            )));
        }
        Ok(Self { cells, script })
    }

    /// All of it for a person to read, on the same lines as in the script.
    pub fn listing(&self) -> String {
        script::of_all(&self.cells)
    }

    /// How many cells run ahead of a test whose `cell` is `name`. A copied cell keeps its tags, so the
    /// last one counts. The student's copy of a cell of nbgrader's tests is the test itself.
    pub fn cells_until(&self, name: &str) -> Option<usize> {
        let index = self.cells.iter().rposition(|cell| cell.has_name(name))?;
        Some(index + usize::from(!self.cells[index].is_test()))
    }
}

impl Cell {
    pub fn is_code(&self) -> bool {
        self.kind == "code"
    }

    /// Whether it holds nbgrader's tests.
    pub fn is_test(&self) -> bool {
        let marks = &self.metadata["nbgrader"];
        self.is_code() && marks["grade"] == true && marks["solution"] != true
    }

    fn has_name(&self, name: &str) -> bool {
        // Colab keeps its id in the metadata.
        let ids = [&self.id, &self.metadata["id"], &self.metadata["nbgrader"]["grade_id"]];
        let tags = self.metadata["tags"].as_array().into_iter().flatten();
        let checks_with_otter =
            |quote| self.source.contains(&format!(".check({quote}{name}{quote})"));
        ids.into_iter().chain(tags).any(|own| own == name)
            || self.is_code() && ['"', '\''].into_iter().any(checks_with_otter)
    }
}

/// The source of each cell that can still be read, of a notebook that cannot be parsed.
pub fn salvage(json: &str) -> String {
    let source = |rest: &str| {
        let value = rest.trim_start().strip_prefix(':')?;
        joined(&mut serde_json::Deserializer::from_str(value)).ok()
    };
    json.split("\"source\"").skip(1).filter_map(source).map(|source| source + "\n").collect()
}

/// A notebook's text as strict JSON. Python also writes `NaN` and `Infinity`, which become `null`.
pub fn json_of(contents: &[u8]) -> String {
    let text = decode_file(contents).0;
    if !text.contains("NaN") && !text.contains("Infinity") {
        return text;
    }
    let (mut json, mut is_in_string) = (String::with_capacity(text.len()), false);
    for piece in text.split_inclusive('"') {
        let before_quote = piece.strip_suffix('"').unwrap_or(piece);
        let backslashes = before_quote.len() - before_quote.trim_end_matches('\\').len();
        match is_in_string {
            true => json += piece,
            false => {
                json += &piece
                    .replace("-Infinity", "NaN")
                    .replace("Infinity", "NaN")
                    .replace("NaN", "null")
            }
        }
        is_in_string ^= backslashes % 2 == 0;
    }
    json
}

const DOWNLOAD: &str = "download it again from Jupyter or Colab, as .ipynb";

/// Why `text` is not a notebook, to follow its name.
fn damage(text: &str, error: &serde_json::Error) -> String {
    match text.trim_start().chars().next() {
        None => format!("is empty; {DOWNLOAD}"),
        Some(_) if text.lines().any(|line| line.starts_with("<<<<<<< ")) => {
            "holds the marks of a merge conflict; resolve that, and save it again".into()
        }
        Some('<') => format!("is a web page and not a notebook; {DOWNLOAD}"),
        Some('{') if error.is_eof() => format!("is cut off before its end; {DOWNLOAD}"),
        Some('{') => format!("is damaged: {}; {DOWNLOAD}", clip(&error.to_string(), 120)),
        Some(_) => format!("is not a notebook, but another file with that name; {DOWNLOAD}"),
    }
}

fn joined<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a cell's source is not text")]
    enum Source {
        Whole(String),
        Lines(Vec<String>),
    }
    let text = match Option::<Source>::deserialize(deserializer)? {
        Some(Source::Whole(text)) => text,
        Some(Source::Lines(lines)) => lines.concat(),
        None => String::new(),
    };
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    #[test]
    fn only_the_numbers_that_json_lacks_are_replaced() {
        let saved = br#"["NaN\"NaN\\", NaN, -Infinity]"#;
        assert_eq!(json_of(saved), r#"["NaN\"NaN\\", null, null]"#);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn every_line_keeps_its_place_in_its_cell(
            cells in prop::collection::vec((any::<bool>(), r#"(%%|%|!|# ── 2 ──|time|writefile|x = |[\n\r (é"'?\\]){0,8}"#), 1..4),
        ) {
            let cell = |(is_code, source): &(bool, String)| {
                json!({ "cell_type": if *is_code { "code" } else { "markdown" }, "source": source })
            };
            let saved = json!({ "cells": cells.iter().map(cell).collect::<Vec<_>>() });
            let notebook = Notebook::parse("a.ipynb", saved.to_string().as_bytes()).unwrap();
            prop_assert_eq!(notebook.script.lines().count(), notebook.listing().lines().count());
            let spans = cell_lines(&notebook.script);
            prop_assert_eq!(spans.len(), cells.len());
            for ((number, lines), cell) in spans.into_iter().zip(&notebook.cells) {
                prop_assert_eq!(lines.len(), cell.source.lines().count());
                for line in lines.clone() {
                    prop_assert_eq!(cell_and_line(&notebook.script, line + 1), Some((number, line + 1 - lines.start)));
                }
            }
        }
    }
}
