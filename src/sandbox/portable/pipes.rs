//! The connections between gradelark and one run, where only three streams can be handed over.
//!
//! The channel takes the process's stdin and stdout, and `_relay.py` moves it aside. Output goes to
//! files: a thread on a pipe could not tell when it had read all that was printed before a message.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use tempfile::NamedTempFile;

/// The environment variables that tell the process which files to open.
pub type Inherited = [(&'static str, PathBuf); 2];

pub struct Pipes {
    pub(in crate::sandbox) stdin: Stdin,
    pub(in crate::sandbox) stdout: Output,
    pub(in crate::sandbox) stderr: Output,
    pub(in crate::sandbox) channel: Channel,
    pub(in crate::sandbox) trace: Output,
}

/// No direct read of descriptor 0 can be seen from here, so all input goes through the channel.
pub struct Stdin;

impl Stdin {
    pub fn is_awaited_by(&self, _pid: i32) -> bool {
        false
    }

    pub fn feed(&mut self, _line: Option<&str>) {
        unreachable!("no read is ever awaited")
    }
}

/// A file that the process appends to, read as a pipe that never blocks and never ends.
pub struct Output(NamedTempFile);

impl Output {
    pub(super) fn create() -> io::Result<Self> {
        NamedTempFile::with_prefix("gradelark-").map(Self)
    }

    pub(super) fn path(&self) -> &Path {
        self.0.path()
    }

    pub(super) fn writer(&self) -> io::Result<File> {
        self.0.reopen()
    }
}

impl Read for Output {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer)? {
            0 => Err(ErrorKind::WouldBlock.into()),
            length => Ok(length),
        }
    }
}

pub(super) enum Outgoing {
    Bytes(Vec<u8>),
    Close,
}

/// Two pipes that never block, since a thread waits on each.
pub struct Channel {
    incoming: Receiver<Vec<u8>>,
    unread: VecDeque<u8>,
    /// How many messages have arrived since the last receipts were sent.
    unconfirmed: usize,
    pub(super) outgoing: Sender<Outgoing>,
}

impl Channel {
    pub(super) fn over(
        mut reader: impl Read + Send + 'static,
        mut writer: impl Write + Send + 'static,
    ) -> io::Result<Self> {
        // Bounded, so that a flood waits in the process and not in our memory.
        let (arrivals, incoming) = mpsc::sync_channel(16);
        let (outgoing, departures) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let mut buffer = vec![0; 64 << 10];
            loop {
                let length = match reader.read(&mut buffer) {
                    Ok(length @ 1..) => length,
                    Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                    Ok(0) | Err(_) => break,
                };
                if arrivals.send(buffer[..length].to_vec()).is_err() {
                    break;
                }
            }
        })?;
        thread::Builder::new().spawn(move || {
            while let Ok(Outgoing::Bytes(bytes)) = departures.recv() {
                if writer.write_all(&bytes).is_err() {
                    break;
                }
            }
        })?;
        Ok(Self { incoming, unread: VecDeque::new(), unconfirmed: 0, outgoing })
    }

    /// The agent waits for a zero byte after each message. A file never holds a writer back, so
    /// a flood could otherwise overtake the message that says which statement is about to run.
    fn send_receipts(&mut self) {
        if self.unconfirmed > 0 {
            let receipts = vec![0; std::mem::take(&mut self.unconfirmed)];
            let _ = self.outgoing.send(Outgoing::Bytes(receipts));
        }
    }

    /// False if it is still open and has nothing to read after `longest`.
    fn fill(&mut self, longest: Duration) -> bool {
        if self.unread.is_empty() {
            match self.incoming.recv_timeout(longest) {
                Ok(bytes) => {
                    self.unconfirmed += bytes.iter().filter(|byte| **byte == b'\n').count();
                    self.unread = bytes.into();
                }
                Err(error) => return error == RecvTimeoutError::Disconnected,
            }
        }
        true
    }
}

impl Read for Channel {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.fill(Duration::ZERO) {
            self.unread.read(buffer)
        } else {
            Err(ErrorKind::WouldBlock.into())
        }
    }
}

impl Write for Channel {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.outgoing.send(Outgoing::Bytes(bytes.to_vec())).or(Err(ErrorKind::BrokenPipe))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Waits for a message. Always true, since only reading a file shows whether it has grown.
pub fn wait(
    channel: Option<&mut Channel>,
    _has_unsent: bool,
    _outputs: [Option<&mut Output>; 2],
    longest: Duration,
) -> bool {
    match channel {
        Some(channel) => {
            channel.send_receipts();
            channel.fill(longest);
        }
        None => thread::sleep(longest),
    }
    true
}
