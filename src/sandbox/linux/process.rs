//! A handle on a process, whoever its parent is.

use std::env;
use std::os::fd::{OwnedFd, RawFd};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, Stdio};

use super::Pipes;
use super::pipes::{CHANNEL_FD, TRACE_FD};
use crate::fault::{Fault, OrFault};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Exited(i32),
    Signalled(i32),
}

/// A process that stays a zombie until it is asked about, so that its id is never another's.
pub trait Process {
    fn id(&self) -> i32;
    /// Its status if it has ended, after which no other method may be called.
    fn try_wait(&mut self) -> Result<Option<Status>, Fault>;
    /// Sends `SIGPROF`, on which the agent writes a traceback and exits.
    fn ask_whereabouts(&mut self) -> Result<(), Fault>;
    /// Kills and reaps it, with all that it started.
    fn kill(&mut self) -> Result<(), Fault>;
}

/// A process that gradelark started itself, as the leader of a session.
pub struct Spawned(pub std::process::Child);

impl Spawned {
    /// `command` is given the descriptors that it must pass on beside the standard three.
    pub fn with_pipes(
        command: impl FnOnce(Vec<(OwnedFd, RawFd)>) -> Command,
    ) -> Result<(Box<dyn Process>, Pipes), Fault> {
        let (pipes, [stdin, stdout, stderr, channel, trace]) =
            Pipes::open().or_setup("make pipes")?;
        let mut command = command(vec![(channel, CHANNEL_FD), (trace, TRACE_FD)]);
        let child = command.stdin(stdin).stdout(stdout).stderr(stderr).spawn();
        Ok((Box::new(Self(child.or_setup("start Python")?)), pipes))
    }

    fn signal(&self, pid: i32, signal: i32) {
        // SAFETY: the child is not reaped yet, so the id is still its own.
        unsafe { libc::kill(pid, signal) };
    }
}

impl Process for Spawned {
    fn id(&self) -> i32 {
        self.0.id() as i32
    }

    fn try_wait(&mut self) -> Result<Option<Status>, Fault> {
        let status = self.0.try_wait().or_process("wait for Python")?;
        Ok(status.map(|status| {
            status.signal().map_or(Status::Exited(status.code().unwrap_or(1)), Status::Signalled)
        }))
    }

    fn ask_whereabouts(&mut self) -> Result<(), Fault> {
        self.signal(self.id(), libc::SIGPROF);
        Ok(())
    }

    fn kill(&mut self) -> Result<(), Fault> {
        self.signal(-self.id(), libc::SIGKILL);
        let _ = self.0.kill();
        self.0.wait().map(drop).or_process("wait for Python")
    }
}

/// Shows a file in the program that the desktop has for it, if there is a desktop.
pub fn open_for_user(path: &Path) {
    let has_desktop = ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| env::var_os(name).is_some());
    let opener = match env::consts::OS {
        "macos" => "open",
        "windows" => "explorer",
        _ if has_desktop => "xdg-open",
        _ => return,
    };
    let mut command = Command::new(opener);
    command.arg(path).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    std::thread::spawn(move || command.status());
}
