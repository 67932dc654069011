//! `spec.toml` as data: what holds for a whole spec, and the keys that every test has.
//!
//! What a test checks is its *kind*. `kinds` reads those keys, and `assignment` joins the two.

mod beside;
mod deserializer;
mod document;
mod harmless;
mod http;
mod load;
mod matching;
mod names;
mod packed;
mod programs;
mod quantity;
pub mod raw;
mod schema;
mod settings;
pub mod snapshot;
mod table;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

pub use document::Document;
pub use harmless::{Harmless, Rewrite};
pub use http::HttpReply;
pub use load::{TestTables, locate};
pub use matching::{Exit, Ignore, Matching, Mode};
pub use names::Names;
pub use packed::{Unpacked, lab_names};
pub use programs::Build;
pub use quantity::{Size, Time};
pub use schema::schema;
pub use settings::{Budget, Cells, Credit, Load, Random, RunSettings, Script, Sight};
pub use table::Table;

use crate::diagnostic::Diagnostic;
use crate::files::Files;
use crate::submission::{self, Formats, Layout, Submission};
use crate::text::mentions;

/// The newest `format` that this release reads.
pub const FORMAT: i64 = 1;

/// All of a spec but its tests.
pub struct Spec {
    pub folder: PathBuf,
    pub document: Document,
    pub title: String,
    /// Names or glob patterns. Never empty.
    pub files: Vec<String>,
    pub reference: Option<PathBuf>,
    pub requires: Vec<String>,
    pub tools: Vec<String>,
    pub build: Option<Build>,
    pub build_time: Option<Duration>,
    /// The words of the command that starts the program for a checker.
    pub run: Option<Vec<String>>,
    /// Whether `--run` has put a program in another language in the place of the spec's own.
    pub is_program_replaced: bool,
    pub names: Names,
    pub provided: Files,
    /// `checks.py`, which is empty if there is none.
    pub checks: Document,
    pub harmless: Vec<Harmless>,
    /// For each function, what its valid inputs keep.
    pub valid: BTreeMap<String, String>,
    /// How many more tests the instructor has.
    pub withheld: usize,
    pub unpacked: Option<Unpacked>,
    formats: Formats,
}

impl Spec {
    /// What it asks of a submission's files.
    pub fn layout(&self) -> Layout<'_> {
        let parts = ["", "checks.py", "snapshots", "starter", "provided"];
        let mut private = parts.map(|part| self.folder.join(part)).to_vec();
        private.push(self.document.path.clone());
        private.extend(self.reference.clone());
        if let Some(unpacked) = &self.unpacked
            && unpacked.origin.is_file()
        {
            private.push(unpacked.origin.clone());
        }
        let has_pattern = self.files.iter().any(|wanted| submission::is_pattern(wanted));
        let starter = has_pattern.then(|| self.starter().ok()).flatten().unwrap_or_default();
        Layout {
            wanted: &self.files,
            provided: &self.provided,
            starter,
            build: self.build.as_ref().map(|build| build.command.as_str()),
            private,
            formats: self.formats,
        }
    }

    /// What student code must never read.
    pub fn secret_paths(&self) -> Vec<PathBuf> {
        let bundle = self.unpacked.as_ref().map(|unpacked| unpacked.origin.clone());
        [self.folder.clone()].into_iter().chain(self.reference.clone()).chain(bundle).collect()
    }

    pub fn starter(&self) -> Result<Files, Diagnostic> {
        submission::read_folder(&self.folder.join("starter"), self.formats)
    }

    /// What students were given to work on: the starter, and the source among the provided files.
    pub fn given_texts(&self) -> BTreeMap<String, String> {
        let starter = self.starter().unwrap_or_default();
        let is_source =
            |path: &str| (self.formats)(path).is_some() || submission::is_source(&self.files, path);
        let provided = self.provided.iter().filter(|(path, _)| is_source(path));
        let provided = provided.map(|(path, contents)| (format!("provided/{path}"), contents));
        let text = |(path, contents): (String, &Vec<u8>)| {
            let text = submission::readable_text(&path, contents, self.formats)?;
            Some((path, text))
        };
        let starter = starter.iter().map(|(path, contents)| (path.clone(), contents));
        starter.chain(provided).filter_map(text).collect()
    }

    /// The starter as a student's work, which is empty if it cannot be read.
    pub fn untouched_work(&self) -> Submission {
        Submission::of(self.starter().unwrap_or_default(), &self.layout())
    }

    /// `None` if the spec names none, or came without it.
    pub fn reference_at_hand(&self) -> Option<Submission> {
        self.read_reference().ok().filter(|reference| reference.own_files().next().is_some())
    }

    pub fn read_reference(&self) -> Result<Submission, Diagnostic> {
        match &self.reference {
            Some(path) => Submission::read(path, &self.layout())
                .map_err(|problem| problem.context("the reference")),
            None if self.unpacked.is_some() => {
                Err(Diagnostic::new("a bundle or a built-in lab holds no reference")
                    .help("name the folder that the spec was written in"))
            }
            None => Err(self.document.error(0..0, "the spec names no reference").help(
                "add `reference = \"solution\"` above the first table: a folder or file, relative to the spec",
            )),
        }
    }

    /// Whether a test, a checker or the starter seems to need `name`.
    pub fn needs(&self, name: &str) -> bool {
        let starter = self.starter().unwrap_or_default();
        let starter = starter.values().map(|contents| String::from_utf8_lossy(contents));
        let own = [&self.document.text, &self.checks.text].map(|text| text.into());
        starter.chain(own).any(|text| mentions(&text, name))
    }
}
