//! Makes the account of a run that broke a limit the same every time.
//!
//! Where in its loop it was stopped, and how much it had printed by then, depend on the machine.

use crate::limits::Limit;
use crate::observation::{End, Frame, Observation, Stop};
use crate::source::Source;
use crate::submission::Submission;

const LINES_KEPT: usize = 10;
const CHARACTERS_KEPT: usize = 1000;

pub fn steady(submission: &Submission, seen: &mut Observation) {
    if steady_end(submission, &mut seen.end) {
        for text in seen
            .printed
            .last_mut()
            .map(|printed| &mut printed.text)
            .into_iter()
            .chain([&mut seen.stderr])
        {
            let lines =
                text.match_indices('\n').nth(LINES_KEPT - 1).map_or(text.len(), |(end, _)| end + 1);
            let end = text.floor_char_boundary(lines.min(CHARACTERS_KEPT));
            if end < text.len() {
                text.replace_range(end.., "…\n");
            }
        }
    }
}

/// Whether it was a runaway. Its traceback then ends at the loop or the recursion that it was in.
pub fn steady_end(submission: &Submission, end: &mut End) -> bool {
    let frames = match end {
        End::Stopped(Stop::Limit(limit), frames) if *limit != Limit::Blocked => frames,
        End::Raised(error) if error.is_a("MemoryError") => &mut error.frames,
        _ => return false,
    };
    frames.retain(|frame| submission.is_own(&frame.file));
    let mut parsed: Option<(String, Source)> = None;
    let mut enclosing = |frame: &Frame, kind| {
        let source = parsed.take().filter(|(file, _)| *file == frame.file);
        let source = source.or_else(|| {
            Some((frame.file.clone(), Source::parse(submission.source(&frame.file)?)))
        })?;
        parsed.insert(source).1.enclosing(frame.line, kind)
    };
    let is_recursive = |index: &usize| {
        frames[index + 1..].iter().any(|later| later.function == frames[*index].function)
    };
    let in_loop = |index: usize| Some((index, enclosing(&frames[index], "while_statement")?));
    let found = (0..frames.len()).rev().find_map(in_loop).or_else(|| {
        let index = (0..frames.len()).find(is_recursive)?;
        Some((index, enclosing(&frames[index], "function_definition")?))
    });
    if let Some((index, line)) = found {
        frames.truncate(index + 1);
        frames[index].line = line;
    }
    true
}
