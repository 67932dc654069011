//! The process that runs the instructor's Python, apart from every student's.

use std::path::Path;
use std::time::Duration;

use include_dir::{Dir, include_dir};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::interpreter::Interpreter;
use super::protocol::frames_in_dump;
use crate::embedded;
use crate::fault::{Fault, OrFault};
use crate::limits::{Limit, Limits};
use crate::sandbox::{Event, Scratch, Spawned, Status, Watched, explain_signal, signals, trusted};
use crate::spec::Document;
use crate::text::show_time;

static HOST: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/language/python/host");

pub struct Host {
    watched: Watched,
    time: Duration,
    _scratch: Scratch,
}

/// The text of `checks.py`, which need not exist.
#[derive(Serialize)]
pub struct Checks<'a> {
    pub folder: &'a Path,
    pub source: &'a str,
}

impl<'a> From<&'a Document> for Checks<'a> {
    fn from(document: &'a Document) -> Self {
        Self { folder: document.path.parent().unwrap_or(Path::new(".")), source: &document.text }
    }
}

impl Host {
    pub fn start(interpreter: &Interpreter) -> Result<Self, Fault> {
        let mut scratch = Scratch::create()?;
        scratch.share(embedded::files(&HOST))?;
        let (process, pipes) = Spawned::with_pipes(|descriptors| {
            let mut command = trusted(&interpreter.executable, descriptors);
            command
                .args(["-S", "-B"])
                .arg(scratch.shared().join("host.py"))
                .args(&interpreter.path);
            command
                .env("PYTHONHASHSEED", "0")
                .env("PYTHONUTF8", "1")
                .env_remove("PYTHONPATH")
                .env_remove("PYTHONOPTIMIZE");
            command
        })?;
        let watched = Watched::new(process, pipes, Limits::default(), scratch.work());
        Ok(Self { watched, time: Duration::ZERO, _scratch: scratch })
    }

    /// Starts a job that may use `time`, not counting the time for which it waits for gradelark.
    pub fn begin(&mut self, job: &impl Serialize, time: Duration) -> Result<(), Fault> {
        self.time = time;
        // Starting Python is not the instructor's time.
        let time = time + Duration::from_millis(250);
        self.watched.renew(Limits {
            time,
            memory: 4 << 30,
            output: 16 << 20,
            disk: u64::MAX,
            processes: 0,
        });
        self.send(job)
    }

    pub fn send(&mut self, message: &impl Serialize) -> Result<(), Fault> {
        self.watched.send(&serde_json::to_vec(message).or_setup("describe the job to Python")?);
        Ok(())
    }

    pub fn receive<T: DeserializeOwned>(&mut self) -> Result<T, Fault> {
        let problem = match self.watched.next()? {
            Event::Message(message) => {
                return serde_json::from_slice(&message).map_err(|error| {
                    Fault::Spec(format!("checks.py made a bad request: {error}"))
                });
            }
            Event::Ended(Status::Signalled(signals::KILL)) => {
                return Err(Fault::Process("the process of checks.py was killed".into()));
            }
            Event::Ended(Status::Signalled(signal)) => {
                format!("crashed with {}", explain_signal(signal))
            }
            Event::Ended(Status::Exited(status)) => format!("exited with status {status}"),
            Event::Broke(Limit::Time | Limit::Blocked) => {
                format!("ran for more than its {}", show_time(self.time))
            }
            Event::Broke(Limit::Memory) => "used too much memory".into(),
            Event::Broke(_) | Event::OversizedMessage => "wrote too much".into(),
            Event::ReadsStdin => "waited for input".into(),
        };
        let frames = frames_in_dump(&self.watched.stop()?, "");
        let place = frames
            .iter()
            .rfind(|frame| frame.file == "checks.py")
            .map(|frame| format!(", at line {} of checks.py", frame.line));
        Err(Fault::Spec(format!("the spec's own Python {problem}{}", place.unwrap_or_default())))
    }
}
