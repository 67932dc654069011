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
use rustix::termios::{self, LocalModes, OptionalActions, SpecialCodeIndex, Winsize};

/// Less than the terminal holds.
const CHUNK: usize = 2048;
/// Stands for Ctrl-D, and is in no UTF-8 text. It ends the input, or hands over a part of a line.
const END: u8 = 0xff;

pub struct Terminal {
    ours: OwnedFd,
    pub theirs: OwnedFd,
    pub path: PathBuf,
    /// Typed, but not yet handed over.
    unsent: VecDeque<Vec<u8>>,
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
        // Only a terminal that works by lines can give an end of input. Zero turns a key off.
        settings.local_modes |= LocalModes::ICANON;
        for key in [SpecialCodeIndex::VERASE, SpecialCodeIndex::VKILL] {
            settings.special_codes[key] = 0;
        }
        settings.special_codes[SpecialCodeIndex::VEOF] = END;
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

    /// `None` is the end of input.
    pub fn type_in(&mut self, line: Option<&str>) {
        let text = line.map(|line| format!("{line}\n")).unwrap_or_default();
        let parts = text.as_bytes().chunks(CHUNK).map(|part| {
            if part.ends_with(b"\n") { part.to_vec() } else { [part, &[END]].concat() }
        });
        self.unsent.extend(parts.chain(line.is_none().then(|| vec![END])));
        self.has_input();
    }

    /// Whether a read would find something, after handing over more if need be.
    pub fn has_input(&mut self) -> bool {
        let mut readable = [PollFd::new(&self.theirs, PollFlags::IN)];
        if rustix::event::poll(&mut readable, Some(&Timespec::default())) == Ok(1) {
            return true;
        }
        self.unsent.pop_front().is_some_and(|part| rustix::io::write(&self.ours, &part).is_ok())
    }

    /// Such a read only looks, and is no wait.
    pub fn is_nonblocking(&self) -> bool {
        rustix::fs::fcntl_getfl(&self.theirs).is_ok_and(|flags| flags.contains(OFlags::NONBLOCK))
    }
}
