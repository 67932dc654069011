//! `checker`: a function of the instructor's `checks.py` runs in the host, and asks for what it needs.

mod protocol;
mod runs;
mod session;
mod spec_folder;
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
use crate::files::Files;
use crate::language::Host;
use crate::language::python::Checks;
use crate::observation::Draws;
use crate::random::RandomSource;
use crate::result::{Dependencies, Status, Verdict};
use crate::spec::raw::Many;
use crate::spec::{Random, Time};
use crate::text::mentions;
use crate::worker::{Attempt, Runner};
use protocol::Call;
use session::CheckerSession;
use spec_folder::SpecFolder;

const USUAL_TIME: Duration = Duration::from_secs(10);

pub struct Checker {
    function: String,
    /// Processor time for the function itself.
    time: Duration,
    /// The files that the spec says it reads.
    reads: Files,
}

#[derive(Deserialize, JsonSchema)]
pub struct Keys {
    /// The name of a function in checks.py.
    #[schemars(with = "Option<String>")]
    checker: Option<Spanned<String>>,
    /// Processor time for the checker itself.
    checker_time: Option<Time>,
    /// Files beside the spec that the checker reads only rarely, or through another program.
    #[schemars(with = "Option<Many<String>>")]
    reads: Option<Spanned<Many<String>>>,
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
        let reads = keys.reads.or(defaults.reads).map(|names| test.spec.files_named(&names));
        Ok(Some(Self {
            function: function.into_inner(),
            time,
            reads: reads.transpose()?.unwrap_or_default(),
        }))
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
        vec![Input::Checker(&self.function), Input::Beside(&self.reads)]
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
        let folder = SpecFolder::enter(&runner.spec.folder);
        let host = runner.worker.start_host()?;
        let mut calls = Calls { host, folder, checker: self, test, runner, last: Verdict::pass() };
        if test.random == Random::Seeded {
            return Ok(calls.call(RandomSource::unwatched(&test.run))?.0);
        }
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
            ..calls.last.clone()
        })
    }
}

/// The calls of a checker for one test: one, or one for each way in which the student's code can draw.
struct Calls<'s, 'a> {
    // The host is dropped first, so that it has ended when the folder is put back.
    host: Host,
    folder: SpecFolder,
    checker: &'s Checker,
    test: &'s Test,
    runner: &'s mut Runner<'a>,
    /// The last pass, whose notes are shown.
    last: Verdict,
}

impl Calls<'_, '_> {
    /// Calls the function once. Returns its verdict, and what the student's code drew meanwhile.
    fn call(&mut self, random: RandomSource) -> Result<(Verdict, Draws), Fault> {
        let Self { host, folder, checker, test, runner, .. } = self;
        let checks = Checks::from(&runner.spec.checks);
        let job = json!({ "checker": checker.function, "checks": checks, "seed": test.run.seed.unwrap_or_default() });
        host.begin(&job, checker.time)?;
        let mut read = Dependencies::default();
        let mut session = CheckerSession::new(Attempt::new(runner, &test.run, random)?, test);
        let verdict = loop {
            match host.receive()? {
                Call::Ask(request) => host.send(&session.serve(request)?)?,
                Call::Changing { path } => host.send(&folder.keep(&path)?)?,
                Call::Read(more) => read.extend(more),
                Call::Passed {} => break Ok(session.verdict(Status::Pass, String::new())),
                Call::Failed { message } => break Ok(session.verdict(Status::Fail, message)),
                Call::Marker { why } => break Ok(session.verdict(Status::Manual, why)),
                Call::Error { message } => {
                    let function = &checker.function;
                    break Err(Fault::Spec(format!("the checker `{function}` raised {message}")));
                }
            }
        };
        let draws = session.close()?;
        runner.dependencies.extend(read);
        Ok((verdict?, draws))
    }
}

impl Trial for Calls<'_, '_> {
    type Run = ();
    type Failure = Verdict;

    fn run(&mut self, random: &RandomSource) -> Tried<(), Verdict> {
        let (mut verdict, draws) = self.call(random.clone())?;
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
