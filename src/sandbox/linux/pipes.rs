//! The five connections between gradelark and one run.

use std::io::{self, IoSlice, PipeReader, PipeWriter};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd, RawFd};
use std::os::unix::net::UnixStream;

use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags};

/// Where a run finds the channel for its messages, and the pipe for its last traceback.
pub const CHANNEL_FD: RawFd = 60;
pub const TRACE_FD: RawFd = 61;

pub struct Pipes {
    pub(in crate::sandbox) stdin: PipeWriter,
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
        Ok((Self { stdin, stdout, stderr, channel, trace }, theirs))
    }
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
