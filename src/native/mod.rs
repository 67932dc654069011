//! Programs in other languages: finding their tools, running them, and reading how they ended.

mod crashes;
mod tools;

use std::path::Path;

pub use crashes::first_error;
pub use tools::Tools;

use crate::fault::Fault;
use crate::limits::Limits;
use crate::observation::{End, Stop};
use crate::sandbox::{Invocation, Program, ProgramEvent, Sandbox, Scratch, Status};
use crate::text::decode_output;
use crate::value::Value;

/// A whole number from 0 to 2^31 - 1, so that it fits an `int` in any language.
pub const SEED_VARIABLE: &str = "GRADELARK_SEED";
const JVM_NOTICE: &str = "Picked up JAVA_TOOL_OPTIONS";

pub struct Request<'a> {
    pub words: &'a [String],
    pub limits: Limits,
    pub seed: i64,
    /// All of its input at once. `None` holds a dialogue.
    pub input: Option<&'a [u8]>,
}

pub struct Run {
    program: Program,
    folder: String,
    stderr: String,
    /// Whether a wait for input had to be inferred from its being idle.
    pub has_guessed: bool,
}

/// What a run did until it waited or ended.
pub struct Stretch {
    pub stdout: String,
    pub stderr: String,
    pub end: End,
}

/// The inner error is how a program of the student's ends that cannot even start.
pub fn start(
    request: &Request,
    tools: &Tools,
    sandbox: &Sandbox,
    scratch: &Scratch,
) -> Result<Result<Run, End>, Fault> {
    let (name, folder) = (&request.words[0], scratch.work());
    let unrunnable = |stop| Ok(Err(End::Stopped(stop, Vec::new())));
    let path = if name.contains('/') && Path::new(name).is_relative() {
        let Some(path) = scratch.make_runnable(name) else {
            return unrunnable(Stop::MissingFile(name.trim_start_matches("./").to_owned()));
        };
        path
    } else {
        tools.find(name)?
    };
    let invocation = Invocation {
        path,
        name: name.clone(),
        arguments: &request.words[1..],
        environment: environment(request, tools, &folder),
        limits: request.limits,
        input: request.input,
    };
    match sandbox.program(&invocation, scratch)? {
        Ok(program) => {
            let folder = folder.to_string_lossy().into_owned();
            Ok(Ok(Run { program, folder, stderr: String::new(), has_guessed: false }))
        }
        Err(_) => unrunnable(Stop::NotAProgram(name.clone())),
    }
}

fn environment(request: &Request, tools: &Tools, folder: &Path) -> Vec<(&'static str, String)> {
    // Left to itself, a JVM sizes its heap and its threads by the machine, and not by the limits.
    let jvm = format!(
        "-Xmx{}m -Xms8m -Xss8m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData \
         -Dfile.encoding=UTF-8 -Djava.io.tmpdir=\"{}\"",
        (request.limits.memory >> 20) * 2 / 3,
        folder.display()
    );
    vec![
        (SEED_VARIABLE, request.seed.rem_euclid(1 << 31).to_string()),
        ("PATH", tools.search_path()),
        ("TERM", "dumb".into()),
        ("NO_COLOR", "1".into()),
        ("JAVA_TOOL_OPTIONS", jvm),
        // The leak checker needs to trace the process, which the sandbox forbids.
        ("ASAN_OPTIONS", "detect_leaks=0:abort_on_error=1".into()),
    ]
}

impl Run {
    /// `None` is the end of input.
    pub fn input(&mut self, line: Option<&str>) {
        self.program.feed(line)
    }

    pub fn next(&mut self) -> Result<Stretch, Fault> {
        let event = self.program.next()?;
        let (stdout, stderr) = self.program.take_output();
        // The folder's name differs from run to run.
        let [stdout, stderr] =
            [stdout, stderr].map(|bytes| decode_output(&bytes).replace(&self.folder, "."));
        let lines = stderr.split_inclusive('\n').filter(|line| !line.starts_with(JVM_NOTICE));
        let stderr: String = lines.map(crashes::without_thread_id).collect();
        self.stderr += &stderr;
        let end = match event {
            ProgramEvent::Waits { is_guess } => {
                self.has_guessed |= is_guess;
                End::Waiting(Vec::new())
            }
            ProgramEvent::Broke(limit) => End::Stopped(Stop::Limit(limit), Vec::new()),
            ProgramEvent::Ended(Status::Signalled(signal)) => {
                End::Stopped(Stop::Signal(signal), Vec::new())
            }
            ProgramEvent::Ended(Status::Exited(0)) => End::Returned(Value::None),
            ProgramEvent::Ended(Status::Exited(status)) => {
                crashes::uncaught(status, &self.stderr).map_or(End::Exited(status), End::Raised)
            }
        };
        Ok(Stretch { stdout, stderr, end })
    }
}
