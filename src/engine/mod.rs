//! The loop that grades one submission.

mod attempt;
mod build;
mod checker;
mod dialogue;
mod dice;
mod doctests;
pub mod drawing;
pub mod explain;
pub mod explore;
mod load;
pub mod odds;
mod rules;
mod runaway;
mod runner;
mod sharing;
pub mod steps;

pub use attempt::Attempt;
pub use dice::Dice;
pub use runner::Runner;

use std::collections::BTreeMap;

use crate::fault::Fault;
use crate::python::Worker;
use crate::result::{Evidence, Isolation, Randomness, Report, Status, TestResult, rounded};
use crate::spec::{Kind, Random, Spec, Test};
use crate::submission::Submission;

/// What became of a test that was run to its end. A `Fault` is not one of these.
#[derive(Clone, Debug)]
pub struct Verdict {
    pub status: Status,
    /// The share of the test's points, from 0 to 1.
    pub credit: f64,
    pub message: String,
    pub evidence: Option<Evidence>,
    pub notes: Vec<String>,
    pub randomness: Option<Randomness>,
}

impl Verdict {
    fn new(status: Status, message: impl Into<String>) -> Self {
        let credit = if status == Status::Pass { 1.0 } else { 0.0 };
        Self {
            status,
            credit,
            message: message.into(),
            evidence: None,
            notes: Vec::new(),
            randomness: None,
        }
    }

    fn pass() -> Self {
        Self::new(Status::Pass, "")
    }

    fn fail(message: impl Into<String>, evidence: Evidence) -> Self {
        Self { evidence: Some(evidence), ..Self::new(Status::Fail, message) }
    }
}

/// Grades the tests with the indexes `chosen`. A prerequisite is run too, and shown if it failed.
/// `known` holds, by index, the results that need no run.
/// The only error is `Fault::Interrupted`: any other fault is part of the report.
pub fn grade(
    spec: &Spec,
    submission: &Submission,
    worker: Result<&mut Worker, Fault>,
    chosen: &[usize],
    mut known: BTreeMap<usize, TestResult>,
) -> Result<Report, Fault> {
    let mut needed = vec![false; spec.tests.len()];
    for (index, test) in spec.tests.iter().enumerate().rev() {
        needed[index] |= chosen.contains(&index);
        for &earlier in &test.after {
            needed[earlier] |= needed[index];
        }
    }
    let mut runner = worker.map(|worker| Runner::new(spec, submission, worker));
    let mut results: Vec<Option<TestResult>> = Vec::new();
    for (test, is_needed) in spec.tests.iter().zip(needed) {
        let prerequisites: Vec<&TestResult> =
            test.after.iter().filter_map(|&earlier| results[earlier].as_ref()).collect();
        let result = match known.remove(&results.len()) {
            None if is_needed => Some(grade_test(&mut runner, test, &prerequisites)?),
            known => known,
        };
        results.push(result);
    }
    let shown = results.into_iter().enumerate().filter_map(|(index, result)| {
        result.filter(|result| chosen.contains(&index) || result.status.is_setback())
    });
    let mut report = Report::new(&spec.title, shown.collect());
    report.withheld = spec.withheld;
    report.notes.clone_from(&submission.notes);
    if let Ok(mut runner) = runner {
        // Every verdict is in, and the next submission will notice a server that has failed.
        let _ = runner.sharing.end();
        report.isolation = runner.worker.protections().isolation();
        report.python = Some(runner.worker.launch().interpreter.version.clone());
        report.notes.extend(explain::shadowing_notes(&runner));
        report.notes.extend(runner.notes);
        if report.isolation != Isolation::Full {
            let note = "The code was not fully confined on this machine. `gradelark doctor` says what is missing.";
            report.notes.push(note.into());
        }
    }
    Ok(report)
}

fn grade_test(
    runner: &mut Result<Runner, Fault>,
    test: &Test,
    prerequisites: &[&TestResult],
) -> Result<TestResult, Fault> {
    let having = |statuses: &[Status]| {
        prerequisites.iter().find(|earlier| statuses.contains(&earlier.status))
    };
    let verdict = if let Some(failed) = having(&[Status::Fail, Status::Skip]) {
        Ok(Verdict::new(Status::Skip, format!("This test runs once “{}” passes.", failed.name)))
    } else if let Some(broken) = having(&[Status::Error]) {
        Err(Fault::Spec(format!("its prerequisite “{}” could not be graded", broken.name)))
    } else if let Kind::Manual(rubric) = &test.kind {
        Ok(Verdict::new(Status::Manual, rubric))
    } else {
        runner
            .as_mut()
            .map_err(|fault| fault.clone())
            .and_then(|runner| runner.retrying(|runner| judge_test(runner, test)))
    };
    match verdict {
        Err(Fault::Interrupted) => Err(Fault::Interrupted),
        Err(why @ Fault::NeedsPython) => {
            Ok(test_result(test, Ok(Verdict::new(Status::Manual, why.to_string()))))
        }
        verdict => Ok(test_result(test, verdict)),
    }
}

/// The report on work that cannot be read, in which each automatic test has `status`.
pub fn ungraded(spec: &Spec, status: Status, problem: &str) -> Report {
    let verdict = |test: &Test| match &test.kind {
        Kind::Manual(rubric) => Verdict::new(Status::Manual, rubric),
        _ => Verdict::new(status, format!("The work was not graded: {problem}.")),
    };
    let results = spec.tests.iter().map(|test| test_result(test, Ok(verdict(test))));
    Report::new(&spec.title, results.map(|result| TestResult { hint: None, ..result }).collect())
}

/// The one place where a score is made, and a fault gets none.
pub fn test_result(test: &Test, verdict: Result<Verdict, Fault>) -> TestResult {
    let (score, verdict) = match verdict {
        Ok(verdict) => (Some(rounded(verdict.credit * test.points)), verdict),
        Err(fault) => (
            None,
            Verdict::new(Status::Error, format!("The grader failed, not your code: {fault}")),
        ),
    };
    let has_compiled = verdict.evidence.as_ref().is_none_or(|evidence| evidence.compiler.is_none());
    TestResult {
        name: test.name.clone(),
        status: verdict.status,
        score,
        points: test.points,
        bonus: test.bonus,
        hidden: test.hidden,
        tags: test.tags.clone(),
        message: verdict.message,
        hint: test.hint.clone().filter(|_| verdict.status == Status::Fail && has_compiled),
        notes: verdict.notes,
        evidence: verdict.evidence,
        randomness: verdict.randomness,
        repeat: None,
    }
}

pub fn judge_test(runner: &mut Runner, test: &Test) -> Result<Verdict, Fault> {
    if matches!(test.kind, Kind::Rules(_) | Kind::Doctests(_) | Kind::Drawing(_)) {
        runner.need_python()?;
    }
    if !matches!(test.kind, Kind::Rules(_) | Kind::Manual(_))
        && let Some(failure) = build::failure(runner)?
    {
        return Ok(failure);
    }
    let verdict = sharing::judge(runner, test)?.map_or_else(|| judge_alone(runner, test), Ok)?;
    if verdict.status == Status::Fail {
        runner.worker.check_room(&test.run.limits)?;
        runner.worker.canary()?;
    }
    Ok(verdict)
}

fn judge_alone(runner: &mut Runner, test: &Test) -> Result<Verdict, Fault> {
    match &test.kind {
        Kind::Transcript { .. } | Kind::Generate { .. } => match test.random {
            Random::Seeded => steps::judge(runner, test, test.steps()),
            Random::Odds | Random::Any => odds::judge(runner, test, test.steps()),
        },
        Kind::Checker(function) => checker::judge(runner, test, function.get_ref()),
        Kind::Doctests(settings) => doctests::judge(runner, test, settings),
        Kind::Drawing(drawing) => drawing::judge(runner, test, drawing),
        Kind::Rules(rules) => rules::judge(runner, test, rules),
        Kind::Manual(rubric) => Ok(Verdict::new(Status::Manual, rubric)),
    }
}
