//! The files in `snapshots/`: a header that says what made them, then a transcript or a drawing.

use std::path::{Path, PathBuf};

use super::{Document, Kind, Random, Spec, Test};
use crate::diagnostic::Diagnostic;
use crate::drawing::{self, Window};

/// The comment lines that tie a snapshot to its test, so that a stale one is noticed.
pub fn header(test: &Test, made_by: &str) -> String {
    let mut lines = vec![format!("test: {}", test.name)];
    lines.extend(made_by.trim().lines().map(|line| format!("from: {line}")));
    lines.extend(test.run.seed.map(|seed| format!("seed: {seed}")));
    lines.extend(
        (test.random != Random::Seeded)
            .then(|| format!("random: {:?}", test.random).to_lowercase()),
    );
    lines.iter().map(|line| format!("# {}\n", line.trim_end())).collect()
}

/// A name as part of a file's name.
pub fn slug(name: &str) -> String {
    let lower = name.to_lowercase();
    let words = lower
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty());
    let stem: String = words.collect::<Vec<_>>().join("-").chars().take(80).collect();
    if stem.is_empty() { "test".to_owned() } else { stem }
}

pub fn read_drawing(document: &Document) -> Result<Window, Diagnostic> {
    drawing::parse(&document.text).map_err(|error| {
        let line = document.line_within(&(0..document.text.len()), error.line.saturating_sub(1));
        document.error(line, error.message).help("delete the file and run `gradelark record`")
    })
}

/// A file name for each test, different even where a file system ignores case.
pub fn path(name: &str, taken: &mut Vec<String>) -> PathBuf {
    let stem = slug(name);
    taken.push(stem.clone());
    let file = match taken.iter().filter(|other| **other == stem).count() {
        1 => format!("{stem}.txt"),
        number => format!("{stem}.{number}.txt"),
    };
    ["snapshots", &file].iter().collect()
}

impl Spec {
    pub(super) fn read_snapshots(&mut self) -> Result<(), Diagnostic> {
        let mut tests = std::mem::take(&mut self.tests);
        for test in &mut tests {
            let document = match &test.kind {
                Kind::Generate { expression, snapshot, .. } => {
                    self.snapshot(test, snapshot, expression)?
                }
                Kind::Drawing(drawing) => {
                    self.snapshot(test, &drawing.snapshot, &drawing.transcript.text)?
                }
                _ => continue,
            };
            match &mut test.kind {
                Kind::Generate { transcript, .. } => {
                    *transcript = document.transcript(&document.text, &(0..document.text.len()))?
                }
                Kind::Drawing(drawing) => drawing.expected = Some(read_drawing(&document)?),
                _ => {}
            }
        }
        self.tests = tests;
        Ok(())
    }

    fn snapshot(&self, test: &Test, path: &Path, made_by: &str) -> Result<Document, Diagnostic> {
        let refuse = |problem: &str| {
            let message = format!("the snapshot {} {problem}", path.display());
            let help = format!("run `gradelark record {}`", self.folder.display());
            self.document.error(test.span.clone(), message).help(help)
        };
        let path = self.folder.join(path);
        if !path.exists() {
            return Err(refuse("is missing"));
        }
        let document = Document::read(&path)?;
        let found = document.text.trim_start().lines().take_while(|line| line.starts_with('#'));
        if found.map(str::trim_end).ne(header(test, made_by).lines()) {
            return Err(refuse("was recorded before this test was changed"));
        }
        Ok(document)
    }
}
