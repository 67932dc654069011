//! `marks.toml`: what markers decided. Only `review` and the instructor's editor write it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table};

use super::store::{Lock, Store};
use crate::diagnostic::Diagnostic;
use crate::fault::Problem;
use crate::hash::Hash;
use crate::spec::Document;

pub const MARKS: &str = "marks.toml";
const FORMAT: u32 = 1;
const HEADER: &str =
    "# Marks and comments. No regrade changes this file, and you may edit it.\nformat = 1\n";

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Mark {
    pub student: String,
    /// `None` for a comment on the whole submission.
    pub test: Option<String>,
    pub score: Option<f64>,
    /// The points that the test had at the time.
    pub out_of: Option<f64>,
    pub comment: Option<String>,
    /// The hash of the files that the marker was looking at.
    pub submission: Option<Hash>,
    /// Whether it was given to a group, so that the group's next mark may replace it.
    #[serde(default)]
    pub group: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: u32,
    #[serde(default)]
    mark: Vec<Mark>,
}

#[derive(Default)]
pub struct Marks {
    document: Document,
    by_student: BTreeMap<String, Vec<Mark>>,
}

impl Marks {
    pub fn read(store: &Store) -> Result<Self, Diagnostic> {
        let path = store.path(MARKS);
        let name = path.display();
        let mut document = Document::read_or_empty(&path)?;
        if document.text.trim().is_empty() {
            HEADER.clone_into(&mut document.text);
        }
        let file: File = toml::from_str(&document.text).map_err(|error| {
            let line =
                document.text[..error.span().unwrap_or(0..0).start].matches('\n').count() + 1;
            Diagnostic::new(format!("{name}, line {line}: {}; correct that line", error.message()))
        })?;
        if file.format != FORMAT {
            let problem = format!("{name} has format {}; install a newer gradelark", file.format);
            return Err(Diagnostic::new(problem));
        }
        let mut marks = Self { document, by_student: BTreeMap::new() };
        for mark in file.mark {
            marks.add(mark).map_err(|problem| problem.context(&name))?;
        }
        Ok(marks)
    }

    fn add(&mut self, mark: Mark) -> Result<(), Diagnostic> {
        let refuse = |problem| Err(Diagnostic::new(format!("{} has {problem}", mark.student)));
        if self.get(&mark.student, mark.test.as_deref()).is_some() {
            return refuse("two marks for one test; delete one");
        }
        if mark.score.is_some_and(|score| !(0.0..=1e9).contains(&score)) {
            return refuse("a score that is not a number from 0 up; correct it");
        }
        if mark.score.is_some() && mark.test.is_none() {
            return refuse("a score without a `test`; name one");
        }
        self.by_student.entry(mark.student.clone()).or_default().push(mark);
        Ok(())
    }

    pub fn all(&self) -> impl Iterator<Item = &Mark> {
        self.by_student.values().flatten()
    }

    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Mark> {
        self.by_student.values_mut().flatten()
    }

    pub fn of(&self, student: &str) -> &[Mark] {
        self.by_student.get(student).map_or(&[], Vec::as_slice)
    }

    pub fn get(&self, student: &str, test: Option<&str>) -> Option<&Mark> {
        self.of(student).iter().find(|mark| mark.test.as_deref() == test)
    }

    /// Writes the marks that `decide` makes of the present ones, and returns how many those are.
    /// One with neither score nor comment is removed. The rest of the file stays as it is.
    pub fn change(
        store: &Store,
        decide: impl FnOnce(&Self) -> Vec<Mark>,
    ) -> Result<usize, Problem> {
        let _lock = store.lock(Lock::Marks)?;
        let marks = Self::read(store)?;
        let mut file: DocumentMut =
            marks.document.text.parse().map_err(|error| Diagnostic::new(format!("{error}")))?;
        let tables = file.remove("mark").and_then(|item| item.into_array_of_tables().ok());
        let mut tables: Vec<Table> = tables.into_iter().flatten().collect();
        let changed = decide(&marks);
        for mark in &changed {
            let place = tables.iter().position(|table| {
                let text = |key| table.get(key).and_then(Item::as_str);
                text("student") == Some(&mark.student) && text("test") == mark.test.as_deref()
            });
            match (place, mark.score.is_some() || mark.comment.is_some()) {
                (Some(place), true) => mark.fill(&mut tables[place]),
                (Some(place), false) => drop(tables.remove(place)),
                (None, true) => mark.fill(tables.push_mut(Table::new())),
                (None, false) => {}
            }
        }
        file.insert("mark", ArrayOfTables::from_iter(tables).into());
        store.write_durably(MARKS, &marks.document.saved_as.encode(&file.to_string()))?;
        Ok(changed.len())
    }
}

impl Mark {
    pub fn label(&self) -> String {
        format!("{}: {}", self.student, self.test.as_deref().unwrap_or("comment"))
    }

    fn fill(&self, table: &mut Table) {
        let values: [(&str, Option<toml_edit::Value>); 7] = [
            ("student", Some(self.student.as_str().into())),
            ("test", self.test.as_ref().map(Into::into)),
            ("score", self.score.map(Into::into)),
            ("out_of", self.score.and(self.out_of).map(Into::into)),
            ("comment", self.comment.as_ref().map(Into::into)),
            ("submission", self.submission.map(|hash| hash.to_string().into())),
            ("group", self.group.then_some(true.into())),
        ];
        for (key, value) in values {
            table[key] = value.map_or(Item::None, Item::Value);
        }
    }
}
