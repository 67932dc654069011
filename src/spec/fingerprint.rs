//! A hash for each test of all that its result depends on in the spec, and of nothing else.

use super::{Kind, Spec};
use crate::hash::Hash;

/// The keys at the top of a spec that change no result.
const IDLE_KEYS: [&str; 5] = ["title", "reference", "test", "harmless", "withheld"];

impl Spec {
    pub fn fingerprints(&self) -> Vec<Hash> {
        // As values, so that comments, layout and the other tests do not count.
        let mut top: toml::Table = self.document.text.parse().unwrap_or_default();
        let tables = top.get("test").and_then(|tests| tests.as_array().cloned());
        top.retain(|key, _| !IDLE_KEYS.contains(&key));
        let shared = Hash::of(&(top, Hash::of_files(&self.provided)));
        let checks = &self.checks.text;
        let checks = Hash::of(&(checks, Hash::of_files(&self.files_named_in(checks))));
        let mut hashes: Vec<Hash> = Vec::new();
        for (test, table) in self.tests.iter().zip(tables.unwrap_or_default()) {
            let elsewhere = match &test.kind {
                Kind::Generate { transcript, .. } => Hash::of(&transcript.text),
                Kind::Drawing(drawing) => Hash::of(&format!("{:?}", drawing.expected)),
                Kind::Checker(_) => checks,
                Kind::Doctests(doctests) => {
                    let versions = doctests.faulty.iter().chain(&doctests.correct);
                    Hash::of(&versions.map(|version| &version.text).collect::<Vec<_>>())
                }
                Kind::Transcript { .. } | Kind::Rules(_) | Kind::Manual(_) => shared,
            };
            let prerequisites: Vec<Hash> = test.after.iter().map(|&index| hashes[index]).collect();
            hashes.push(Hash::of(&(shared, table, elsewhere, prerequisites)));
        }
        hashes
    }
}
