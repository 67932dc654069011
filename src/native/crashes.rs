//! Reads what compilers and runtimes write when something is wrong.

use crate::observation::{Exception, Frame};

const RUST_PANIC: i32 = 101;
const MAX_FRAMES: usize = 60;

/// An uncaught Java exception or a Rust panic, which is a crash and not a deliberate exit.
pub fn uncaught(status: i32, stderr: &str) -> Option<Exception> {
    match status {
        1 => java_exception(stderr.split_once("Exception in thread \"main\" ")?.1),
        RUST_PANIC => {
            let (place, message) = stderr.split_once(" panicked at ")?.1.split_once('\n')?;
            let message = message.lines().next().unwrap_or_default().to_owned();
            Some(Exception {
                types: vec!["panic".into()],
                message,
                frames: Vec::from_iter(frame(place)),
            })
        }
        _ => None,
    }
}

fn java_exception(trace: &str) -> Option<Exception> {
    let mut lines = trace.lines();
    let first = lines.next()?;
    let (class, message) = first.split_once(": ").unwrap_or((first, ""));
    let calls = lines.filter_map(|line| line.trim().strip_prefix("at ")?.split_once('('));
    let in_method = |(method, place): (&str, &str)| {
        Some(Frame { function: method.rsplit('.').next()?.to_owned(), ..frame(place)? })
    };
    let mut frames: Vec<Frame> = calls.filter_map(in_method).take(MAX_FRAMES).collect();
    frames.reverse();
    let mut types = vec![class.rsplit(['.', '$']).next()?.to_owned()];
    // Under Python's names too, so that they are explained in the same words.
    types.extend((types[0] == "OutOfMemoryError").then(|| "MemoryError".into()));
    Some(Exception { types, message: message.to_owned(), frames })
}

/// From `file:line`, whatever follows.
fn frame(place: &str) -> Option<Frame> {
    let (file, rest) = place.trim().trim_start_matches("--> ").split_once(':')?;
    let line = rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
    Some(Frame { file: file.trim_start_matches("./").to_owned(), line, function: String::new() })
}

/// A compiler's output from its first error on, and the place of that error.
pub fn first_error(output: &str) -> (Vec<&str>, Option<Frame>) {
    let lines: Vec<&str> = output.lines().collect();
    let is_error = |line: &&str| {
        line.starts_with("error")
            || line.contains("error: ")
            || line.contains("undefined reference")
    };
    let lines = lines[lines.iter().position(is_error).unwrap_or(0)..].to_vec();
    let place = lines.iter().take(2).find_map(|line| frame(line));
    (lines, place)
}

/// Rust names a panicking thread by a number that differs from run to run.
pub fn without_thread_id(line: &str) -> String {
    let parts = line.strip_prefix("thread '").and_then(|rest| rest.split_once("' ("));
    match parts.and_then(|(name, rest)| Some((name, rest.split_once(") ")?.1))) {
        Some((name, rest)) => format!("thread '{name}' {rest}"),
        None => line.to_owned(),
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
            let java = format!("{before}Exception in thread \"main\" a.b.Oops: {message}\n\tat A.f(A.java:{line})\n\tat A.main(A.java:1)\n");
            let rust = format!("{before}\nthread 'main' panicked at a.rs:{line}:5:\n{message}\nnote: more\n");
            for (status, stderr) in [(1, java), (RUST_PANIC, rust)] {
                let crash = uncaught(status, &stderr).unwrap();
                prop_assert_eq!((&crash.message, crash.frames.last().unwrap().line), (&message, line));
                prop_assert!(uncaught(2, &stderr).is_none());
            }
        }
    }
}
