//! Students whose work went wrong in the same way, whatever their code looks like.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::hash::Hash;
use crate::result::{Status, TestResult};
use crate::text::visible;

pub struct Group {
    pub test: usize,
    /// Indexes of students.
    pub members: Vec<usize>,
    /// The result of the first member.
    pub example: TestResult,
}

/// The step, what it printed and the verdict's words. `None` for a pass or a skip.
pub fn behaviour(test: &TestResult) -> Option<Hash> {
    let seen = test.evidence.as_ref().map(|evidence| {
        let got = evidence.got.as_ref().map(|got| &got.lines);
        // A marker judges the picture itself, so only equal ones may share a mark.
        let pictures = (test.status == Status::Manual).then_some(&evidence.pictures);
        (&evidence.step, &evidence.typed, got, pictures)
    });
    (!matches!(test.status, Status::Pass | Status::Skip))
        .then(|| Hash::of(&(test.status, test.score, without_places(&test.message), seen)))
}

/// Leaves out "line 12 of lab.py", which differs between programs that do the same.
fn without_places(message: &str) -> String {
    let mut kept = String::new();
    let mut rest = message;
    while let Some(start) = rest.find("ine ") {
        let after = rest[start + 4..].trim_start_matches(|c: char| c.is_ascii_digit());
        let is_place = after.len() < rest.len() - start - 4 && after.starts_with(" of ");
        let (before, aside) = (&rest[..start], after.find(')').filter(|_| is_place));
        (kept, rest) = match before.strip_suffix(" (l").zip(aside) {
            Some((before, end)) => (kept + before, &after[end + 1..]),
            None if is_place => (kept + before + "ine …", after),
            None => (kept + before + "ine ", &rest[start + 4..]),
        };
    }
    kept + rest
}

/// The groups in the order of the tests, and within a test the largest first. `students` gives each
/// student's [`behaviour`] in each test. `result` is asked for each example, by student and test.
pub fn find<E>(
    students: impl Iterator<Item = Vec<Option<Hash>>>,
    result: impl Fn(usize, usize) -> Result<TestResult, E>,
) -> Result<Vec<Group>, E> {
    let mut members: BTreeMap<(usize, Hash), Vec<usize>> = BTreeMap::new();
    for (student, behaviours) in students.enumerate() {
        for (test, behaviour) in behaviours.into_iter().enumerate() {
            if let Some(behaviour) = behaviour {
                members.entry((test, behaviour)).or_default().push(student);
            }
        }
    }
    let mut groups: Vec<_> = members.into_iter().map(|((test, _), all)| (test, all)).collect();
    groups.sort_by_key(|(test, members)| (*test, Reverse(members.len()), members[0]));
    let with_example = |(test, members): (usize, Vec<usize>)| {
        Ok(Group { test, example: result(members[0], test)?, members })
    };
    groups.into_iter().map(with_example).collect()
}

impl Group {
    pub fn headline(&self) -> String {
        let first_line = self.example.message.lines().next().unwrap_or_default();
        visible(&without_places(first_line).replace('`', ""))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_places_in_the_source_are_left_out() {
        assert_eq!(
            without_places("`f()` raised X (line 12 of a.py). Mend it."),
            "`f()` raised X. Mend it."
        );
        assert_eq!(without_places("Line 3 of a.py has `while`."), "Line … of a.py has `while`.");
        assert_eq!(
            without_places("printed 'line 4' (fine of you)"),
            "printed 'line 4' (fine of you)"
        );
    }
}
