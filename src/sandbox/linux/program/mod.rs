//! Watches a program that has no agent inside: sees when it waits for input, and keeps its limits.

mod family;
mod listener;
mod start;
mod terminal;

use std::fs::File;
use std::io::{self, PipeReader};
use std::os::fd::{AsFd, OwnedFd};
use std::path::PathBuf;
use std::process::Child;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::process::{Pid, PidfdFlags, WaitId, WaitIdOptions};

use super::Spawned;
use crate::fault::{Fault, OrFault};
use crate::limits::{Limit, Limits};
use crate::sandbox::inlet::Inlet;
use crate::sandbox::{Invocation, Process, ProgramEvent, Status, check_interrupt, folder};
use family::{Family, Wait};
use listener::{Call, Intent, Listener};
use terminal::Terminal;

const TICK: Duration = Duration::from_millis(10);
/// How long a program must be idle before a wait that cannot be seen into is taken to be for input.
const GUESS_AFTER: Duration = Duration::from_millis(200);
/// How much work other threads may do while one waits for input, before it is given all the same.
const OTHERS_MAY_WORK: Duration = Duration::from_millis(250);
const MAX_THREADS: u64 = 500;

pub struct Program {
    leader: Spawned,
    has_ended: bool,
    /// Becomes readable when the leader ends.
    exit: Option<OwnedFd>,
    terminal: Terminal,
    is_interactive: bool,
    stdout: Inlet<File>,
    stderr: Inlet<PipeReader>,
    listener: Option<Listener>,
    /// A read that stands still, and how much time had been used when it began.
    reading: Option<(Call, Duration)>,
    limits: Limits,
    folder: PathBuf,
    threads_started: u64,
    processes_started: u32,
    time_used: Duration,
    blocked: Duration,
    /// How long it has been blocked without a break.
    idle: Duration,
}

impl Program {
    fn new(
        leader: Child,
        terminal: Terminal,
        stderr: PipeReader,
        listener: Option<Listener>,
        invocation: &Invocation,
        folder: PathBuf,
    ) -> io::Result<Self> {
        let limits = invocation.limits;
        Ok(Self {
            exit: rustix::process::pidfd_open(Pid::from_child(&leader), PidfdFlags::empty()).ok(),
            leader: Spawned(leader),
            has_ended: false,
            is_interactive: invocation.input.is_none(),
            stdout: Inlet::new(terminal.screen()?, limits.output as usize),
            stderr: Inlet::new(stderr, limits.output as usize),
            terminal,
            listener,
            reading: None,
            limits,
            folder,
            threads_started: 0,
            processes_started: 0,
            time_used: Duration::ZERO,
            blocked: Duration::ZERO,
            idle: Duration::ZERO,
        })
    }

    /// Answers `ProgramEvent::Waits`. `None` is the end of input.
    pub fn feed(&mut self, line: Option<&str>) {
        self.terminal.type_in(line);
        if let Some((listener, (call, _))) = self.listener.as_ref().zip(self.reading.take()) {
            listener.allow(&call);
        }
    }

    /// Its stdout and stderr since the last call.
    pub fn take_output(&mut self) -> (Vec<u8>, Vec<u8>) {
        (std::mem::take(&mut self.stdout.bytes), std::mem::take(&mut self.stderr.bytes))
    }

    /// After anything but a wait, it has been ended.
    pub fn next(&mut self) -> Result<ProgramEvent, Fault> {
        let event = self.watch()?;
        if !matches!(event, ProgramEvent::Waits { .. }) {
            self.kill();
        }
        self.drain();
        let has_flooded = self.stdout.allowance < 0 || self.stderr.allowance < 0;
        Ok(if has_flooded { ProgramEvent::Broke(Limit::Output) } else { event })
    }

    fn watch(&mut self) -> Result<ProgramEvent, Fault> {
        let mut last_tick = Instant::now();
        self.idle = Duration::ZERO;
        loop {
            check_interrupt()?;
            let has_call = self.wait();
            self.drain();
            if self.stdout.allowance < 0 || self.stderr.allowance < 0 {
                return Ok(ProgramEvent::Broke(Limit::Output));
            }
            let call = self.listener.as_ref().filter(|_| has_call).and_then(Listener::next);
            if let Some(limit) = call.and_then(|call| self.decide(call)) {
                return Ok(ProgramEvent::Broke(limit));
            }
            if let Some(status) = self.status()? {
                let wrote_too_much =
                    status != Status::Exited(0) && folder::exceeds(&self.folder, self.limits.disk);
                return Ok(if wrote_too_much {
                    ProgramEvent::Broke(Limit::Disk)
                } else {
                    ProgramEvent::Ended(status)
                });
            }
            if last_tick.elapsed() >= TICK
                && let Some(event) =
                    self.tick(std::mem::replace(&mut last_tick, Instant::now()).elapsed())
            {
                return Ok(event);
            }
            if self.has_nothing_to_do_but_read() {
                return Ok(ProgramEvent::Waits { is_guess: false });
            }
        }
    }

    /// Whether the listener has a call.
    fn wait(&self) -> bool {
        let outputs = [
            (self.stdout.is_open(), self.stdout.reader.as_fd()),
            (self.stderr.is_open(), self.stderr.reader.as_fd()),
        ];
        let outputs = outputs.into_iter().filter_map(|(is_open, output)| is_open.then_some(output));
        let streams = self
            .listener
            .iter()
            .map(AsFd::as_fd)
            .chain(self.exit.iter().map(AsFd::as_fd))
            .chain(outputs);
        let mut streams: Vec<PollFd> =
            streams.map(|stream| PollFd::from_borrowed_fd(stream, PollFlags::IN)).collect();
        let longest = if self.reading.is_some() { TICK / 10 } else { TICK };
        let _ = rustix::event::poll(
            &mut streams,
            Some(&Timespec { tv_sec: 0, tv_nsec: longest.subsec_nanos().into() }),
        );
        self.listener.is_some() && streams[0].revents().contains(PollFlags::IN)
    }

    fn drain(&mut self) {
        self.stdout.drain();
        self.stderr.drain();
    }

    fn family(&self) -> Family {
        let is_unseen = self.listener.is_none() && self.limits.processes > 0;
        Family::of(self.leader.id(), self.processes_started > 0 || is_unseen)
    }

    /// Returns the limit that the call would break.
    fn decide(&mut self, call: Call) -> Option<Limit> {
        let is_allowed = match call.what {
            Intent::Read => {
                // Descriptor 0 may have become a pipe or a file.
                let is_terminal = std::fs::read_link(format!("/proc/{}/fd/0", call.thread))
                    .map_or(true, |file| file == self.terminal.path);
                if is_terminal && !self.terminal.has_input() && !self.terminal.is_nonblocking() {
                    let earlier = self.reading.replace((call, self.family().processor_time()))?;
                    self.listener.as_ref()?.allow(&earlier.0);
                    return None;
                }
                true
            }
            Intent::StartThread => {
                self.threads_started += 1;
                if self.threads_started > MAX_THREADS && self.family().threads() > MAX_THREADS {
                    return Some(Limit::Threads);
                }
                true
            }
            Intent::StartProcess if self.processes_started >= self.limits.processes => {
                return Some(Limit::Processes);
            }
            Intent::StartProcess => {
                self.processes_started += 1;
                true
            }
            Intent::Signal(target) => Family::of(self.leader.id(), false).contains(target),
        };
        let listener = self.listener.as_ref()?;
        if is_allowed {
            listener.allow(&call)
        } else {
            listener.refuse(&call)
        }
        None
    }

    /// Another thread may still be printing the question.
    fn has_nothing_to_do_but_read(&self) -> bool {
        self.reading.as_ref().is_some_and(|(_, since)| {
            self.threads_started + u64::from(self.processes_started) == 0
                || self.time_used > *since + OTHERS_MAY_WORK
                || !self.family().is_runnable()
        })
    }

    fn tick(&mut self, elapsed: Duration) -> Option<ProgramEvent> {
        let family = self.family();
        self.time_used = self.time_used.max(family.processor_time());
        // Waiting for a processor does not count, so a busy machine changes no verdict.
        if family.is_runnable() {
            self.idle = Duration::ZERO;
        } else {
            self.blocked += elapsed.min(TICK * 10);
            self.idle += elapsed.min(TICK * 2);
        }
        let limit = if self.time_used > self.limits.time {
            Limit::Time
        } else if self.blocked + self.time_used > self.limits.wall_time() {
            Limit::Blocked
        } else if family.resident_bytes() > self.limits.memory {
            Limit::Memory
        } else if folder::exceeds(&self.folder, self.limits.disk) {
            Limit::Disk
        } else {
            return self.unheard_wait(&family);
        };
        Some(ProgramEvent::Broke(limit))
    }

    /// A wait for input that is not a plain read of descriptor 0, or for which there is no listener.
    fn unheard_wait(&mut self, family: &Family) -> Option<ProgramEvent> {
        if !self.is_interactive
            || self.idle.is_zero()
            || self.reading.is_some()
            || self.terminal.has_input()
        {
            return None;
        }
        let is_guess = match family.wait(&self.terminal.path) {
            Wait::Input => false,
            Wait::Unclear if self.idle >= GUESS_AFTER => true,
            _ => return None,
        };
        // It was waiting for the grader.
        self.blocked = self.blocked.saturating_sub(self.idle);
        Some(ProgramEvent::Waits { is_guess })
    }

    /// The leader is not reaped, so its id still names the group.
    fn status(&self) -> Result<Option<Status>, Fault> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = rustix::process::waitid(WaitId::Pid(Pid::from_child(&self.leader.0)), options);
        Ok(status.or_process("wait for the program")?.map(|status| {
            status
                .terminating_signal()
                .map_or(Status::Exited(status.exit_status().unwrap_or(1)), Status::Signalled)
        }))
    }

    fn kill(&mut self) {
        if !std::mem::replace(&mut self.has_ended, true) {
            let _ = self.leader.kill();
            // The others die in their own time, and must not write to the next test's folder.
            let deadline = Instant::now() + TICK * 200;
            while self.processes_started > 0
                && self.family().is_runnable()
                && Instant::now() < deadline
            {
                std::thread::sleep(TICK / 10);
            }
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.kill();
    }
}
