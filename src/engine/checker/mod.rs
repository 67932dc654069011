//! Judges a `checker` test: the instructor's function runs in the host, and asks for what it needs.

mod desk;
mod protocol;
mod view;

use serde_json::json;

use super::attempt::Attempt;
use super::explore::{Exploration, Trial, caveat};
use super::{Dice, Runner, Verdict};
use crate::fault::Fault;
use crate::observation::Draws;
use crate::python::Checks;
use crate::result::Status;
use crate::spec::{Random, Test};
use desk::Desk;
use protocol::Call;

pub fn judge(runner: &mut Runner, test: &Test, function: &str) -> Result<Verdict, Fault> {
    let mut checker = Checker { runner, test, function, last: Verdict::pass() };
    if test.random == Random::Seeded {
        return Ok(checker.once(&Dice::unwatched(&test.run))?.0);
    }
    let mut exploration = Exploration::new(test, None, 1);
    if let Some(verdict) = exploration.walk(&mut checker)? {
        return Ok(verdict);
    }
    for dice in exploration.samples().filter(|_| exploration.needs_samples()) {
        if let Err(verdict) = checker.run(&dice)? {
            return Ok(verdict);
        }
    }
    let summary = exploration.summary();
    Ok(Verdict { message: caveat(test, &summary), randomness: Some(summary), ..checker.last })
}

struct Checker<'s, 'a> {
    runner: &'s mut Runner<'a>,
    test: &'s Test,
    function: &'s str,
    last: Verdict,
}

impl Trial for Checker<'_, '_> {
    type Run = ();
    type Failure = Verdict;

    fn run(&mut self, dice: &Dice) -> Result<Result<((), Draws), Verdict>, Fault> {
        let (mut verdict, draws) = self.once(dice)?;
        if verdict.status == Status::Pass {
            self.last = verdict;
            return Ok(Ok(((), draws)));
        }
        verdict.evidence.iter_mut().for_each(|evidence| evidence.draws.clone_from(&draws.told));
        Ok(Err(verdict))
    }
}

impl Checker<'_, '_> {
    fn once(&mut self, dice: &Dice) -> Result<(Verdict, Draws), Fault> {
        let test = self.test;
        let mut host = self.runner.worker.take_host()?;
        let checks = Checks::from(&self.runner.spec.checks);
        let job = json!({ "checker": self.function, "checks": checks, "seed": test.run.seed.unwrap_or_default() });
        host.begin(&job, test.budget.checker_time)?;
        let mut desk = Desk::new(Attempt::new(self.runner, &test.run, dice.clone())?, test);
        let verdict = loop {
            match host.receive()? {
                Call::Ask(request) => host.send(&desk.serve(request)?)?,
                Call::Passed {} => break Ok(desk.verdict(Status::Pass, String::new())),
                Call::Failed { message } => break Ok(desk.verdict(Status::Fail, message)),
                Call::Marker { why } => break Ok(desk.verdict(Status::Manual, why)),
                Call::Error { message } => {
                    break Err(Fault::Spec(format!(
                        "the checker `{}` raised {message}",
                        self.function
                    )));
                }
            }
        };
        let draws = desk.close()?;
        self.runner.worker.return_host(host);
        Ok((verdict?, draws))
    }
}
