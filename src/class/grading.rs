//! Grades each student of a download, running only the tests that have no stored result.

use std::collections::{BTreeMap, BTreeSet};

use super::attachments::{self, hash_of};
use super::attempts::{Submitter, restore};
use super::dependencies::Digests;
use super::line::waived;
use super::marks::Marks;
use super::record::{Entry, FORMAT, Graded, ReferenceFailure, TestInfo};
use super::store::Store;
use super::tally::Tally;
use crate::assignment::Assignment;
use crate::diagnostic::Diagnostic;
use crate::engine::{self, Known};
use crate::fault::Fault;
use crate::hash::Hash;
use crate::lms::{Download, doubts_about};
use crate::parallel;
use crate::result::{Report, Status, TestResult};
use crate::sandbox::check_interrupt;
use crate::submission::Submission;
use crate::worker::{Launch, Worker};

pub struct Grading<'a> {
    pub assignment: &'a Assignment,
    pub download: &'a Download,
    /// Those who have work, and their entries in the same order.
    pub submitters: &'a [Submitter],
    pub entries: &'a [Entry],
    pub store: &'a Store,
    pub launch: &'a Launch,
    pub may_run_unconfined: bool,
    pub tests: &'a [TestInfo],
    pub marks: &'a Marks,
    pub digests: Digests<'a>,
}

/// A thread's worker, started when its first test needs it.
type Lane = Option<Result<Worker, Fault>>;

/// What is left to do for one attempt.
pub struct Plan {
    submission: Result<Submission, Diagnostic>,
    /// Why no test is run, and a marker decides instead.
    obstacle: Option<Diagnostic>,
    hash: Hash,
    keys: Vec<Hash>,
    old: Option<Graded>,
    known: Known,
    /// Whether the files are the results folder's copy, since the download lacks them.
    is_restored: bool,
}

/// What is left to do for one student. Their latest attempt comes last.
pub struct Plans {
    attempts: Vec<Plan>,
    /// Whether the result of their latest attempt is stored as such.
    is_in_place: bool,
}

impl Plan {
    fn tally(&self) -> Tally {
        let reused = self.known.results.len();
        Tally { run: self.keys.len() - reused, reused, errors: 0 }
    }

    /// Whether the stored result can stay as it is.
    fn is_done(&self) -> bool {
        self.tally().run == 0 && self.old.as_ref().is_some_and(|old| old.keys == self.keys)
    }
}

impl Plans {
    pub fn tally(&self) -> Tally {
        let mut sum = Tally::default();
        self.attempts.iter().for_each(|plan| sum += plan.tally());
        sum
    }

    pub fn is_done(&self) -> bool {
        self.is_in_place && self.attempts.iter().all(Plan::is_done)
    }
}

/// The spec's tests as a results folder records them.
pub fn describe_tests(assignment: &Assignment, launch: &Launch) -> Result<Vec<TestInfo>, Fault> {
    let grader = (env!("CARGO_PKG_VERSION"), env!("GRADELARK_BUILD"));
    let tools = Hash::of(&(grader, launch.toolchain.identity()?));
    let tests = assignment.tests.iter().zip(assignment.fingerprints());
    Ok(tests
        .map(|(test, fingerprint)| TestInfo {
            name: test.name.clone(),
            points: test.points,
            hidden: test.hidden,
            bonus: test.bonus,
            is_rubric: test.rubric().is_some(),
            items: test.rubric().map(|rubric| rubric.items.clone()).unwrap_or_default(),
            after: test.after.clone(),
            key: Hash::of(&(fingerprint, tools)),
        })
        .collect())
}

impl Grading<'_> {
    /// `students` are indexes in `submitters`. `on_graded` is called after each.
    pub fn run(
        &self,
        students: &[usize],
        jobs: usize,
        on_graded: impl Fn() + Sync,
    ) -> Result<Tally, Fault> {
        let tallies = parallel::map(students.len(), jobs, |lane: &mut Lane, number| {
            self.grade(lane, students[number]).inspect(|_| on_graded())
        })?;
        let mut sum = Tally::default();
        for tally in tallies {
            sum += tally;
        }
        Ok(sum)
    }

    /// An attempt that cannot count is graded once, when it is first seen.
    pub fn plan(&self, index: usize) -> Plans {
        let (submitter, spec) = (&self.submitters[index], &self.assignment.spec);
        let (id, all) = (&submitter.student.id, &self.entries[index].attempts);
        let latest = all.iter().find(|it| it.is_latest).expect("one is the latest").work;
        let others = BTreeSet::from_iter(all.iter().map(|it| it.work).filter(|it| *it != latest));
        let is_in_place = self.store.graded(id).is_some_and(|old| old.submission == latest);
        let plan = |work: Hash| {
            let (old, source) = (self.store.attempt(id, work), submitter.source_of(work));
            let may_count = all.iter().any(|attempt| attempt.work == work && attempt.may_count);
            if !may_count && (old.is_some() || source.is_none()) {
                return None;
            }
            let waived = waived(id, work, self.tests, self.marks);
            let Some((student, attempt)) = source else {
                return Some(self.plan_from_copy(work, old, waived));
            };
            let submission = self.download.read(&self.download.attempts(student)[attempt], spec);
            Some(self.plan_as(work, self.obstacle(&submission), submission, old, waived))
        };
        Plans {
            attempts: others.into_iter().chain([latest]).filter_map(plan).collect(),
            is_in_place,
        }
    }

    fn plan_from_copy(&self, work: Hash, old: Option<Graded>, waived: BTreeSet<usize>) -> Plan {
        let spec = &self.assignment.spec;
        let copy = old.as_ref().and_then(|old| restore(old, self.store, spec));
        let submission = copy.ok_or_else(|| {
            Diagnostic::new(
                "the results folder has no whole copy of it; add its download again, with --add",
            )
        });
        let earlier = old.as_ref().and_then(|old| old.obstacle.clone()).map(Diagnostic::new);
        let is_current = old.as_ref().is_some_and(|old| old.is_by(self.tests));
        // Results that still hold need no files.
        let obstacle =
            earlier.or_else(|| submission.as_ref().err().filter(|_| !is_current).cloned());
        Plan { is_restored: true, ..self.plan_as(work, obstacle, submission, old, waived) }
    }

    fn obstacle(&self, submission: &Result<Submission, Diagnostic>) -> Option<Diagnostic> {
        match submission {
            Ok(work) => self.download.obstacle(work, &self.assignment.spec),
            Err(problem) => Some(problem.clone()),
        }
    }

    fn plan_as(
        &self,
        hash: Hash,
        obstacle: Option<Diagnostic>,
        submission: Result<Submission, Diagnostic>,
        old: Option<Graded>,
        waived: BTreeSet<usize>,
    ) -> Plan {
        let keys: Vec<Hash> = self.tests.iter().map(|test| test.key_for(hash)).collect();
        let current =
            old.as_ref().filter(|old| old.obstacle == obstacle.as_ref().map(Diagnostic::to_string));
        let results = current.map(|old| self.reusable(old, &keys, &waived)).unwrap_or_default();
        Plan {
            submission,
            obstacle,
            hash,
            keys,
            old,
            known: Known { results, waived },
            is_restored: false,
        }
    }

    /// The tests that the reference fails, if it is at hand. Its results are reused as anyone's are.
    pub fn check_reference(&self) -> Result<Vec<ReferenceFailure>, Fault> {
        let Some(reference) = self.assignment.spec.reference_at_hand() else {
            return Ok(Vec::new());
        };
        let (work, old) = (Ok(reference), self.store.reference());
        let plan = self.plan_as(hash_of(&work), self.obstacle(&work), work, old, BTreeSet::new());
        let report = match &plan.old {
            Some(old) if plan.is_done() => old.report.clone(),
            _ => {
                let graded = self.carry_out(plan, "the reference", &mut None)?;
                self.store.save_reference(&graded)?;
                graded.report
            }
        };
        let failed = report.tests.into_iter().filter(|test| test.status == Status::Fail);
        Ok(failed.map(|test| ReferenceFailure { test: test.name, message: test.message }).collect())
    }

    fn grade(&self, lane: &mut Lane, index: usize) -> Result<Tally, Fault> {
        check_interrupt()?;
        let (plans, id) = (self.plan(index), &self.submitters[index].student.id);
        let mut tally = plans.tally();
        if plans.is_done() {
            return Ok(tally);
        }
        let mut earlier = plans.attempts;
        let latest = earlier.pop().expect("the latest attempt may count");
        for plan in earlier.into_iter().filter(|plan| !plan.is_done()) {
            let graded = self.result_of(plan, id, lane)?;
            tally.errors += graded.report.errors();
            // It may have been the latest until now, and would then be put aside as it was.
            match self.store.graded(id).is_some_and(|old| old.submission == graded.submission) {
                true => self.store.save_graded(&graded)?,
                false => self.store.save_earlier(&graded)?,
            }
        }
        // This comes last, since it tells the run that waits for Slurm that the student is done.
        let graded = self.result_of(latest, id, lane)?;
        tally.errors += graded.report.errors();
        self.store.save_graded(&graded)?;
        Ok(tally)
    }

    /// With the student's files.
    fn result_of(&self, mut plan: Plan, student: &str, lane: &mut Lane) -> Result<Graded, Fault> {
        let is_done = plan.is_done();
        match plan.old.take() {
            Some(old) if is_done => return Ok(old),
            // Only the download showed how its files were chosen.
            Some(Graded { files, attachments, doubts, .. }) if plan.is_restored => {
                return Ok(Graded {
                    files,
                    attachments,
                    doubts,
                    ..self.carry_out(plan, student, lane)?
                });
            }
            _ => {}
        }
        let kept = plan.submission.as_ref().map(attachments::keep).unwrap_or_default();
        let (files, mut attachments) = (kept.texts, BTreeMap::new());
        for (path, attachment, contents) in kept.others {
            self.store.save_attachment(attachment.contents, contents)?;
            attachments.insert(path, attachment);
        }
        Ok(Graded { files, attachments, ..self.carry_out(plan, student, lane)? })
    }

    /// The result is without the student's files.
    fn carry_out(&self, plan: Plan, student: &str, lane: &mut Lane) -> Result<Graded, Fault> {
        let Plan { submission, obstacle, hash, keys, known, .. } = plan;
        let report = match (&submission, &obstacle) {
            (Ok(submission), None) => self.run_tests(lane, submission, known)?,
            // Such work goes to a marker, since a zero might be unjust.
            (_, Some(problem)) | (Err(problem), _) => {
                engine::ungraded(self.assignment, Status::Manual, problem)
            }
        };
        let graded = submission.as_ref().ok().filter(|_| obstacle.is_none());
        let main_file = &self.assignment.spec.files[0];
        let lacks =
            graded.filter(|work| work.resolve(main_file).is_none()).map(|_| main_file.clone());
        Ok(Graded {
            format: FORMAT,
            student: student.to_owned(),
            submission: hash,
            keys,
            digests: self.digests_of(&report),
            doubts: graded.map(|work| doubts_about(work, report.has_failed())).unwrap_or_default(),
            obstacle: obstacle.map(|problem| problem.message),
            report,
            lacks,
            files: BTreeMap::new(),
            attachments: BTreeMap::new(),
        })
    }

    fn run_tests(
        &self,
        lane: &mut Lane,
        submission: &Submission,
        known: Known,
    ) -> Result<Report, Fault> {
        let worker = lane.get_or_insert_with(|| Worker::new(self.launch.clone()));
        if let Ok(worker) = worker
            && !self.may_run_unconfined
        {
            worker.demand_confinement()?;
        }
        let worker = worker.as_mut().map_err(|fault| fault.clone());
        engine::grade(self.assignment, submission, worker, &self.assignment.all_tests(), known)
    }

    fn digests_of(&self, report: &Report) -> Vec<Option<Hash>> {
        report.tests.iter().map(|test| self.digests.of(&test.diagnosis.dependencies)).collect()
    }

    /// The old results that still hold, by the index that each test has now. A fault is never reused.
    fn reusable(
        &self,
        old: &Graded,
        keys: &[Hash],
        waived: &BTreeSet<usize>,
    ) -> BTreeMap<usize, TestResult> {
        let mut known: BTreeMap<usize, TestResult> = BTreeMap::new();
        for (index, (key, test)) in keys.iter().zip(&self.assignment.tests).enumerate() {
            let Some(place) = old.keys.iter().position(|old| old == key) else { continue };
            if let (Some(result), Some(&digest)) =
                (old.report.tests.get(place), old.digests.get(place))
                && result.status != Status::Error
                && digest.is_some()
                && digest == self.digests.of(&result.diagnosis.dependencies)
                && test.after.iter().all(|earlier| known.contains_key(earlier))
                && (result.status == Status::Skip)
                    == test.after.iter().any(|earlier| {
                        known[earlier].status.holds_up_others() && !waived.contains(earlier)
                    })
            {
                known.insert(index, result.clone());
            }
        }
        known
    }
}
