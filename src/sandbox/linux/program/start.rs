//! Starts a program in any language, confined as Python is, but free to run what it was built from.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Child, Command};
use std::sync::Arc;
use std::time::Duration;

use rustix::fs::MemfdFlags;
use rustix::process::Resource;

use super::Program;
use super::listener::{self, Listener};
use super::terminal::Terminal;
use crate::fault::{Fault, OrFault};
use crate::sandbox::linux::confine::lower;
use crate::sandbox::linux::files;
use crate::sandbox::linux::syscalls::ProgramFilters;
use crate::sandbox::{Invocation, Sandbox, Scratch};

const STACK_BYTES: u64 = 8 << 20;

impl Sandbox {
    /// The inner error is the program's own: it is not something that can be run.
    pub fn program(
        &self,
        invocation: &Invocation,
        scratch: &Scratch,
    ) -> Result<io::Result<Program>, Fault> {
        let terminal = Terminal::open().or_setup("open a pseudo-terminal")?;
        if let Some(owner) = self.protections.identity.folder_owner() {
            std::os::unix::fs::fchown(&terminal.theirs, Some(owner), None)
                .or_setup("hand over the terminal")?;
        }
        let ruleset = files::program_ruleset(&self.policy, scratch, &terminal.path)
            .or_setup("set up Landlock")?;
        let filters =
            ProgramFilters::build(invocation.input.is_none()).or_setup("set up seccomp")?;
        let (from_program, to_grader) = UnixStream::pair().or_setup("make a socket")?;
        let (stderr, their_stderr) = io::pipe().or_setup("make pipes")?;
        rustix::io::ioctl_fionbio(&stderr, true).or_setup("make pipes")?;
        let stdin = invocation.input.map_or_else(|| terminal.theirs.try_clone(), in_memory);
        let (common, limits) = (self.filters.clone(), invocation.limits);
        let last_steps = move || {
            lower(Resource::Fsize, limits.disk + 1)?;
            lower(Resource::Stack, STACK_BYTES)?;
            // Only a backstop, for the case that gradelark is gone.
            lower(Resource::Cpu, limits.time.as_secs() * 3 + 60)?;
            // SAFETY: it takes only a number. A stray pointer then does the same on every run.
            unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as libc::c_ulong) };
            let Some((common, filters)) = common.as_ref().zip(filters.as_ref()) else {
                return Ok(());
            };
            let is_heard = listener::install(&filters.heard, &to_grader)?;
            common.apply(!is_heard && limits.processes == 0)?;
            filters.apply(is_heard)
        };
        let mut command =
            self.confined(&invocation.path, ruleset.map(Arc::new), Vec::new(), last_steps);
        std::os::unix::process::CommandExt::arg0(&mut command, &invocation.name);
        command.args(invocation.arguments).envs(invocation.environment.iter().cloned());
        command.stdin(stdin.or_setup("prepare the input")?).stderr(their_stderr);
        command.stdout(terminal.theirs.try_clone().or_setup("prepare the output")?);
        let child = match spawn(&mut command) {
            Err(error) if error.raw_os_error() == Some(libc::ENOEXEC) => return Ok(Err(error)),
            Err(error)
                if invocation.path.starts_with(scratch.work())
                    && error.kind() == io::ErrorKind::NotFound =>
            {
                return Ok(Err(error));
            }
            spawned => spawned.or_setup(&format!("start {}", invocation.name))?,
        };
        drop(command);
        Program::new(
            child,
            terminal,
            stderr,
            Listener::receive(&from_program),
            invocation,
            scratch.work(),
        )
        .map(Ok)
        .or_setup("watch the program")
    }
}

/// A fork in another thread may hold a file that was just written open for a moment.
fn spawn(command: &mut Command) -> io::Result<Child> {
    for _ in 0..1000 {
        match command.spawn() {
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => {
                std::thread::sleep(Duration::from_millis(2));
            }
            spawned => return spawned,
        }
    }
    command.spawn()
}

fn in_memory(input: &[u8]) -> io::Result<OwnedFd> {
    let mut file = File::from(rustix::fs::memfd_create("input", MemfdFlags::CLOEXEC)?);
    file.write_all(input)?;
    file.rewind()?;
    Ok(file.into())
}
