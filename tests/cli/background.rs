//! A process that runs beside a test, and ends with it at the latest.

use std::fs;
use std::process::{Child, Command, Output};

use tempfile::NamedTempFile;

use crate::support::text;
use crate::waiting::eventually;

/// It prints to files, since a pipe that nobody reads would fill up and stop it.
pub struct Background {
    child: Child,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
}

impl Background {
    pub fn start(command: &mut Command) -> Self {
        let [stdout, stderr] = [(); 2].map(|()| NamedTempFile::new().unwrap());
        command.stdout(stdout.reopen().unwrap()).stderr(stderr.reopen().unwrap());
        Self { child: command.spawn().unwrap(), stdout, stderr }
    }

    pub fn id(&self) -> i32 {
        self.child.id().try_into().unwrap()
    }

    pub fn has_ended(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    /// Waits for a line that holds `words`, and gives the rest of it. If the process ends without
    /// one, the error is all that it printed.
    #[track_caller]
    pub fn wait_for(&mut self, words: &str) -> Result<String, String> {
        eventually(&format!("it prints {words:?}"), || {
            let has_ended = self.has_ended();
            let outputs = [&self.stdout, &self.stderr].map(|file| text(&fs::read(file).unwrap()));
            match outputs.iter().find_map(|output| output.split_once(words)?.1.split_once('\n')) {
                Some((rest, _)) => Some(Ok(rest.to_owned())),
                None => has_ended.then(|| Err(outputs.concat())),
            }
        })
    }

    /// Closes its input, and waits until it ends.
    #[track_caller]
    pub fn finish(&mut self) -> Output {
        drop(self.child.stdin.take());
        let status = eventually("the process ends", || self.child.try_wait().unwrap());
        let [stdout, stderr] = [&self.stdout, &self.stderr].map(|file| fs::read(file).unwrap());
        Output { status, stdout, stderr }
    }

    pub fn kill(&mut self) {
        // Both do nothing to a child that was reaped, whose id may be another's by now.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.kill();
    }
}
