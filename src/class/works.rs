//! What a results folder gives to `similar`, and the page that it keeps for it.

use std::collections::BTreeMap;
use std::path::Path;

use super::lists::{List, ROSTER};
use super::marks::Marks;
use super::publish::{out_of_date, whole_record};
use super::record::{Graded, Record};
use super::store::{RESULTS, SIMILAR, SIMILAR_WORKS, Store, json};
use super::{Class, attempts, groups};
use crate::diagnostic::Diagnostic;
use crate::fault::Problem;
use crate::hash::Hash;
use crate::lms::{Roster, Student};
use crate::result::TestResult;

/// The work of a class that has been graded. Reading it changes nothing in the folder.
pub struct GradedWorks {
    store: Store,
    record: Record,
    marks: Marks,
}

impl GradedWorks {
    /// Whether it is a results folder. A student may hand in a `class.json` too.
    pub fn is_in(folder: &Path) -> bool {
        let store = Store::at(folder);
        store.record_stamp().is_some() && store.path(RESULTS).is_dir()
    }

    /// `None` if it is not a results folder.
    pub fn open(folder: &Path) -> Result<Option<Self>, Problem> {
        if !Self::is_in(folder) {
            return Ok(None);
        }
        let store = Store::at(folder);
        let (mut record, marks) = (whole_record(&store)?, Marks::read(&store)?);
        record.entries.retain(|entry| entry.has_work);
        Ok(Some(Self { store, record, marks }))
    }

    pub fn title(&self) -> &str {
        &self.record.title
    }

    /// Those who handed in work.
    pub fn students(&self) -> Vec<Student> {
        self.record.entries.iter().map(|entry| entry.student.clone()).collect()
    }

    /// The attempt that counts, of the student with this index.
    pub fn graded(&self, student: usize) -> Result<Graded, Diagnostic> {
        let entry = &self.record.entries[student];
        let counted = attempts::counted(entry, &self.store, &self.record.tests, &self.marks);
        counted.ok_or_else(|| out_of_date(&entry.student.id))
    }

    /// The same for all who failed this test in the same way.
    pub fn behaviour(test: &TestResult) -> Option<Hash> {
        Some(Hash::of(&(&test.name, groups::behaviour(test)?)))
    }

    /// `None` in a folder that an earlier release wrote.
    pub fn starter(&self) -> Option<BTreeMap<String, String>> {
        self.store.starter()
    }

    pub fn roster(&self) -> Result<Option<Roster>, Diagnostic> {
        let read = |path| Ok(List::read(ROSTER, path, true, &self.store)?.roster);
        self.record.settings.roster.as_deref().map(read).transpose()
    }

    /// Has the class page link to it. `works` are the hashes of what was compared, in order.
    pub fn save_similarity_page(&self, page: &str, works: &[Hash]) -> Result<(), Problem> {
        let store = Store::open(&self.store.folder)?;
        store.write(SIMILAR, page.as_bytes())?;
        store.write(SIMILAR_WORKS, &json(&Hash::of(&works)))?;
        Class::open(&store.folder).map(drop)
    }
}
