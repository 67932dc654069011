//! What a worker keeps from one submission to the next.

use std::path::PathBuf;

use crate::fault::Fault;
use crate::files::Files;
use crate::language::{Drivers, Host, LANGUAGES, Language, Runtime, Toolchain, Workspace};
use crate::limits::Limits;
use crate::sandbox::{Policy, Protections, Sandbox, Scratch};
use crate::spec::Spec;
use crate::submission::Submission;

/// All that it takes to start a worker.
#[derive(Clone)]
pub struct Launch {
    pub toolchain: Toolchain,
    /// Paths that student code must not read, even if they lie among the toolchain's own.
    pub secret: Vec<PathBuf>,
}

// The fields are dropped in this order: the processes end before their folder goes.
pub struct Worker {
    host: Option<Host>,
    runtimes: Vec<(&'static dyn Language, Box<dyn Runtime>)>,
    pub(super) workspace: Workspace,
    toolchain: Toolchain,
    /// Whether the folder is known to belong to the current submission.
    is_laid: bool,
    canary_passed: bool,
    pub(super) compilers_passed: bool,
}

impl Worker {
    pub fn new(Launch { toolchain, secret }: Launch) -> Result<Self, Fault> {
        let mut scratch = Scratch::create()?;
        let mut runtimes = Vec::new();
        for &language in LANGUAGES {
            if let Some(runtime) = language.runtime(&toolchain, &mut scratch)? {
                runtimes.push((language, runtime));
            }
        }
        let policy = Policy {
            readable: runtimes.iter().flat_map(|(_, runtime)| runtime.readable_paths()).collect(),
            tools: toolchain.tools.needed_paths(),
            secret,
        };
        let sandbox = Sandbox::new(&policy, &mut scratch)?;
        Ok(Self {
            host: None,
            runtimes,
            workspace: Workspace { sandbox, scratch, tools: toolchain.tools.clone() },
            toolchain,
            is_laid: false,
            canary_passed: false,
            compilers_passed: false,
        })
    }

    pub fn toolchain(&self) -> &Toolchain {
        &self.toolchain
    }

    pub fn protections(&self) -> Protections {
        self.workspace.sandbox.protections
    }

    /// Leaves nothing of the last submission for the next.
    pub fn begin_submission(&mut self) {
        self.runtimes.iter().for_each(|(_, runtime)| runtime.begin_submission());
        self.is_laid = false;
    }

    pub(super) fn drivers<'a>(&self, spec: &'a Spec, submission: &'a Submission) -> Drivers<'a> {
        let drivers = self
            .runtimes
            .iter()
            .map(|(language, runtime)| (*language, runtime.driver(spec, submission)));
        Drivers::new(drivers.collect(), spec.is_program_replaced)
    }

    /// Replaces every process, after one of them failed.
    pub(super) fn restart(&mut self) {
        self.runtimes.iter().for_each(|(_, runtime)| runtime.restart());
        self.begin_submission();
        self.host = None;
        self.canary_passed = false;
    }

    /// Makes the folder hold exactly the submission's `files`. No session may be open.
    pub(super) fn lay(&mut self, files: &Files) -> Result<(), Fault> {
        if !(self.is_laid && self.workspace.scratch.is_as_laid()) {
            self.runtimes.iter().for_each(|(_, runtime)| runtime.expect_files(files));
            self.workspace.scratch.lay(files)?;
            self.is_laid = true;
        }
        Ok(())
    }

    /// Makes the folder hold `files` that are not the submission's. No session may be open.
    pub(super) fn lay_other(&mut self, files: &Files) -> Result<(), Fault> {
        self.is_laid = false;
        self.lay(files)?;
        self.is_laid = false;
        Ok(())
    }

    /// At most the first `most` bytes of a file in the folder.
    pub fn read_file(&self, path: &str, most: u64) -> Option<Vec<u8>> {
        self.workspace.scratch.read(path, most)
    }

    /// A run that failed on a full disk may have been right.
    pub(super) fn check_room(&self, limits: &Limits) -> Result<(), Fault> {
        if self.workspace.scratch.lacks_room(limits.disk) {
            let place = std::env::temp_dir();
            return Err(Fault::Setup(format!(
                "the disk of {} is full. Free some space, or set TMPDIR.",
                place.display()
            )));
        }
        Ok(())
    }

    /// Runs programs that are known to be right, so that a broken sandbox fails nobody.
    pub fn run_canary(&mut self) -> Result<(), Fault> {
        if !self.canary_passed {
            self.lay_other(&Files::new())?;
            for (_, runtime) in &self.runtimes {
                runtime.run_canary(&self.workspace)?;
            }
            self.canary_passed = true;
        }
        Ok(())
    }

    /// The process for the instructor's `checks.py`, started when it is first needed.
    pub fn take_host(&mut self) -> Result<Host, Fault> {
        match self.host.take() {
            Some(host) => Ok(host),
            None => self.toolchain.start_host(),
        }
    }

    /// Keeps a host that is still sound for the next test.
    pub fn return_host(&mut self, host: Host) {
        self.host = Some(host);
    }
}
