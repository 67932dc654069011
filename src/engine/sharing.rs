//! Saves a fork, the greater part of a short test, where no test could tell.
//!
//! If neither the student's file nor the steps can reach anything outside their own names, the file
//! is loaded afresh into the process of the last test. Only a fresh process may fail anyone.

use super::{Runner, Verdict, steps};
use crate::fault::Fault;
use crate::python::Session;
use crate::result::Status;
use crate::source::{STATELESS_MODULES, Source, is_self_contained};
use crate::spec::{Random, RunSettings, Test};
use crate::transcript::Action;

#[derive(Default)]
pub struct Sharing {
    /// The last file that was examined, and whether it is self-contained.
    examined: Option<(String, bool)>,
    kept: Option<(RunSettings, Session)>,
}

impl Sharing {
    pub fn end(&mut self) -> Result<(), Fault> {
        self.kept.take().map_or(Ok(()), |(_, mut session)| session.close())
    }
}

/// `None` for a test that needs a process of its own.
pub fn judge(runner: &mut Runner, test: &Test) -> Result<Option<Verdict>, Fault> {
    let may_share = may_share(runner, test);
    let kept =
        runner.sharing.kept.take_if(|(settings, _)| may_share && settings.loads_like(&test.run));
    runner.sharing.end()?;
    if !may_share {
        return Ok(None);
    }
    let is_fresh = kept.is_none();
    let (verdict, session) = runner.reusing_processes(kept.map(|kept| kept.1), |runner| {
        steps::judge(runner, test, test.steps())
    });
    let verdict = verdict?;
    let has_passed = verdict.status == Status::Pass;
    runner.sharing.kept = session.filter(|_| has_passed).map(|session| (test.run.clone(), session));
    Ok((has_passed || is_fresh).then_some(verdict))
}

fn may_share(runner: &mut Runner, test: &Test) -> bool {
    let (spec, submission) = (runner.spec, runner.submission);
    if !runner.worker.launch().forks
        || spec.tests.len() == 1
        || spec.build.is_some()
        || !has_contained_steps(test)
    {
        return false;
    }
    let module = &test.run.module;
    let examined =
        runner.sharing.examined.take().filter(|examined| examined.0 == *module).unwrap_or_else(
            || {
                let shadows = |path: &String| {
                    STATELESS_MODULES.iter().any(|name| path.split(['.', '/']).next() == Some(name))
                };
                let source = submission.resolve(module).and_then(|file| submission.source(file));
                let is_contained =
                    source.is_some_and(|text| is_self_contained(&Source::parse(text)));
                (module.clone(), is_contained && !submission.files.keys().any(shadows))
            },
        );
    runner.sharing.examined.insert(examined).1
}

fn has_contained_steps(test: &Test) -> bool {
    *test.has_contained_steps.get_or_init(|| {
        let steps = test.steps().iter().map(|step| match &step.action {
            Action::Code(code) => Some(code.as_str()),
            Action::Command { .. } => None,
        });
        let code = steps
            .chain(test.run.before.iter().chain(&test.run.setup).map(|code| Some(code.as_str())));
        let code: Option<Vec<&str>> = code.collect();
        let is_plain = !test.steps().is_empty() && test.random == Random::Seeded;
        is_plain && code.is_some_and(|code| is_self_contained(&Source::parse(code.join("\n"))))
    })
}
