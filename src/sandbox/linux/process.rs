//! A process that gradelark started, and the signals that it is sent.

use std::os::fd::{OwnedFd, RawFd};
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use super::pipes::{CHANNEL_FD, Pipes, TRACE_FD};
use crate::fault::{Fault, OrFault};
use crate::sandbox::{Process, Status};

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

    fn request_traceback(&mut self) -> Result<(), Fault> {
        self.signal(self.id(), libc::SIGPROF);
        Ok(())
    }

    fn force_traceback(&mut self) -> Result<(), Fault> {
        self.signal(self.id(), libc::SIGVTALRM);
        Ok(())
    }

    fn kill(&mut self) -> Result<(), Fault> {
        self.signal(-self.id(), libc::SIGKILL);
        let _ = self.0.kill();
        self.0.wait().map(drop).or_process("wait for Python")
    }
}
