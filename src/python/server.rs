//! Gradelark's side of the zygote and its keepers.

use std::cell::RefCell;
use std::io::{self, BufRead, BufReader, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::{Command, Stdio};
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::session::failed_to_start;
use crate::fault::{Fault, OrFault};
use crate::sandbox::{Pipes, Process, Spawned, Status, check_interrupt, send_descriptors};

/// Importing a spec's packages from a slow disk is the longest that a server ever takes.
const PATIENCE: Duration = Duration::from_secs(120);

/// A socket that carries orders one way and a line in answer to each the other.
struct Control(BufReader<UnixStream>);

impl Control {
    fn pair() -> io::Result<(Self, OwnedFd)> {
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(Duration::from_millis(100)))?;
        Ok((Self(BufReader::with_capacity(64, ours)), theirs.into()))
    }

    fn send(&self, order: &str, descriptors: &[BorrowedFd]) -> Result<(), Fault> {
        send_descriptors(self.0.get_ref(), order.as_bytes(), descriptors)
            .or_process("reach the fork server")
    }

    fn answer(&mut self) -> Result<String, Fault> {
        let (asked, mut line) = (Instant::now(), String::new());
        loop {
            match self.0.read_line(&mut line) {
                Ok(0) => return Err(Fault::Process("the fork server ended unexpectedly".into())),
                Ok(_) => return Ok(line.trim_end().to_owned()),
                Err(error)
                    if error.kind() == io::ErrorKind::WouldBlock && asked.elapsed() < PATIENCE =>
                {
                    check_interrupt()?
                }
                Err(error) => return Err(error).or_process("hear from the fork server"),
            }
        }
    }
}

/// The zygote, and the keeper of the current submission.
#[derive(Default)]
pub struct ForkServer {
    keeper: Option<Keeper>,
    zygote: Option<Zygote>,
}

impl ForkServer {
    pub fn is_started(&self) -> bool {
        self.zygote.is_some()
    }

    pub fn start(&mut self, command: Command) -> Result<(), Fault> {
        self.zygote = Some(Zygote::start(command)?);
        Ok(())
    }

    pub fn end_keeper(&mut self) {
        self.keeper = None;
    }

    /// `imports` are the slow standard modules that the submission uses.
    pub fn fork(&mut self, imports: &[&str]) -> Result<(Box<dyn Process>, Pipes), Fault> {
        let zygote = self.zygote.as_ref().expect("the server is started first");
        let keeper = self.keeper.take().map_or_else(|| zygote.keeper(), Ok)?;
        self.keeper.insert(keeper).fork(imports)
    }
}

struct Zygote {
    process: Spawned,
    control: Control,
}

impl Zygote {
    fn start(mut command: Command) -> Result<Self, Fault> {
        let (control, theirs) = Control::pair().or_setup("make a socket")?;
        command.stdin(theirs).stdout(Stdio::piped()).stderr(Stdio::piped());
        let process = Spawned(command.spawn().or_setup("start Python in the sandbox")?);
        drop(command);
        let mut zygote = Self { process, control };
        match zygote.control.answer() {
            Ok(_) => Ok(zygote),
            Err(Fault::Interrupted) => Err(Fault::Interrupted),
            Err(_) => {
                let mut stderr = Vec::new();
                zygote.process.ask_whereabouts()?;
                zygote
                    .process
                    .0
                    .stderr
                    .take()
                    .map(|pipe| pipe.take(64 << 10).read_to_end(&mut stderr));
                Err(failed_to_start(&stderr))
            }
        }
    }

    fn keeper(&self) -> Result<Keeper, Fault> {
        let (control, theirs) = Control::pair().or_setup("make a socket")?;
        self.control.send("keeper", &[theirs.as_fd()])?;
        Ok(Keeper(Rc::new(RefCell::new(KeeperState { control, forks: 0, spare: None }))))
    }
}

impl Drop for Zygote {
    fn drop(&mut self) {
        let _ = self.process.kill();
    }
}

/// It ends, and its children with it, when the last of these and of its children is dropped.
#[derive(Clone)]
struct Keeper(Rc<RefCell<KeeperState>>);

struct KeeperState {
    control: Control,
    forks: usize,
    /// The next child, forked while the last one runs. Its id is read before any later answer.
    spare: Option<(Pipes, Option<i32>)>,
}

impl KeeperState {
    fn order_fork(&mut self) -> Result<(), Fault> {
        let (pipes, theirs) = Pipes::open().or_setup("make pipes")?;
        self.control.send("fork", &theirs.each_ref().map(AsFd::as_fd))?;
        self.spare = Some((pipes, None));
        Ok(())
    }

    fn settle(&mut self) -> Result<(), Fault> {
        if let Some((_, pid @ None)) = &mut self.spare {
            *pid = Some(self.control.answer()?.parse().or_process("understand the fork server")?);
        }
        Ok(())
    }
}

impl Keeper {
    fn fork(&self, imports: &[&str]) -> Result<(Box<dyn Process>, Pipes), Fault> {
        let mut state = self.0.borrow_mut();
        if state.spare.is_none() {
            state.order_fork()?;
        }
        state.settle()?;
        let Some((pipes, Some(pid))) = state.spare.take() else {
            unreachable!("the spare was just settled")
        };
        state.forks += 1;
        if state.forks == 2 && !imports.is_empty() {
            state.control.send(&format!("import {}", imports.join(" ")), &[])?;
            state.control.answer()?;
        }
        // A submission with one run would only waste the spare.
        if state.forks > 1 {
            state.order_fork()?;
        }
        Ok((Box::new(Forked { keeper: self.clone(), pid }), pipes))
    }
}

struct Forked {
    keeper: Keeper,
    pid: i32,
}

impl Forked {
    fn ask(&self, order: &str) -> Result<String, Fault> {
        let mut state = self.keeper.0.borrow_mut();
        state.settle()?;
        state.control.send(&format!("{order} {}", self.pid), &[])?;
        state.control.answer()
    }
}

impl Process for Forked {
    fn id(&self) -> i32 {
        self.pid
    }

    fn try_wait(&mut self) -> Result<Option<Status>, Fault> {
        let code = self.ask("poll")?.parse::<i32>().ok();
        Ok(code.map(|code| if code < 0 { Status::Signalled(-code) } else { Status::Exited(code) }))
    }

    fn ask_whereabouts(&mut self) -> Result<(), Fault> {
        self.ask("ask").map(drop)
    }

    fn kill(&mut self) -> Result<(), Fault> {
        self.ask("kill").map(drop)
    }
}
