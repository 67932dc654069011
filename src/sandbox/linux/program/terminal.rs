//! The pseudo-terminal of a program. On one, C's library shows a prompt before it reads.

use std::collections::VecDeque;
use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fs::{Mode, OFlags};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, LocalModes, OptionalActions, Winsize};

/// Less than the terminal holds.
const CHUNK: usize = 2048;
const END_OF_INPUT: u8 = 4;

pub struct Terminal {
    ours: OwnedFd,
    pub theirs: OwnedFd,
    pub path: PathBuf,
    /// Typed, but not yet handed over.
    unsent: VecDeque<u8>,
}

impl Terminal {
    /// It changes no byte, and echoes none.
    pub fn open() -> io::Result<Self> {
        let ours = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC)?;
        pty::unlockpt(&ours)?;
        let path = PathBuf::from(std::ffi::OsString::from_vec(
            pty::ptsname(&ours, Vec::new())?.into_bytes(),
        ));
        let theirs = rustix::fs::open(
            &path,
            OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC,
            Mode::empty(),
        )?;
        let mut settings = termios::tcgetattr(&theirs)?;
        settings.make_raw();
        termios::tcsetattr(&theirs, OptionalActions::Now, &settings)?;
        termios::tcsetwinsize(
            &theirs,
            Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 },
        )?;
        rustix::io::ioctl_fionbio(&ours, true)?;
        Ok(Self { ours, theirs, path, unsent: VecDeque::new() })
    }

    pub fn screen(&self) -> io::Result<File> {
        Ok(self.ours.try_clone()?.into())
    }

    /// `None` is the end of input, which a terminal gives only while it works by lines.
    pub fn type_in(&mut self, line: Option<&str>) -> io::Result<()> {
        let mut settings = termios::tcgetattr(&self.theirs)?;
        if settings.local_modes.contains(LocalModes::ICANON) != line.is_none() {
            settings.local_modes.set(LocalModes::ICANON, line.is_none());
            termios::tcsetattr(&self.theirs, OptionalActions::Now, &settings)?;
        }
        self.unsent
            .extend(line.map_or(vec![END_OF_INPUT], |line| format!("{line}\n").into_bytes()));
        self.has_input();
        Ok(())
    }

    /// Whether a read would find something, after handing over more if need be.
    pub fn has_input(&mut self) -> bool {
        let mut readable = [PollFd::new(&self.theirs, PollFlags::IN)];
        if rustix::event::poll(&mut readable, Some(&Timespec::default())) == Ok(1) {
            return true;
        }
        let next = self.unsent.make_contiguous();
        let sent = if next.is_empty() {
            0
        } else {
            rustix::io::write(&self.ours, &next[..next.len().min(CHUNK)]).unwrap_or(0)
        };
        self.unsent.drain(..sent);
        sent > 0
    }

    /// Such a read only looks, and is no wait.
    pub fn is_nonblocking(&self) -> bool {
        rustix::fs::fcntl_getfl(&self.theirs).is_ok_and(|flags| flags.contains(OFlags::NONBLOCK))
    }
}
