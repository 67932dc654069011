//! Ties a mark that was written by hand to the work that was there when it was first seen.
//!
//! `review` puts that into the mark itself. `grade` never writes `marks.toml`, and so keeps it here.

use std::collections::BTreeMap;

use super::marks::{Mark, Marks};
use super::store::{Store, json};
use crate::fault::Problem;
use crate::hash::Hash;

const SEEN: &str = "marks-seen.json";

/// The marks, each with the hash of its work. It must be called before any result is replaced, and
/// the caller holds the lock for that.
pub fn read_marks(store: &Store) -> Result<Marks, Problem> {
    let mut marks = Marks::read(store)?;
    let earlier: BTreeMap<Hash, Hash> = store.read(SEEN).unwrap_or_default();
    let mut seen = BTreeMap::new();
    for mark in marks.all_mut().filter(|mark| mark.submission.is_none()) {
        let key = key(mark);
        mark.submission =
            earlier.get(&key).copied().or_else(|| Some(store.graded(&mark.student)?.submission));
        seen.extend(mark.submission.map(|work| (key, work)));
    }
    if seen != earlier {
        store.write_durably(SEEN, &json(&seen))?;
    }
    Ok(marks)
}

/// A mark that has been edited is a new one.
fn key(mark: &Mark) -> Hash {
    Hash::of(&(&mark.student, &mark.test, mark.score, &mark.comment))
}
