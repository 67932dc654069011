//! Rust.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::messages::frame_at;
use super::{Language, Trial, has_extension};
use crate::observation::{Exception, ExceptionKind};
use crate::submission::SourceFormat;

/// The exit status of a program that panicked.
const PANIC: i32 = 101;

pub struct Rust;

impl SourceFormat for Rust {
    fn name(&self) -> &'static str {
        "Rust"
    }

    fn owns(&self, path: &str) -> bool {
        has_extension(path, &["rs"])
    }
}

impl Language for Rust {
    fn trials(&self) -> &'static [Trial] {
        &[Trial { compilers: &["rustc"], file: "trial.rs", text: "fn main() {}\n" }]
    }

    /// rustup's stand-ins are copies of itself, and need its home folder, which the sandbox hides.
    fn real_tool(&self, name: &str, found: &Path) -> Option<PathBuf> {
        let rustup = found.with_file_name("rustup");
        if rustup.metadata().ok()?.len() != found.metadata().ok()?.len() {
            return None;
        }
        // Away from any submission, whose own files could choose the toolchain.
        let answer = Command::new(&rustup).args(["which", name]).current_dir("/").output().ok()?;
        answer.status.success().then(|| String::from_utf8_lossy(&answer.stdout).trim().into())
    }

    /// A panic names its thread by a number that differs from run to run.
    fn steady_line(&self, line: String) -> String {
        let without_id = |line: &str| {
            let (name, rest) = line.strip_prefix("thread '")?.split_once("' (")?;
            Some(format!("thread '{name}' {}", rest.split_once(") ")?.1))
        };
        without_id(&line).unwrap_or(line)
    }

    fn read_crash(&self, status: i32, stderr: &str) -> Option<Exception> {
        if status != PANIC {
            return None;
        }
        let (place, message) = stderr.split_once(" panicked at ")?.1.split_once('\n')?;
        Some(Exception {
            types: vec!["panic".into()],
            message: message.lines().next().unwrap_or_default().to_owned(),
            frames: Vec::from_iter(frame_at(place)),
            language: self.name(),
            kind: ExceptionKind::Panic,
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_crash_is_read_whatever_surrounds_it(before in "[a-z:() \n]{0,20}", message in "[a-z:() é]{1,20}", line in 1..9999_usize) {
            let stderr = format!("{before}\nthread 'main' panicked at a.rs:{line}:5:\n{message}\nnote: more\n");
            let crash = Rust.read_crash(PANIC, &stderr).unwrap();
            prop_assert_eq!((&crash.message, crash.frames.last().unwrap().line), (&message, line));
            prop_assert!(Rust.read_crash(2, &stderr).is_none());
        }
    }
}
