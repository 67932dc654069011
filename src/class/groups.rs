//! Students whose work went wrong in the same way, whatever their code looks like.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::hash::Hash;
use crate::result::{Diagnosis, Status, TestResult};
use crate::text::visible;

pub struct Group {
    pub test: usize,
    /// Indexes of students.
    pub members: Vec<usize>,
    /// The result of the first member.
    pub example: TestResult,
}

/// The reason, the gist of the message, the step and what it printed. `None` for a pass or a skip.
pub fn behaviour(test: &TestResult) -> Option<Hash> {
    if matches!(test.status, Status::Pass | Status::Skip) {
        return None;
    }
    let seen = test.evidence.as_ref().map(|evidence| {
        let got = evidence.got.as_ref().map(|got| &got.lines);
        // A marker judges the picture itself, so only equal ones may share a mark.
        let pictures = (test.status == Status::Manual).then_some(&evidence.pictures);
        (&evidence.step, &evidence.typed, got, pictures)
    });
    let Diagnosis { reason, gist, .. } = &test.diagnosis;
    Some(Hash::of(&(test.status, test.score, reason, gist, seen)))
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
        visible(&self.example.diagnosis.headline())
    }
}
