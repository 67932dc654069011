//! The pseudo-terminal of a program. C's library flushes a prompt before it reads only if the
//! program is on a terminal, so pipes would not do.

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

/// Long lines are handed over in parts of this size, which fit in the terminal's line buffer.
const CHUNK: usize = 2048;
/// Stands for Ctrl-D, and is in no UTF-8 text. It ends the input, or hands over a part of a line.
const END: u8 = 0xff;

pub struct Terminal {
    /// gradelark's side: it writes the input here, and reads the output.
    controller: OwnedFd,
    /// The program's side, which `path` names.
    pub device: OwnedFd,
    pub path: PathBuf,
    /// Typed, but not yet handed over.
    unsent: VecDeque<Vec<u8>>,
}

impl Terminal {
    /// Opens a terminal that changes no byte and echoes none.
    pub fn open() -> io::Result<Self> {
        let controller =
            pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC)?;
        pty::unlockpt(&controller)?;
        let path = PathBuf::from(std::ffi::OsString::from_vec(
            pty::ptsname(&controller, Vec::new())?.into_bytes(),
        ));
        let device = rustix::fs::open(
            &path,
            OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC,
            Mode::empty(),
        )?;
        let mut settings = termios::tcgetattr(&device)?;
        settings.make_raw();
        // Only a terminal that works by lines can give an end of input. Zero turns a key off.
        settings.local_modes |= LocalModes::ICANON;
        for key in [SpecialCodeIndex::VERASE, SpecialCodeIndex::VKILL] {
            settings.special_codes[key] = 0;
        }
        settings.special_codes[SpecialCodeIndex::VEOF] = END;
        termios::tcsetattr(&device, OptionalActions::Now, &settings)?;
        termios::tcsetwinsize(
            &device,
            Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 },
        )?;
        rustix::io::ioctl_fionbio(&controller, true)?;
        Ok(Self { controller, device, path, unsent: VecDeque::new() })
    }

    pub fn output(&self) -> io::Result<File> {
        Ok(self.controller.try_clone()?.into())
    }

    /// `None` is the end of input.
    pub fn type_in(&mut self, line: Option<&str>) {
        match line {
            None => self.unsent.push_back(vec![END]),
            Some(line) => {
                for chunk in format!("{line}\n").as_bytes().chunks(CHUNK) {
                    let mut part = chunk.to_vec();
                    if !part.ends_with(b"\n") {
                        part.push(END);
                    }
                    self.unsent.push_back(part);
                }
            }
        }
        self.offer_input();
    }

    /// Hands over the next part if the last has been read. Returns whether a read would find input.
    pub fn offer_input(&mut self) -> bool {
        let mut readable = [PollFd::new(&self.device, PollFlags::IN)];
        if rustix::event::poll(&mut readable, Some(&Timespec::default())) == Ok(1) {
            return true;
        }
        let Some(part) = self.unsent.pop_front() else { return false };
        rustix::io::write(&self.controller, &part).is_ok()
    }

    /// Whether the program's reads return at once, in which case they are not waits for input.
    pub fn is_nonblocking(&self) -> bool {
        rustix::fs::fcntl_getfl(&self.device).is_ok_and(|flags| flags.contains(OFlags::NONBLOCK))
    }
}
