//! One stream from a process, read without blocking and up to a cap.

use std::io::{ErrorKind, Read};

pub struct Inlet<R> {
    pub reader: R,
    pub open: bool,
    pub bytes: Vec<u8>,
    /// How many more bytes it may send. Below zero it has sent too many.
    pub allowance: i64,
}

impl<R: Read> Inlet<R> {
    pub fn new(reader: R, allowance: usize) -> Self {
        Self { reader, open: true, bytes: Vec::new(), allowance: allowance as i64 }
    }

    pub fn drain(&mut self) {
        if self.is_open() {
            let before = self.bytes.len();
            let result =
                (&mut self.reader).take(self.allowance as u64 + 1).read_to_end(&mut self.bytes);
            self.allowance -= (self.bytes.len() - before) as i64;
            self.open = result
                .map_or_else(|error| error.kind() == ErrorKind::WouldBlock, |_| self.allowance < 0);
        }
    }

    pub fn is_open(&self) -> bool {
        self.open && self.allowance >= 0
    }

    pub fn if_open(&mut self) -> Option<&mut R> {
        self.is_open().then_some(&mut self.reader)
    }
}
