//! What is compared of one submission.

use std::collections::{BTreeMap, BTreeSet};

use crate::files::{Files, file_name};
use crate::hash::Hash;
use crate::language;
use crate::notebook::{is_notebook, salvage};
use crate::submission::readable_text;

/// A longer file was made by a tool.
pub const MAX_FILE_BYTES: usize = 512 << 10;
const MAX_WORK_BYTES: usize = 2 << 20;
/// The endings of data, of settings, and of what tools write.
const NOT_WRITTEN: &str = "cfg class classpath csv dat gradle iml in ini json lock log map o out \
    properties svg toml tsv xml yaml yml";

/// Texts by their paths.
pub type Texts = BTreeMap<String, String>;

#[derive(Default)]
pub struct Work {
    /// As `grade` names the student, after the name of the archive if it is in one.
    pub id: String,
    /// With the student's name.
    pub label: String,
    pub is_archived: bool,
    /// The same for those who worked together.
    pub team: Option<String>,
    pub files: Texts,
    pub mistakes: Vec<Mistake>,
}

/// How the work failed a test.
pub struct Mistake {
    /// The same for all who failed it in the same way.
    pub key: Hash,
    pub words: String,
}

impl Work {
    pub fn may_pair_with(&self, other: &Work) -> bool {
        let is_teammate = self.team.is_some() && self.team == other.team;
        !(is_teammate || self.is_archived && other.is_archived)
    }

    /// The same for two submissions whose files are, whatever those are called.
    pub fn contents(&self) -> Hash {
        let mut texts: Vec<&String> = self.files.values().collect();
        texts.sort();
        Hash::of(&texts)
    }
}

/// Whether it is in a language that gradelark knows.
pub fn is_source(path: &str) -> bool {
    language::of_file(&path.to_lowercase()).is_some() || is_notebook(path)
}

/// Those that are text.
pub fn texts_of(files: Files) -> Texts {
    let text = |(path, contents): (String, Vec<u8>)| {
        readable_text(&path, &contents, language::format_of).map(|text| (path, text))
    };
    files.into_iter().filter_map(text).collect()
}

/// Keeps the files that are worth comparing. Returns the names of those that are too large.
pub fn choose(files: &mut Texts) -> Vec<String> {
    let is_damaged =
        |path: &str, text: &str| is_notebook(path) && text.trim_start().starts_with('{');
    for (_, text) in files.iter_mut().filter(|(path, text)| is_damaged(path, text)) {
        *text = salvage(text);
    }
    files.retain(|_, text| !text.trim().is_empty());
    let is_written = |path: &str| {
        let name = file_name(path).to_lowercase();
        let ending = name.rsplit('.').next().unwrap_or_default();
        !NOT_WRITTEN.split_whitespace().any(|known| known == ending) && !name.ends_with(".min.js")
    };
    // In a course on XML, such files are the work.
    if files.keys().any(|path| is_written(path)) {
        files.retain(|path, _| is_written(path));
    }
    let mut by_worth: Vec<_> =
        files.iter().map(|(path, text)| (!is_source(path), text.len(), path.clone())).collect();
    by_worth.sort();
    let (mut room, mut too_large) = (MAX_WORK_BYTES, Vec::new());
    for (_, size, path) in by_worth {
        if size <= room.min(MAX_FILE_BYTES) {
            room -= size;
        } else {
            files.remove(&path);
            too_large.push(path);
        }
    }
    too_large
}

/// If most of these have source with one ending, has those with no source read in that language, as
/// `a.py.txt` must be. Returns the ending, and the labels of those.
pub fn read_misnamed_as_usual(works: &mut [Work]) -> Option<(String, Vec<String>)> {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for work in works.iter() {
        let sources = work.files.keys().filter(|path| is_source(path));
        for ending in BTreeSet::from_iter(sources.filter_map(|path| path.rsplit('.').next())) {
            *counts.entry(ending.to_owned()).or_default() += 1;
        }
    }
    let (ending, count) = counts.into_iter().max_by_key(|(_, count)| *count)?;
    let is_usual = count * 2 >= works.len();
    let mut labels = Vec::new();
    for work in works.iter_mut().filter(|it| is_usual && !it.files.keys().any(|it| is_source(it))) {
        let renamed = |(path, text)| (format!("{path}, read as .{ending}"), text);
        work.files = std::mem::take(&mut work.files).into_iter().map(renamed).collect();
        labels.push(work.label.clone());
    }
    Some((ending, labels))
}
