//! Watches one running process: drains its output, passes its messages and holds it to its limits.
//!
//! The limits are kept from outside, where no handler or `except` in the process can undo them.

use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::backend::inspect;
use super::backend::pipes::{self, Channel, Output, Stdin};
use super::inlet::Inlet;
use super::{Pipes, Process, Status, check_interrupt, folder};
use crate::fault::Fault;
use crate::limits::{Limit, Limits};

const TICK: Duration = Duration::from_millis(10);
/// How long a process gets to say where it is before it is killed.
const LAST_WORDS: Duration = Duration::from_millis(300);
const MAX_MESSAGE: usize = 12 << 20;
const MAX_TRACE: usize = 64 << 10;

#[derive(Debug, PartialEq)]
pub enum Event {
    Message(Vec<u8>),
    /// It waits in a plain `read` of its standard input.
    ReadsStdin,
    Ended(Status),
    Broke(Limit),
    /// It sent more than any message can be.
    Babbled,
}

pub struct Watched {
    process: Box<dyn Process>,
    ended: bool,
    stdin: Stdin,
    stdout: Inlet<Output>,
    stderr: Inlet<Output>,
    channel: Inlet<Channel>,
    trace: Inlet<Output>,
    /// How much of the channel's bytes is known to hold no line end.
    searched: usize,
    outbox: Vec<u8>,
    limits: Limits,
    folder: PathBuf,
    time_at_start: Duration,
    blocked: Duration,
    last_tick: Instant,
}

impl Watched {
    pub fn new(process: Box<dyn Process>, pipes: Pipes, limits: Limits, folder: PathBuf) -> Self {
        Self {
            process,
            ended: false,
            stdin: pipes.stdin,
            stdout: Inlet::new(pipes.stdout, limits.output as usize),
            stderr: Inlet::new(pipes.stderr, limits.output as usize),
            channel: Inlet::new(pipes.channel, MAX_MESSAGE),
            trace: Inlet::new(pipes.trace, MAX_TRACE),
            searched: 0,
            outbox: Vec::new(),
            limits,
            folder,
            time_at_start: Duration::ZERO,
            blocked: Duration::ZERO,
            last_tick: Instant::now(),
        }
    }

    /// Gives the process its full time and output again, and drops what it has printed.
    pub fn renew(&mut self, limits: Limits) {
        self.take_output();
        self.limits = limits;
        (self.stdout.allowance, self.stderr.allowance) =
            (limits.output as i64, limits.output as i64);
        self.time_at_start += self.time_used();
        self.blocked = Duration::ZERO;
    }

    pub fn time_used(&self) -> Duration {
        inspect::processor_time(self.process.id())
            .unwrap_or_default()
            .saturating_sub(self.time_at_start)
    }

    /// Queues one line, which `next` delivers.
    pub fn send(&mut self, message: &[u8]) {
        self.outbox.extend(message);
        self.outbox.push(b'\n');
    }

    /// Answers `Event::ReadsStdin`. `None` is the end of input.
    pub fn feed(&mut self, line: Option<&str>) {
        self.stdin.feed(line);
    }

    /// Its stdout and stderr since the last call.
    pub fn take_output(&mut self) -> (Vec<u8>, Vec<u8>) {
        (std::mem::take(&mut self.stdout.bytes), std::mem::take(&mut self.stderr.bytes))
    }

    pub fn next(&mut self) -> Result<Event, Fault> {
        // The time since the last event was the grader's.
        self.last_tick = Instant::now();
        loop {
            check_interrupt()?;
            if self.stdout.allowance < 0 || self.stderr.allowance < 0 {
                return Ok(Event::Broke(Limit::Output));
            }
            if let Some(message) = self.take_message() {
                // The time of a process that talks without pause is never seen at a tick.
                let over_time = self.time_used() > self.limits.time;
                return Ok(if over_time {
                    Event::Broke(Limit::Time)
                } else {
                    Event::Message(message)
                });
            }
            if self.channel.allowance < 0 {
                return Ok(Event::Babbled);
            }
            let is_tick = self.last_tick.elapsed() >= TICK;
            if !self.channel.open
                && let Some(status) = self.process.try_wait()?
            {
                self.ended = true;
                self.drain();
                let flooded = self.stdout.allowance < 0 || self.stderr.allowance < 0;
                return Ok(if flooded {
                    Event::Broke(Limit::Output)
                } else {
                    Event::Ended(status)
                });
            }
            if is_tick && let Some(event) = self.tick() {
                return Ok(event);
            }
            self.wait(if self.channel.open { TICK } else { TICK / 20 });
        }
    }

    fn take_message(&mut self) -> Option<Vec<u8>> {
        let Some(offset) =
            self.channel.bytes[self.searched..].iter().position(|byte| *byte == b'\n')
        else {
            self.searched = self.channel.bytes.len();
            return None;
        };
        let rest = self.channel.bytes.split_off(std::mem::take(&mut self.searched) + offset + 1);
        let message = std::mem::replace(&mut self.channel.bytes, rest);
        self.channel.allowance += message.len() as i64;
        Some(message)
    }

    fn tick(&mut self) -> Option<Event> {
        let pid = self.process.id();
        let elapsed = std::mem::replace(&mut self.last_tick, Instant::now()).elapsed();
        let time_used = self.time_used();
        // Waiting for a processor does not count, so a busy machine changes no verdict.
        if !inspect::is_runnable(pid) {
            self.blocked += elapsed.min(TICK * 10);
            if self.stdin.is_awaited_by(pid) {
                self.drain();
                return Some(Event::ReadsStdin);
            }
        }
        if time_used > self.limits.time {
            Some(Event::Broke(Limit::Time))
        } else if self.blocked + time_used > self.limits.wall_time() {
            Some(Event::Broke(Limit::Blocked))
        } else if inspect::resident_bytes(pid)
            .is_some_and(|bytes| bytes > self.limits.memory + (64 << 20))
        {
            Some(Event::Broke(Limit::Memory))
        } else {
            self.wrote_too_much().then_some(Event::Broke(Limit::Disk))
        }
    }

    pub fn wrote_too_much(&self) -> bool {
        folder::exceeds(&self.folder, self.limits.disk)
    }

    fn wait(&mut self, longest: Duration) {
        if !self.outbox.is_empty() {
            match self.channel.reader.write(&self.outbox) {
                Ok(written) => drop(self.outbox.drain(..written)),
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                Err(_) => self.outbox.clear(),
            }
        }
        let outputs = [self.stdout.if_open(), self.stderr.if_open()];
        if pipes::wait(self.channel.if_open(), !self.outbox.is_empty(), outputs, longest) {
            self.drain();
        }
    }

    /// The channel comes first: all that was printed before a message is then sure to be read.
    fn drain(&mut self) {
        self.channel.drain();
        self.stdout.drain();
        self.stderr.drain();
    }

    /// Ends the process, and returns the traceback that it wrote as it went.
    pub fn stop(&mut self) -> Result<String, Fault> {
        if !self.ended {
            self.process.ask_whereabouts()?;
            let (mut asked, mut time_used) = (Instant::now(), self.time_used());
            let mut has_insisted = false;
            while !self.ended {
                check_interrupt()?;
                self.wait(TICK / 20);
                self.trace.drain();
                let starved =
                    self.time_used() < time_used + TICK && inspect::is_runnable(self.process.id());
                if !has_insisted
                    && !starved
                    && self.trace.bytes.is_empty()
                    && asked.elapsed() > TICK * 3
                {
                    self.process.insist()?;
                    (has_insisted, asked, time_used) = (true, Instant::now(), self.time_used());
                    continue;
                }
                let patience = match (starved, self.trace.bytes.is_empty()) {
                    (true, _) => LAST_WORDS * 20,
                    (false, true) => LAST_WORDS,
                    (false, false) => LAST_WORDS / 10,
                };
                if asked.elapsed() > patience {
                    break;
                }
                self.ended = self.process.try_wait()?.is_some();
            }
            self.kill()?;
        }
        self.drain();
        self.trace.drain();
        Ok(String::from_utf8_lossy(&self.trace.bytes).into_owned())
    }

    pub fn kill(&mut self) -> Result<(), Fault> {
        if std::mem::replace(&mut self.ended, true) { Ok(()) } else { self.process.kill() }
    }

    /// For a process that has said that it is done. One with a second thread may still be at work.
    pub fn dismiss(&mut self) -> Result<(), Fault> {
        if self.ended || !inspect::has_one_thread(self.process.id()) {
            return self.kill();
        }
        self.ended = true;
        self.process.dismiss()
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        let _ = self.kill();
    }
}
