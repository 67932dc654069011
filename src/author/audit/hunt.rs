//! Plants one fault at a time in the reference, and sees whether any test notices.

use std::collections::HashMap;
use std::sync::Mutex;

use serde::Serialize;

use super::suggest::{Suggester, Suggestion};
use super::{grade, solutions, started, unified_diff};
use crate::engine::{self, Runner};
use crate::fault::Fault;
use crate::parallel;
use crate::python::{Launch, Worker};
use crate::result::Status;
use crate::source::{Reach, Source, mutants};
use crate::spec::Spec;
use crate::submission::Submission;

#[derive(Default, Serialize)]
pub struct Mutants {
    pub made: usize,
    pub caught: usize,
    /// Those that the spec lists, which are not run.
    pub harmless: usize,
    pub survivors: Vec<Survivor>,
    #[serde(skip)]
    idle_reasons: Vec<String>,
}

#[derive(Clone, Serialize)]
pub struct Survivor {
    pub file: String,
    pub line: usize,
    pub function: Option<String>,
    pub before: String,
    pub after: String,
    pub diff: String,
    pub suggestion: Option<Suggestion>,
    /// Set if it did not pass but broke the grader, so that a student with this fault gets no score.
    pub error: Option<String>,
}

pub struct Hunt<'a> {
    pub spec: &'a Spec,
    pub reference: &'a Submission,
    pub launch: &'a Launch,
    /// The tests to try, quickest first.
    pub judges: Vec<usize>,
}

enum Fate {
    CaughtBy(Option<usize>),
    BrokeTheGrader(String),
    Survived,
}

impl Mutants {
    pub(super) fn notes(&self) -> Vec<String> {
        let idle = self
            .idle_reasons
            .iter()
            .map(|reason| format!("A `[[harmless]]` matches no mutant: “{reason}”"));
        let none = (self.made == 0)
            .then(|| "No mutants were made: the reference has no Python to change.".into());
        idle.chain(none).collect()
    }
}

impl Hunt<'_> {
    pub fn run(&self, jobs: usize, progress: impl Fn(usize) + Sync) -> Result<Mutants, Fault> {
        let mut all = self.planted();
        let made = all.len();
        let covers = |entry: &crate::spec::Harmless, mutant: &Survivor| {
            entry.covers(mutant.function.as_deref(), &mutant.before, &mutant.after)
        };
        let entries = self.spec.harmless.iter().filter(|entry| entry.rewrite.is_none());
        let idle =
            entries.clone().filter(|entry| !all.iter().any(|(mutant, _)| covers(entry, mutant)));
        let idle_reasons = idle.map(|entry| entry.reason.clone()).collect();
        all.retain(|(mutant, _)| !entries.clone().any(|entry| covers(entry, mutant)));
        // The test that caught a function's last mutant is the likeliest to catch its next.
        let catchers: Mutex<HashMap<&Option<String>, usize>> = Mutex::default();
        let suggester = Suggester::new(self.spec, self.reference, &self.judges);
        let survivors = parallel::map(all.len(), jobs, |lane: &mut Option<Worker>, index| {
            let (mutant, text) = &all[index];
            let (program, worker) =
                (self.reference.with_file(&mutant.file, text.clone()), started(lane, self.launch)?);
            let likeliest =
                catchers.lock().expect("no holder panics").get(&mutant.function).copied();
            let survivor = match self.fate(&program, worker, likeliest)? {
                Fate::CaughtBy(test) => {
                    catchers
                        .lock()
                        .expect("no holder panics")
                        .extend(test.map(|test| (&mutant.function, test)));
                    None
                }
                Fate::BrokeTheGrader(error) => {
                    Some(Survivor { error: Some(error), ..mutant.clone() })
                }
                Fate::Survived => Some(Survivor {
                    suggestion: suggester.suggest(mutant, &program, worker)?,
                    ..mutant.clone()
                }),
            };
            progress(all.len());
            Ok::<_, Fault>(survivor)
        })?;
        let survivors: Vec<Survivor> = survivors.into_iter().flatten().collect();
        Ok(Mutants {
            made,
            caught: all.len() - survivors.len(),
            harmless: made - all.len(),
            survivors,
            idle_reasons,
        })
    }

    /// Each as it would be reported, with the file's new text.
    fn planted(&self) -> Vec<(Survivor, String)> {
        let mut all = Vec::new();
        for (file, text) in solutions(self.spec, self.reference) {
            let source = Source::parse(text);
            for mutant in mutants(&source, Reach::Everything) {
                let ((line, before, after), new) =
                    (mutant.lines(&source.text), mutant.apply(&source.text));
                let report = Survivor {
                    file: file.to_owned(),
                    line,
                    function: source.function_at(line).map(str::to_owned),
                    before: before.trim().to_owned(),
                    after: after.trim().to_owned(),
                    diff: unified_diff(file, &source.text, &new),
                    suggestion: None,
                    error: None,
                };
                all.push((report, new));
            }
        }
        all
    }

    fn fate(
        &self,
        program: &Submission,
        worker: &mut Worker,
        likeliest: Option<usize>,
    ) -> Result<Fate, Fault> {
        let mut runner = Runner::new(self.spec, program, worker);
        let others = self.judges.iter().copied().filter(|test| Some(*test) != likeliest);
        for test in likeliest.into_iter().chain(others) {
            match runner.retrying(|runner| engine::judge_test(runner, &self.spec.tests[test])) {
                Ok(verdict) if verdict.status == Status::Pass => {}
                Ok(_) => return Ok(Fate::CaughtBy(Some(test))),
                // A prerequisite may have been meant to keep this program from that test.
                Err(Fault::Spec(_)) => {
                    drop(runner);
                    let results = grade(self.spec, program, worker)?.tests;
                    let error = results.iter().find(|test| test.status == Status::Error);
                    return Ok(error.map_or(Fate::CaughtBy(None), |test| {
                        Fate::BrokeTheGrader(format!("“{}”: {}", test.name, test.message))
                    }));
                }
                Err(fault) => return Err(fault),
            }
        }
        Ok(Fate::Survived)
    }
}
