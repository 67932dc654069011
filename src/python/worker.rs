//! One lane of grading: a folder, a sandbox around it, and a Python that forks runs inside.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde_json::json;

use super::interpreter::Probe;
use super::protocol::{Request, Start};
#[cfg(confined)]
use super::server::ForkServer;
use super::{Host, Interpreter, Pause, Session, embedded, imports};
use crate::fault::Fault;
use crate::files::Files;
use crate::limits::Limits;
use crate::native::{self, Tools};
use crate::observation::End;
use crate::sandbox::{Pipes, Policy, Process, Protections, Sandbox, Scratch, Spawned, Watched};
use crate::value::Value;

#[derive(Clone, Debug)]
pub struct Launch {
    pub interpreter: Interpreter,
    /// Modules to import once, ahead of the forks. A missing one is a fault.
    pub requires: Vec<String>,
    pub tools: Tools,
    /// Paths that student code must not read, even if they lie among Python's own.
    pub secret: Vec<PathBuf>,
    /// False starts a fresh interpreter for each run.
    pub forks: bool,
}

#[derive(Clone, Copy, Default)]
pub struct SessionOptions {
    pub limits: Limits,
    pub seed: i64,
    /// Whether gradelark decides each random draw.
    pub hook_draws: bool,
    pub notice_draws: bool,
    /// Whether it reports what its turtle window shows.
    pub watch_window: bool,
}

// The fields are dropped in this order: the processes end before their folder goes.
pub struct Worker {
    _probe: Option<Probe>,
    host: Option<Host>,
    #[cfg(confined)]
    server: ForkServer,
    sandbox: Sandbox,
    scratch: Scratch,
    launch: Launch,
    /// Whether the folder is known to belong to the current submission.
    is_laid: bool,
    modules: Vec<String>,
    imports: Vec<&'static str>,
    has_sung: bool,
    pub has_tried_compilers: bool,
}

impl Worker {
    pub fn new(launch: Launch) -> Result<Self, Fault> {
        let mut scratch = Scratch::create()?;
        share_agent(&mut scratch)?;
        Self::within(scratch, launch, None)
    }

    /// Like `new`, for one who waits for a single result: the agent is written while the
    /// interpreter is asked about itself, and that process then compiles it for the zygote.
    pub fn in_a_hurry(
        python: Option<&Path>,
        launch: impl FnOnce(Interpreter) -> Launch,
    ) -> Result<Self, Fault> {
        let mut scratch = Scratch::create()?;
        let probe = Probe::start(python, Some(&scratch.shared().join("_gradelark")));
        share_agent(&mut scratch)?;
        let (interpreter, probe) = probe.answer()?;
        Self::within(scratch, launch(interpreter), Some(probe))
    }

    fn within(
        mut scratch: Scratch,
        mut launch: Launch,
        probe: Option<Probe>,
    ) -> Result<Self, Fault> {
        let policy = Policy {
            readable: launch.interpreter.needed_paths(),
            tools: launch.tools.needed_paths(),
            secret: launch.secret.clone(),
        };
        let sandbox = Sandbox::new(&policy, &mut scratch)?;
        // A fork confines itself through ctypes. Without that, gradelark does it before each `exec`.
        launch.forks &= cfg!(confined) && launch.interpreter.has_ctypes;
        Ok(Self {
            _probe: probe,
            host: None,
            #[cfg(confined)]
            server: ForkServer::default(),
            sandbox,
            scratch,
            launch,
            is_laid: false,
            modules: Vec::new(),
            imports: Vec::new(),
            has_sung: false,
            has_tried_compilers: false,
        })
    }

    pub fn launch(&self) -> &Launch {
        &self.launch
    }

    pub fn protections(&self) -> Protections {
        self.sandbox.protections
    }

    /// Leaves nothing of the last submission for the next.
    pub fn begin_submission(&mut self) {
        #[cfg(confined)]
        self.server.begin_submission();
        self.is_laid = false;
    }

    /// Replaces every process, after one of them failed.
    pub fn restart(&mut self) {
        #[cfg(confined)]
        drop(std::mem::take(&mut self.server));
        self.begin_submission();
        self.host = None;
        self.has_sung = false;
    }

    /// Makes the folder hold exactly the submission's `files`. No session may be open.
    pub fn fresh_folder(&mut self, files: &Files) -> Result<(), Fault> {
        if !(self.is_laid && self.scratch.is_as_laid()) {
            #[cfg(confined)]
            self.server.settle();
            self.scratch.lay(files)?;
            self.is_laid = true;
            self.modules = imports::own_modules(files);
            // With a standard module shadowed, another one might import differently.
            let shadows = self
                .modules
                .iter()
                .any(|module| self.launch.interpreter.has_standard_module(module));
            self.imports = if shadows { Vec::new() } else { imports::slow_imports(files) };
        }
        Ok(())
    }

    /// A run that failed on a full disk may have been right.
    pub fn check_room(&self, limits: &Limits) -> Result<(), Fault> {
        if self.scratch.lacks_room(limits.disk) {
            let place = std::env::temp_dir();
            return Err(Fault::Setup(format!(
                "the disk of {} is full. Free some space, or set TMPDIR.",
                place.display()
            )));
        }
        Ok(())
    }

    pub fn read_file(&self, path: &str, most: u64) -> Option<Vec<u8>> {
        self.scratch.read(path, most)
    }

    pub fn files_in_folder(&self, most: u64) -> Files {
        self.scratch.files(most)
    }

    pub fn start_program(
        &self,
        request: &native::Request,
    ) -> Result<Result<native::Run, End>, Fault> {
        native::start(request, &self.launch.tools, &self.sandbox, &self.scratch)
    }

    /// A new process, in which nothing has run yet.
    pub fn session(&mut self, options: SessionOptions) -> Result<Session, Fault> {
        let SessionOptions { limits, seed, hook_draws, notice_draws, watch_window } = options;
        let (process, pipes) = self.start_process()?;
        let start = Start {
            memory: limits.memory,
            // Only a backstop, for the case that gradelark itself is held up.
            seconds: limits.time.as_secs() * 3 + 60,
            disk: limits.disk + 1,
            seed,
            hook_draws,
            notice_draws,
            watch_window,
            modules: self.modules.clone(),
        };
        let starting = Limits {
            time: Duration::from_secs(40),
            memory: u64::MAX / 2,
            disk: u64::MAX,
            ..Limits::default()
        };
        let watched = Watched::new(process, pipes, starting, self.scratch.work());
        Session::open(watched, start, limits, &self.scratch.work())
    }

    /// Runs a program that is known to be right, so that a broken sandbox fails nobody.
    pub fn canary(&mut self) -> Result<(), Fault> {
        if self.has_sung {
            return Ok(());
        }
        self.fresh_folder(&Files::new())?;
        self.is_laid = false;
        let limits = Limits { time: Duration::from_secs(20), ..Limits::default() };
        let mut session = self.session(SessionOptions { limits, ..SessionOptions::default() })?;
        session.send(&Request::Step { code: include_str!("canary.py") }, &[]);
        loop {
            match session.next()? {
                Pause::Read { .. } => session.input(Some("lark"), &[]),
                Pause::Done(End::Returned(Value::Str(word)))
                    if word == "lark" && session.take_output().0 == "word? " =>
                {
                    break;
                }
                other => {
                    return Err(Fault::Setup(format!(
                        "a program that is known to be right failed in the sandbox: {other:?}"
                    )));
                }
            }
        }
        self.has_sung = true;
        Ok(())
    }

    fn start_process(&mut self) -> Result<(Box<dyn Process>, Pipes), Fault> {
        #[cfg(confined)]
        if self.launch.forks {
            if !self.server.is_started() {
                let command = self.sandbox.server(&self.launch.interpreter.executable);
                let (filter, own_id) = self.sandbox.last_filter();
                let mut command = self.configured(command);
                command.args([filter, own_id].map(|bytes| {
                    bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>()
                }));
                self.server.start(command)?;
            }
            return self.server.fork(&self.imports);
        }
        let executable = &self.launch.interpreter.executable;
        Spawned::with_pipes(|descriptors| {
            self.configured(self.sandbox.single(executable, descriptors))
        })
    }

    /// The process for the instructor's Python, started when it is first needed.
    pub fn take_host(&mut self) -> Result<Host, Fault> {
        self.host.take().map_or_else(|| Host::start(&self.launch.interpreter), Ok)
    }

    /// Keeps a host that is still sound for the next test.
    pub fn return_host(&mut self, host: Host) {
        self.host = Some(host);
    }

    fn configured(&self, mut command: Command) -> Command {
        let Launch { interpreter, requires, forks, .. } = &self.launch;
        let settings = json!({
            "prefix": interpreter.prefix,
            "path": interpreter.path,
            "requires": requires,
            "forks": forks,
        });
        command
            .args(["-S", "-B"])
            .arg(self.scratch.shared().join("start.py"))
            .arg(settings.to_string());
        // Otherwise each fork would look up the same library functions again.
        command.env("LD_BIND_NOW", "1");
        command.envs([("PYTHONHASHSEED", "0"), ("PYTHONUTF8", "1"), ("MPLBACKEND", "Agg")]);
        // Threads of numerical libraries would not survive a fork, and would multiply the time used.
        command.envs([
            ("OPENBLAS_NUM_THREADS", "1"),
            ("OMP_NUM_THREADS", "1"),
            ("MALLOC_ARENA_MAX", "2"),
        ]);
        for name in ["LD_LIBRARY_PATH", "OPENBLAS_CORETYPE"] {
            command.envs(std::env::var_os(name).map(|value| (name, value)));
        }
        command
    }
}

fn share_agent(scratch: &mut Scratch) -> Result<(), Fault> {
    #[cfg(not(confined))]
    scratch.share([embedded::RELAY])?;
    scratch.share(embedded::files(&embedded::AGENT))
}
