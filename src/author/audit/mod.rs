//! Measures a spec before students meet it: which wrong programs pass, and which right ones fail.

mod hunt;
mod suggest;

use std::time::{Duration, Instant};

use serde::Serialize;

use crate::engine::{self, Runner};
use crate::fault::Fault;
use crate::parallel;
use crate::python::{Launch, Worker};
use crate::result::{Report, Status, TestResult};
use crate::source::{self, Source};
use crate::spec::{Kind, Rewrite, Spec, Test};
use crate::submission::Submission;
pub use hunt::{Mutants, Survivor};

/// The tag of tests that are about the source's looks, and not about what it does.
const STYLE: &str = "style";

#[derive(Default, Serialize)]
pub struct Audit {
    pub format: u32,
    /// The tests that the reference does not pass. If there are any, nothing else was tried.
    pub reference: Vec<TestResult>,
    pub idlers: Vec<Idler>,
    pub rewrites: Vec<Rewritten>,
    pub mutants: Mutants,
    pub notes: Vec<String>,
}

/// A program that does no work.
#[derive(Serialize)]
pub struct Idler {
    pub program: &'static str,
    /// The tests in which it earns points, or breaks the grader.
    pub earns: Vec<TestResult>,
}

#[derive(Serialize)]
pub struct Rewritten {
    pub rewrite: Rewrite,
    pub diff: String,
    pub fails: Vec<TestResult>,
}

impl Audit {
    pub fn problems(&self) -> usize {
        self.reference.len()
            + self.idlers.iter().filter(|idler| !idler.earns.is_empty()).count()
            + self.rewrites.iter().filter(|rewritten| !rewritten.fails.is_empty()).count()
            + self.mutants.survivors.len()
    }
}

/// `progress` is told how many programs there are to try, each time that one is done.
pub fn audit(
    mut spec: Spec,
    reference: &Submission,
    launch: &Launch,
    jobs: usize,
    progress: impl Fn(usize) + Sync,
) -> Result<Audit, Fault> {
    let mut audit = Audit { format: crate::result::FORMAT, ..Audit::default() };
    let mut worker = Worker::new(launch.clone())?;
    worker.canary()?;
    let (baseline, times): (Vec<TestResult>, Vec<Duration>) =
        timed(&spec, reference, &mut worker)?.into_iter().unzip();
    audit.reference = baseline.iter().filter(|test| test.status.is_setback()).cloned().collect();
    if !audit.reference.is_empty() {
        return Ok(audit);
    }
    for (program, idler) in idlers(&spec, reference).map_err(Fault::Spec)? {
        let mut earns = grade(&spec, &idler, &mut worker)?.tests;
        earns.retain(|test| test.score != Some(0.0) && !test.tags.iter().any(|tag| tag == STYLE));
        audit.idlers.push(Idler { program, earns });
    }
    drop(worker);
    // A rewrite may make a line longer, and that says nothing about the spec.
    for test in &mut spec.tests {
        if let Kind::Rules(rules) = &mut test.kind {
            rules
                .iter_mut()
                .for_each(|rule| (rule.max_line_length, rule.comments) = (None, Vec::new()));
        }
    }
    audit.rewrites = rewrites(&spec, reference, &baseline, launch, jobs)?;
    // A mutant may loop for ever, and need not be given the whole limit to show that.
    for (test, time) in spec.tests.iter_mut().zip(&times) {
        test.run.limits.time = test.run.limits.time.min(*time * 5 + Duration::from_millis(250));
    }
    let mut judges: Vec<usize> = (0..spec.tests.len())
        .filter(|&index| {
            baseline[index].status == Status::Pass && judges_behaviour(&spec.tests[index])
        })
        .collect();
    judges.sort_by_key(|&index| times[index]);
    audit.mutants = hunt::Hunt { spec: &spec, reference, launch, judges }.run(jobs, progress)?;
    audit.notes = audit.mutants.notes();
    Ok(audit)
}

/// The reference's own doctests would notice a mutant, but a student's need not.
fn judges_behaviour(test: &Test) -> bool {
    !matches!(test.kind, Kind::Doctests(_)) && !test.tags.iter().any(|tag| tag == STYLE)
}

fn timed(
    spec: &Spec,
    reference: &Submission,
    worker: &mut Worker,
) -> Result<Vec<(TestResult, Duration)>, Fault> {
    let mut runner = Runner::new(spec, reference, worker);
    let run = |test: &Test| {
        let started = Instant::now();
        match runner.retrying(|runner| engine::judge_test(runner, test)) {
            Err(fault @ (Fault::Interrupted | Fault::Setup(_))) => Err(fault),
            verdict => Ok((engine::test_result(test, verdict), started.elapsed())),
        }
    };
    spec.tests.iter().map(run).collect()
}

fn grade(spec: &Spec, program: &Submission, worker: &mut Worker) -> Result<Report, Fault> {
    let all: Vec<usize> = (0..spec.tests.len()).collect();
    engine::grade(spec, program, Ok(worker), &all, Default::default())
}

/// The reference's Python files that a student would write, as opposed to copies of provided ones.
fn solutions<'a>(spec: &Spec, reference: &'a Submission) -> Vec<(&'a str, String)> {
    let is_written = |path: &str| spec.provided.get(path) != reference.files.get(path);
    reference.own_sources().filter(|(path, _)| is_written(path)).collect()
}

fn idlers(spec: &Spec, reference: &Submission) -> Result<Vec<(&'static str, Submission)>, String> {
    let starter = Some(spec.starter()?).filter(|files| !files.is_empty());
    let empty =
        reference.own_files().filter(|path| spec.provided.get(*path) != reference.files.get(*path));
    let empty = Submission::of(empty.map(|path| (path.to_owned(), Vec::new())).collect(), spec);
    let hollow =
        solutions(spec, reference).into_iter().fold(empty.clone(), |program, (path, text)| {
            program.with_file(path, source::starter(&Source::parse(text)))
        });
    let mut idlers =
        Vec::from_iter(starter.map(|files| ("the starter", Submission::of(files, spec))));
    idlers.extend([
        ("a program of empty files", empty),
        ("a program whose functions do nothing", hollow),
    ]);
    Ok(idlers)
}

fn rewrites(
    spec: &Spec,
    reference: &Submission,
    baseline: &[TestResult],
    launch: &Launch,
    jobs: usize,
) -> Result<Vec<Rewritten>, Fault> {
    let solutions = solutions(spec, reference);
    let modules: Vec<String> = reference
        .files
        .keys()
        .filter_map(|path| Some(path.strip_suffix(".py")?.to_owned()))
        .collect();
    let rewritten = |rewrite: Rewrite| {
        let (mut program, mut diff) = (reference.clone(), String::new());
        for (path, old) in &solutions {
            let module = path.trim_end_matches(".py");
            let is_imported = solutions
                .iter()
                .any(|other| other.0 != *path && crate::text::mentions(&other.1, module));
            let new = source::rewrite(&Source::parse(old.clone()), rewrite, &modules);
            if let Some(new) = new.filter(|_| !(is_imported && rewrite == Rewrite::NoMainGuard)) {
                diff += &unified_diff(path, old, &new);
                program = program.with_file(path, new);
            }
        }
        let is_accepted = spec.harmless.iter().any(|entry| entry.rewrite == Some(rewrite));
        (!diff.is_empty() && !is_accepted).then_some((rewrite, program, diff))
    };
    let programs: Vec<_> = Rewrite::ALL.into_iter().filter_map(rewritten).collect();
    parallel::map(programs.len(), jobs, |lane: &mut Option<Worker>, index| {
        let (rewrite, program, diff) = &programs[index];
        let results = grade(spec, program, started(lane, launch)?)?.tests.into_iter();
        let fails = results.zip(baseline).zip(&spec.tests).filter(|((new, old), test)| {
            new.status != old.status
                && new.status != Status::Skip
                && !matches!(test.kind, Kind::Doctests(_))
        });
        Ok(Rewritten {
            rewrite: *rewrite,
            diff: diff.clone(),
            fails: fails.map(|((new, _), _)| new).collect(),
        })
    })
}

fn started<'w>(lane: &'w mut Option<Worker>, launch: &Launch) -> Result<&'w mut Worker, Fault> {
    let worker = lane.take().map_or_else(|| Worker::new(launch.clone()), Ok)?;
    Ok(lane.insert(worker))
}

fn unified_diff(path: &str, old: &str, new: &str) -> String {
    let diff = similar::TextDiff::from_lines(old, new);
    diff.unified_diff().context_radius(1).missing_newline_hint(false).header(path, path).to_string()
}
