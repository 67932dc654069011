//! Java.

use std::path::Path;

use super::messages::{ON_RECURSION, frame_at};
use super::{Language, Trial, has_extension};
use crate::limits::Limits;
use crate::observation::{Exception, ExceptionKind, Frame};
use crate::submission::SourceFormat;

/// The exit status of a JVM whose main thread threw.
const UNCAUGHT: i32 = 1;
const MAX_FRAMES: usize = 60;

pub struct Java;

impl SourceFormat for Java {
    fn name(&self) -> &'static str {
        "Java"
    }

    fn owns(&self, path: &str) -> bool {
        has_extension(path, &["java"])
    }
}

impl Language for Java {
    fn trials(&self) -> &'static [Trial] {
        &[Trial { compilers: &["javac"], file: "Trial.java", text: "class Trial {}\n" }]
    }

    fn environment(&self, limits: &Limits, folder: &Path) -> Vec<(&'static str, String)> {
        // Left to itself, a JVM sizes its heap and its threads by the machine, and not by the limits.
        let options = format!(
            "-Xmx{}m -Xms8m -Xss8m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData \
             -Dfile.encoding=UTF-8 -Djava.io.tmpdir=\"{}\"",
            (limits.memory >> 20) * 2 / 3,
            folder.display()
        );
        vec![("JAVA_TOOL_OPTIONS", options)]
    }

    fn steady_line(&self, line: String) -> String {
        if line.starts_with("Picked up JAVA_TOOL_OPTIONS") { String::new() } else { line }
    }

    fn read_crash(&self, status: i32, stderr: &str) -> Option<Exception> {
        if status != UNCAUGHT {
            return None;
        }
        let mut lines = stderr.split_once("Exception in thread \"main\" ")?.1.lines();
        let first = lines.next()?;
        let (class, message) = first.split_once(": ").unwrap_or((first, ""));
        let mut frames: Vec<Frame> = lines.filter_map(read_frame).take(MAX_FRAMES).collect();
        frames.reverse();
        let mut error = Exception {
            types: vec![class.rsplit(['.', '$']).next()?.to_owned()],
            message: message.to_owned(),
            frames,
            language: self.name(),
            kind: ExceptionKind::Ordinary,
        };
        if error.name() == "OutOfMemoryError" {
            error.kind = ExceptionKind::OutOfMemory;
            // A transcript may expect it under this name in any language.
            error.types.push("MemoryError".into());
        }
        Some(error)
    }

    fn advise_on_error(&self, error: &Exception) -> Option<&'static str> {
        (error.name() == "StackOverflowError").then_some(ON_RECURSION)
    }
}

/// From a line such as `at Lab.evens(Lab.java:7)`.
fn read_frame(line: &str) -> Option<Frame> {
    let (method, place) = line.trim().strip_prefix("at ")?.split_once('(')?;
    Some(Frame { function: method.rsplit('.').next()?.to_owned(), ..frame_at(place)? })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_crash_is_read_whatever_surrounds_it(before in "[a-z:() \n]{0,20}", message in "[a-z:() é]{1,20}", line in 1..9999_usize) {
            let stderr = format!("{before}Exception in thread \"main\" a.b.Oops: {message}\n\tat A.f(A.java:{line})\n\tat A.main(A.java:1)\n");
            let crash = Java.read_crash(UNCAUGHT, &stderr).unwrap();
            prop_assert_eq!((&crash.message, crash.frames.last().unwrap().line), (&message, line));
            prop_assert!(Java.read_crash(2, &stderr).is_none());
        }
    }
}
