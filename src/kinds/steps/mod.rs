//! Running, judging and recording the steps of a transcript, for the kinds that have one.

mod explore;
mod fill;
mod odds;
mod outcomes;
mod recordable;
mod run;
mod seeded;

use std::sync::OnceLock;

pub use explore::{Exploration, Trial, Tried, caveat};
pub use fill::{Filled, fill_in};
pub use recordable::{can_go_on, objection};
pub use run::StepRunner;

use super::Test;
use crate::fault::Fault;
use crate::language;
use crate::result::{Status, Verdict};
use crate::spec::Random;
use crate::transcript::Transcript;
use crate::worker::{Runner, Sessions};

/// A transcript that a test holds programs to.
///
/// A fork is the greater part of a short test, so in two cases the student's file is loaded afresh
/// into a process that has been used. In both, only a new process may fail anyone.
pub struct Steps {
    pub transcript: Transcript,
    /// Worked out once for a whole class.
    are_self_contained: OnceLock<bool>,
}

impl Steps {
    pub fn new(transcript: Transcript) -> Self {
        Self { transcript, are_self_contained: OnceLock::new() }
    }

    pub fn judge(&self, test: &Test, runner: &mut Runner) -> Result<Verdict, Fault> {
        let steps = &self.transcript.steps;
        if test.random != Random::Seeded {
            // The many runs of a walk share a process.
            let verdict =
                odds::judge(&mut StepRunner::with(test, runner, Sessions::reused(None)), steps)?;
            if verdict.status == Status::Pass {
                return Ok(verdict);
            }
            return odds::judge(&mut StepRunner::new(test, runner), steps);
        }
        if self.may_share(test, runner)
            && let Some(verdict) = self.judge_in_shared_process(test, runner)?
        {
            return Ok(verdict);
        }
        seeded::judge(&mut StepRunner::new(test, runner), steps)
    }

    /// Takes over the process of the last test, and leaves it for the next. `None` if it failed there.
    fn judge_in_shared_process(
        &self,
        test: &Test,
        runner: &mut Runner,
    ) -> Result<Option<Verdict>, Fault> {
        let parked = runner.take_parked(&test.run);
        let is_new = parked.is_none();
        let mut steps = StepRunner::with(test, runner, Sessions::reused(parked));
        let verdict = seeded::judge(&mut steps, &self.transcript.steps)?;
        if verdict.status != Status::Pass {
            return Ok(is_new.then_some(verdict));
        }
        if let Some(session) = steps.sessions.take_idle() {
            runner.park(&test.run, session);
        }
        Ok(Some(verdict))
    }

    /// Whether neither the student's file nor the steps can reach anything outside their own names.
    fn may_share(&self, test: &Test, runner: &mut Runner) -> bool {
        let module = &test.run.module;
        runner.spec.test_count > 1
            && runner.spec.build.is_none()
            && *self.are_self_contained.get_or_init(|| self.leave_no_trace(test))
            && runner.drivers.for_file(module).is_ok_and(|driver| driver.can_reload(module))
    }

    fn leave_no_trace(&self, test: &Test) -> bool {
        let steps = self.transcript.steps.iter().map(|step| step.action.code());
        let Some(mut code) = steps.collect::<Option<Vec<&str>>>() else { return false };
        code.extend(test.run.before.as_deref());
        code.extend(test.run.setup.as_deref());
        language::parse_or_default(&test.run.module, code.join("\n")).is_self_contained()
    }
}
