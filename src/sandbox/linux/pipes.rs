//! The five connections between gradelark and one run.

use std::io::{self, IoSlice, PipeReader, PipeWriter, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd, RawFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags};

use super::inspect;

/// Where a run finds the channel for its messages, and the pipe for its last traceback.
pub const CHANNEL_FD: RawFd = 60;
pub const TRACE_FD: RawFd = 61;

pub type Output = PipeReader;
pub type Channel = UnixStream;

pub struct Pipes {
    pub(in crate::sandbox) stdin: Stdin,
    pub(in crate::sandbox) stdout: PipeReader,
    pub(in crate::sandbox) stderr: PipeReader,
    pub(in crate::sandbox) channel: UnixStream,
    pub(in crate::sandbox) trace: PipeReader,
}

impl Pipes {
    /// Our ends, and the run's in the order of the fields.
    pub fn open() -> io::Result<(Self, [OwnedFd; 5])> {
        let (their_stdin, stdin) = io::pipe()?;
        let (stdout, their_stdout) = io::pipe()?;
        let (stderr, their_stderr) = io::pipe()?;
        let (channel, their_channel) = UnixStream::pair()?;
        let (trace, their_trace) = io::pipe()?;
        channel.set_nonblocking(true)?;
        rustix::io::ioctl_fionbio(&stdin, true)?;
        for reader in [&stdout, &stderr, &trace] {
            rustix::io::ioctl_fionbio(reader, true)?;
        }
        let theirs = [
            their_stdin.into(),
            their_stdout.into(),
            their_stderr.into(),
            their_channel.into(),
            their_trace.into(),
        ];
        Ok((
            Self {
                stdin: Stdin { pipe: Some(stdin), unsent: Vec::new() },
                stdout,
                stderr,
                channel,
                trace,
            },
            theirs,
        ))
    }
}

/// Serves the reads of descriptor 0 that bypass the agent.
pub struct Stdin {
    pipe: Option<PipeWriter>,
    /// What did not fit in the pipe yet.
    unsent: Vec<u8>,
}

impl Stdin {
    /// Whether the process waits for more than it has been given.
    pub fn is_awaited_by(&mut self, pid: i32) -> bool {
        let had_unsent = !self.unsent.is_empty();
        self.flush();
        let is_awaited = |pipe: &PipeWriter| {
            rustix::io::ioctl_fionread(pipe) == Ok(0)
                && rustix::fs::fstat(pipe)
                    .is_ok_and(|pipe| inspect::is_reading_stdin(pid, pipe.st_ino))
        };
        !had_unsent && self.pipe.as_ref().is_some_and(is_awaited)
    }

    /// `None` is the end of input.
    pub fn feed(&mut self, line: Option<&str>) {
        match line {
            Some(line) => self.unsent.extend([line.as_bytes(), b"\n"].concat()),
            None => self.pipe = None,
        }
        self.flush();
    }

    fn flush(&mut self) {
        let Some(pipe) = self.pipe.as_mut().filter(|_| !self.unsent.is_empty()) else { return };
        match pipe.write(&self.unsent) {
            Ok(written) => drop(self.unsent.drain(..written)),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            // The process has closed it, and is judged by what it does next.
            Err(_) => self.unsent.clear(),
        }
    }
}

/// Waits for one of the streams to be ready. False if none was in time.
pub fn wait(
    channel: Option<&mut Channel>,
    has_unsent: bool,
    outputs: [Option<&mut Output>; 2],
    longest: Duration,
) -> bool {
    let wanted = if has_unsent { PollFlags::IN | PollFlags::OUT } else { PollFlags::IN };
    let outputs = outputs.into_iter().flatten().map(|output| PollFd::new(&*output, PollFlags::IN));
    let mut streams: Vec<PollFd> =
        outputs.chain(channel.map(|channel| PollFd::new(&*channel, wanted))).collect();
    let timeout = Timespec { tv_sec: 0, tv_nsec: longest.subsec_nanos().into() };
    rustix::event::poll(&mut streams, Some(&timeout)) != Ok(0)
}

pub fn send_descriptors(
    socket: &UnixStream,
    message: &[u8],
    descriptors: &[BorrowedFd],
) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(5))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !descriptors.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(descriptors));
    }
    rustix::net::sendmsg(socket, &[IoSlice::new(message)], &mut control, SendFlags::NOSIGNAL)?;
    Ok(())
}
