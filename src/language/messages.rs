//! What the messages of compilers and runtimes have in common.

use crate::observation::Frame;

pub const ON_RECURSION: &str =
    "Check that it has a base case, and that every call comes closer to it.";

/// From `file:line`, whatever follows.
pub fn frame_at(place: &str) -> Option<Frame> {
    let (file, rest) = place.trim().trim_start_matches("--> ").split_once(':')?;
    let line = rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
    Some(Frame::at(file.trim_start_matches("./"), line))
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
    let place = lines.iter().take(2).find_map(|line| frame_at(line));
    (lines, place)
}
