//! `checker`: a function of the instructor's `checks.py` runs in the host, and asks for what it needs.

mod protocol;
mod runs;
mod session;
mod support;
mod view;

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use toml::Spanned;

use super::kind::{Examines, Input, Kind, Test};
use super::reading::{ReadKind, Reading};
use super::recording::Recorder;
use super::steps::{Exploration, Trial, Tried, caveat};
use crate::diagnostic::Diagnostic;
use crate::fault::Fault;
use crate::language::python::Checks;
use crate::observation::Draws;
use crate::random::RandomSource;
use crate::result::Status;
use crate::result::Verdict;
use crate::spec::{Random, Time};
use crate::text::mentions;
use crate::worker::Attempt;
use crate::worker::Runner;
use protocol::Call;
use session::CheckerSession;
pub use support::files_named_in;

const USUAL_TIME: Duration = Duration::from_secs(10);

pub struct Checker {
    function: String,
    /// Processor time for the function itself.
    time: Duration,
}

#[derive(Deserialize, JsonSchema)]
pub struct Keys {
    /// The name of a function in checks.py.
    #[schemars(with = "Option<String>")]
    checker: Option<Spanned<String>>,
    /// Processor time for the checker itself.
    checker_time: Option<Time>,
}

impl ReadKind for Checker {
    const KEY: &'static str = "checker";
    type Keys = Keys;

    fn read(keys: Keys, defaults: Keys, test: &mut Reading) -> Result<Option<Self>, Diagnostic> {
        let Some(function) = keys.checker else { return Ok(None) };
        if test.sets_random && test.random == Random::Odds {
            let help = "`random = \"any\"` runs it once for each way to draw, and `assert_frequencies` judges counts";
            return Err(test
                .error(test.name.span(), "a checker lists no odds to compare")
                .help(help));
        }
        refuse_unknown(&function, test)?;
        test.run.watches_window = true;
        let time = keys.checker_time.or(defaults.checker_time).map_or(USUAL_TIME, |time| time.0);
        Ok(Some(Self { function: function.into_inner(), time }))
    }
}

/// A name that `checks.py` never mentions is a slip. Any other is for Python to resolve.
fn refuse_unknown(function: &Spanned<String>, test: &Reading) -> Result<(), Diagnostic> {
    let checks = &test.spec.checks.text;
    if mentions(checks, function.get_ref()) || checks.contains("import *") {
        return Ok(());
    }
    let problem = if checks.is_empty() {
        "there is no checks.py beside the spec to hold"
    } else {
        "checks.py has no function"
    };
    let defined: Vec<&str> =
        checks.lines().filter_map(|line| line.strip_prefix("def ")?.split('(').next()).collect();
    Err(test
        .error(function.span(), format!("{problem} `{function}`"))
        .suggest(function.get_ref(), &defined))
}

impl Kind for Checker {
    fn examines(&self) -> Examines<'_> {
        Examines::Behaviour
    }

    fn inputs(&self) -> Vec<Input<'_>> {
        vec![Input::Checker(&self.function)]
    }

    fn gives_away(&self) -> Option<&'static str> {
        None
    }

    fn record(
        &self,
        test: &Test,
        runner: &mut Runner,
        recorder: &mut Recorder,
    ) -> Result<(), Fault> {
        test.confirm(runner, recorder)
    }

    fn judge(&self, test: &Test, runner: &mut Runner) -> Result<Verdict, Fault> {
        if test.random == Random::Seeded {
            return Ok(self.call(test, runner, RandomSource::unwatched(&test.run))?.0);
        }
        let mut calls = RepeatedCalls { checker: self, test, runner, last: Verdict::pass() };
        let mut exploration = Exploration::new(test, None, 1);
        if let Some(failure) = exploration.walk(&mut calls)? {
            return Ok(failure);
        }
        if exploration.needs_samples() {
            for random in exploration.samples() {
                if let Err(failure) = calls.run(&random)? {
                    return Ok(failure);
                }
            }
        }
        let summary = exploration.summary();
        Ok(Verdict {
            message: caveat(test, &summary).into(),
            randomness: Some(summary),
            ..calls.last
        })
    }
}

impl Checker {
    /// Calls the function once. Returns its verdict, and what the student's code drew meanwhile.
    fn call(
        &self,
        test: &Test,
        runner: &mut Runner,
        random: RandomSource,
    ) -> Result<(Verdict, Draws), Fault> {
        let mut host = runner.worker.take_host()?;
        let checks = Checks::from(&runner.spec.checks);
        let job = json!({ "checker": self.function, "checks": checks, "seed": test.run.seed.unwrap_or_default() });
        host.begin(&job, self.time)?;
        let mut session = CheckerSession::new(Attempt::new(runner, &test.run, random)?, test);
        let verdict = loop {
            match host.receive()? {
                Call::Ask(request) => host.send(&session.serve(request)?)?,
                Call::Passed {} => break Ok(session.verdict(Status::Pass, String::new())),
                Call::Failed { message } => break Ok(session.verdict(Status::Fail, message)),
                Call::Marker { why } => break Ok(session.verdict(Status::Manual, why)),
                Call::Error { message } => {
                    break Err(Fault::Spec(format!(
                        "the checker `{}` raised {message}",
                        self.function
                    )));
                }
            }
        };
        let draws = session.close()?;
        runner.worker.return_host(host);
        Ok((verdict?, draws))
    }
}

/// Calls a checker once for each way in which the student's code can draw.
struct RepeatedCalls<'s, 'a> {
    checker: &'s Checker,
    test: &'s Test,
    runner: &'s mut Runner<'a>,
    /// The last pass, whose notes are shown.
    last: Verdict,
}

impl Trial for RepeatedCalls<'_, '_> {
    type Run = ();
    type Failure = Verdict;

    fn run(&mut self, random: &RandomSource) -> Tried<(), Verdict> {
        let (mut verdict, draws) = self.checker.call(self.test, self.runner, random.clone())?;
        if verdict.status == Status::Pass {
            self.last = verdict;
            return Ok(Ok(((), draws)));
        }
        if let Some(evidence) = &mut verdict.evidence {
            evidence.draws = draws.told;
        }
        Ok(Err(verdict))
    }
}
