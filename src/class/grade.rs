//! Grades each student of a download, running only the tests that have no stored result.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::AddAssign;

use serde::Serialize;

use super::Problem;
use super::store::{FORMAT, Graded, Store, TestInfo};
use crate::diagnostic::Diagnostic;
use crate::fault::Fault;
use crate::hash::Hash;
use crate::lms::Download;
use crate::python::{Launch, Worker};
use crate::result::{Report, Status, TestResult};
use crate::sandbox::check_interrupt;
use crate::spec::{Kind, Spec};
use crate::submission::Submission;
use crate::text::count;
use crate::{engine, parallel};

/// How much of a submission is kept for the marker to read.
const MAX_SHOWN_BYTES: usize = 2 << 20;

pub struct Grading<'a> {
    pub spec: &'a Spec,
    pub download: &'a Download,
    pub store: &'a Store,
    pub launch: Launch,
    pub may_run_unconfined: bool,
    pub tests: &'a [TestInfo],
}

/// Counts of tests.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Tally {
    pub run: usize,
    pub reused: usize,
    pub errors: usize,
}

/// A thread's worker, started when its first test needs it.
type Lane = Option<Result<Worker, Fault>>;

/// What is left to do for one student.
pub(super) struct Plan {
    submission: Result<Submission, Diagnostic>,
    hash: Hash,
    keys: Vec<Hash>,
    old: Option<Graded>,
    known: BTreeMap<usize, TestResult>,
}

impl Plan {
    pub fn tally(&self) -> Tally {
        Tally { run: self.keys.len() - self.known.len(), reused: self.known.len(), errors: 0 }
    }

    pub fn is_done(&self) -> bool {
        self.tally().run == 0 && self.old.as_ref().is_some_and(|old| old.keys == self.keys)
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.run += other.run;
        self.reused += other.reused;
        self.errors += other.errors;
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Ran {}, and reused {}.", count(self.run, "test"), self.reused)
    }
}

impl TestInfo {
    pub fn key_for(&self, submission: Hash) -> Hash {
        self.key.with(submission)
    }

    pub fn all_of(spec: &Spec, launch: &Launch) -> Vec<Self> {
        let grader = (env!("CARGO_PKG_VERSION"), env!("GRADELARK_BUILD"));
        let tools = Hash::of(&(grader, launch.interpreter.identity(), launch.tools.identity()));
        let info = |(test, fingerprint): (&crate::spec::Test, Hash)| Self {
            name: test.name.clone(),
            points: test.points,
            hidden: test.hidden,
            bonus: test.bonus,
            is_rubric: matches!(test.kind, Kind::Manual(_)),
            key: Hash::of(&(fingerprint, tools)),
        };
        spec.tests.iter().zip(spec.fingerprints()).map(info).collect()
    }
}

impl Grading<'_> {
    /// `students` are indexes in the download. `advance` is called after each.
    pub fn run(
        &self,
        students: &[usize],
        jobs: usize,
        advance: impl Fn() + Sync,
    ) -> Result<Tally, Problem> {
        let tallies = parallel::map(students.len(), jobs, |lane: &mut Lane, number| {
            self.grade(lane, students[number]).inspect(|_| advance())
        })?;
        let mut sum = Tally::default();
        tallies.into_iter().for_each(|tally| sum += tally);
        Ok(sum)
    }

    pub(super) fn plan(&self, index: usize) -> Plan {
        let submission = self.download.submission(index, self.spec);
        let hash = match &submission {
            Ok(submission) => submission.hash(),
            Err(problem) => Hash::of(&problem.message),
        };
        let keys: Vec<Hash> = self.tests.iter().map(|test| test.key_for(hash)).collect();
        let old = self.store.graded(&self.download.students[index].id);
        let known = old.as_ref().map(|old| reusable(old, &keys)).unwrap_or_default();
        Plan { submission, hash, keys, old, known }
    }

    fn grade(&self, lane: &mut Lane, index: usize) -> Result<Tally, Problem> {
        check_interrupt()?;
        let plan = self.plan(index);
        let mut tally = plan.tally();
        if plan.is_done() {
            return Ok(tally);
        }
        let Plan { submission, hash, keys, old, known } = plan;
        let mut report = match &submission {
            Ok(submission) => self.run_tests(lane, submission, known)?,
            // A zero might be unjust.
            Err(problem) => engine::ungraded(self.spec, Status::Manual, &problem.message),
        };
        // The runs that left these notes were not repeated.
        for note in old.into_iter().filter(|_| tally.reused > 0).flat_map(|old| old.report.notes) {
            if !report.notes.contains(&note) {
                report.notes.push(note);
            }
        }
        tally.errors = report.tests.iter().filter(|test| test.status == Status::Error).count();
        self.store.save_graded(&Graded {
            format: FORMAT,
            student: self.download.students[index].id.clone(),
            submission: hash,
            keys,
            report,
            lacks: Some(self.spec.files[0].clone()).filter(|first| {
                submission.as_ref().is_ok_and(|work| work.resolve(first).is_none())
            }),
            files: submission.as_ref().map(readable_files).unwrap_or_default(),
        })?;
        Ok(tally)
    }

    fn run_tests(
        &self,
        lane: &mut Lane,
        submission: &Submission,
        known: BTreeMap<usize, TestResult>,
    ) -> Result<Report, Fault> {
        let worker = lane.get_or_insert_with(|| Worker::new(self.launch.clone()));
        if let Ok(worker) = worker
            && worker.protections().is_unconfined()
            && !self.may_run_unconfined
        {
            return Err(Fault::Setup(format!(
                "this machine cannot confine student code. {} To grade all the same, add --allow-unconfined.",
                worker.protections().gaps().join(" ")
            )));
        }
        let all: Vec<usize> = (0..self.tests.len()).collect();
        let worker = worker.as_mut().map_err(|fault| fault.clone());
        engine::grade(self.spec, submission, worker, &all, known)
    }
}

/// By the index that each test has now. A fault is never reused.
fn reusable(old: &Graded, keys: &[Hash]) -> BTreeMap<usize, TestResult> {
    let find = |(index, key): (usize, &Hash)| {
        let test = old.report.tests.get(old.keys.iter().position(|old| old == key)?)?;
        (test.status != Status::Error).then(|| (index, test.clone()))
    };
    keys.iter().enumerate().filter_map(find).collect()
}

fn readable_files(submission: &Submission) -> BTreeMap<String, Option<String>> {
    let mut paths: Vec<&str> = submission.own_files().collect();
    paths.sort_by_key(|path| submission.files[*path].len());
    let mut total = 0;
    let read = |path: &str| {
        total += submission.files[path].len();
        let text = (total <= MAX_SHOWN_BYTES).then(|| submission.source(path)).flatten();
        (path.to_owned(), text.filter(|text| !text.contains('\0')))
    };
    paths.into_iter().map(read).collect()
}
