//! The files in `snapshots/`: a header that says what made them, then a transcript.

use std::path::PathBuf;

use super::{Document, Kind, Random, Spec, SpecError, Test};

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

/// A file name for each test, different even where a file system ignores case.
pub(super) fn path(name: &str, taken: &mut Vec<String>) -> PathBuf {
    let lower = name.to_lowercase();
    let words = lower
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty());
    let stem: String = words.collect::<Vec<_>>().join("-").chars().take(80).collect();
    let stem = if stem.is_empty() { "test".to_owned() } else { stem };
    taken.push(stem.clone());
    let file = match taken.iter().filter(|other| **other == stem).count() {
        1 => format!("{stem}.txt"),
        number => format!("{stem}.{number}.txt"),
    };
    ["snapshots", &file].iter().collect()
}

impl Spec {
    pub(super) fn read_snapshots(&mut self) -> Result<(), SpecError> {
        for index in 0..self.tests.len() {
            let test = &self.tests[index];
            let Kind::Generate { expression, snapshot, .. } = &test.kind else { continue };
            let document = self.snapshot(test, snapshot, expression)?;
            let read = document.transcript(&document.text, &(0..document.text.len()))?;
            if let Kind::Generate { transcript, .. } = &mut self.tests[index].kind {
                *transcript = read;
            }
        }
        Ok(())
    }

    fn snapshot(&self, test: &Test, path: &PathBuf, made_by: &str) -> Result<Document, SpecError> {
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
