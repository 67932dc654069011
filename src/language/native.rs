//! Runs a whole program in any language, and watches it from outside.

use std::path::Path;

use jiff::Timestamp;

use super::{LANGUAGES, Progress, Run, Started, Workspace};
use crate::fault::Fault;
use crate::limits::Limits;
use crate::observation::{End, Stop};
use crate::random::RandomSource;
use crate::sandbox::{Incident, Incidents, Invocation, Program, ProgramEvent, Status, signals};
use crate::text::decode_output;
use crate::value::Value;

/// A whole number from 0 to 2^31 - 1, so that it fits an `int` in any language.
pub const SEED_VARIABLE: &str = "GRADELARK_SEED";

pub struct Request<'a> {
    pub words: &'a [String],
    pub limits: Limits,
    pub seed: i64,
    pub now: Option<Timestamp>,
    /// All of its input at once. `None` holds a dialogue.
    pub input: Option<&'a [u8]>,
}

struct NativeRun {
    program: Program,
    incidents: Incidents,
    folder: String,
    /// All that it has written there, in which a crash is looked for.
    stderr: String,
}

pub fn start(workspace: &Workspace, request: &Request) -> Result<Started<dyn Run>, Fault> {
    let name = &request.words[0];
    let path = if name.contains('/') && Path::new(name).is_relative() {
        let Some(path) = workspace.scratch.make_runnable(name) else {
            let file = name.trim_start_matches("./").to_owned();
            return Ok(Err(End::stopped(Stop::MissingFile(file))));
        };
        path
    } else {
        workspace.tools.find(name)?
    };
    let invocation = Invocation {
        path,
        name: name.clone(),
        arguments: &request.words[1..],
        environment: environment(workspace, request),
        limits: request.limits,
        incidents: &workspace.incidents,
        input: request.input,
    };
    let Ok(program) = workspace.sandbox.program(&invocation, &workspace.scratch)? else {
        return Ok(Err(End::stopped(Stop::NotAProgram(name.clone()))));
    };
    let folder = workspace.scratch.work().to_string_lossy().into_owned();
    let incidents = workspace.incidents.clone();
    incidents.add(Incident::Unobserved);
    Ok(Ok(Box::new(NativeRun { program, incidents, folder, stderr: String::new() })))
}

/// A command does not say which language it runs, so every language adds what it needs.
fn environment(workspace: &Workspace, request: &Request) -> Vec<(&'static str, String)> {
    let mut variables = vec![
        (SEED_VARIABLE, request.seed.rem_euclid(1 << 31).to_string()),
        ("PATH", workspace.tools.search_path()),
        ("TERM", "dumb".into()),
        ("NO_COLOR", "1".into()),
    ];
    for language in LANGUAGES {
        variables.extend(language.environment(&request.limits, &workspace.scratch.work()));
    }
    if let Some(now) = request.now {
        variables.extend(workspace.sandbox.clock(now, &workspace.scratch));
    }
    variables
}

impl Run for NativeRun {
    fn input(&mut self, line: Option<&str>, _: &RandomSource) {
        self.program.feed(line)
    }

    fn advance(&mut self, _: &mut RandomSource) -> Result<Progress, Fault> {
        let event = self.program.next()?;
        let (stdout, stderr) = self.program.take_output();
        // The folder's name differs from run to run.
        let [stdout, stderr] =
            [stdout, stderr].map(|bytes| decode_output(&bytes).replace(&self.folder, "."));
        let stderr: String = stderr.split_inclusive('\n').map(steady_line).collect();
        self.stderr += &stderr;
        let is_guess = matches!(event, ProgramEvent::Waits { is_guess: true });
        if let Some(incident) = incident_of(&event) {
            self.incidents.add(incident);
        }
        let end = match event {
            ProgramEvent::Waits { .. } => End::Waiting(Vec::new()),
            ProgramEvent::Broke(limit) => End::stopped(Stop::Limit(limit)),
            ProgramEvent::Ended(Status::Signalled(signal)) => End::stopped(Stop::Signal(signal)),
            ProgramEvent::Ended(Status::Exited(0)) => End::Returned(Value::None),
            ProgramEvent::Ended(Status::Exited(status)) => LANGUAGES
                .iter()
                .find_map(|language| language.read_crash(status, &self.stderr))
                .map_or(End::Exited(status), End::Raised),
        };
        Ok(Progress { stdout, stderr, is_guess, ..Progress::to(end) })
    }

    /// Dropping the program ends it, and no server is involved that could fail.
    fn close(&mut self) -> Result<(), Fault> {
        Ok(())
    }
}

fn incident_of(event: &ProgramEvent) -> Option<Incident> {
    /// How a shell exits when its program was killed.
    const KILLED_UNDER_A_SHELL: i32 = 128 + signals::KILL;
    match *event {
        ProgramEvent::Ended(Status::Signalled(signal)) => Some(Incident::of_signal(signal)),
        ProgramEvent::Ended(Status::Exited(KILLED_UNDER_A_SHELL)) => Some(Incident::Killed),
        ProgramEvent::Ended(Status::Exited(status)) if status != 0 => Some(Incident::Crashed),
        _ => None,
    }
}

fn steady_line(line: &str) -> String {
    LANGUAGES.iter().fold(line.to_owned(), |line, language| language.steady_line(line))
}
