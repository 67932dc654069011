//! Takes the prompts out of what a program printed while it read `stdin`, for `prompts = false`.
//!
//! No typed line stands between them and the rest, so they are found by where the program read.

use std::ops::Range;

use super::text::{self, Mismatch};
use crate::observation::Printed;
use crate::spec::Matching;
use crate::transcript::Pattern;

/// What a prompt ends in.
const MARKS: [char; 5] = [':', '?', '>', '=', '：'];
/// Words by which a prompt is told from a label, in a transcript that does not mark its prompts.
const REQUESTS: [&str; 8] = ["?", ">", "enter", "input", "type", "give", "choose", "please"];
const MOST_ON_A_LINE: usize = 20;

/// How much of the text before a read is taken for its prompt. Each takes more than the last.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Reach {
    /// The argument of `input`, or an unfinished line that ends in a mark.
    Plain,
    /// Also a whole line that ends in a mark.
    Question,
    /// Also any unfinished line.
    Unfinished,
    /// Also any line above a read that has no prompt of its own.
    Line,
}

/// The text matches if any way of removing the prompts makes it match.
pub fn mismatch(expected: &Pattern, printed: &Printed, matching: &Matching) -> Option<Mismatch> {
    text::mismatch(expected, &printed.text, matching)?;
    let mut furthest = None;
    for reach in [Reach::Plain, Reach::Question, Reach::Unfinished, Reach::Line] {
        let prompts = prompts(printed, reach);
        let text = without(&printed.text, &prompts);
        let mut readings = vec![(expected.clone(), Vec::new())];
        if let Some(literal) = expected.as_literal() {
            let guesses = guess_prompts(literal, &prompts_by_line(&printed.text, &prompts));
            readings.extend(
                guesses
                    .into_iter()
                    .map(|spans| (Pattern::literal(&without(literal, &spans)), spans)),
            );
        }
        for (expected, removed) in readings {
            let at = text::mismatch(&expected, &text, matching)?;
            let at = Mismatch {
                got: restored(at.got, &prompts),
                expected: restored(at.expected, &removed),
            };
            furthest = furthest.max(Some(at));
        }
    }
    furthest
}

/// The prompts that `record` marks as such.
pub fn recorded_prompts(printed: &Printed) -> Vec<Range<usize>> {
    prompts(printed, Reach::Question)
}

/// Whether a transcript of this text would be taken to begin a line with a prompt.
pub fn looks_prompted(text: &str) -> bool {
    text.lines().any(|line| leading_prompt(line).is_some())
}

/// One span for each read, which is empty if it had no prompt.
fn prompts(printed: &Printed, reach: Reach) -> Vec<Range<usize>> {
    let mut start = 0;
    let spans = printed.piped_reads.iter().map(|read| {
        let offset = std::mem::replace(&mut start, read.at);
        let span =
            prompt_in(printed.text.get(offset..read.at).unwrap_or_default(), &read.prompt, reach);
        offset + span.start..offset + span.end
    });
    spans.collect()
}

/// `text` is all that was printed since the read before.
fn prompt_in(text: &str, argument: &str, reach: Reach) -> Range<usize> {
    let line_start = |end: usize| text[..end].rfind('\n').map_or(0, |newline| newline + 1);
    let is_marked = |text: &str| text.trim_end().ends_with(MARKS);
    let unfinished = line_start(text.len());
    let mut start = match text.strip_suffix(argument) {
        Some(before) if !argument.is_empty() => before.len(),
        _ if is_marked(&text[unfinished..]) => unfinished,
        _ => text.len(),
    };
    if reach >= Reach::Unfinished {
        start = start.min(unfinished);
    }
    let above = text[..start].trim_end();
    let has_words = text[start..].chars().any(char::is_alphanumeric);
    if reach >= Reach::Question && !has_words && (is_marked(above) || reach == Reach::Line) {
        start = line_start(above.len());
    }
    start..text.len()
}

/// For each line that is left without the `prompts`, how many stood before it on that line or above.
/// Reads that had no prompt make it `Some(0)`.
fn prompts_by_line(text: &str, prompts: &[Range<usize>]) -> Vec<Option<usize>> {
    let (mut counts, mut offset) = (vec![None], 0);
    for prompt in prompts {
        let finished = text[offset..prompt.start].split_inclusive('\n');
        let finished = finished.filter(|line| line.ends_with('\n') && !line.trim().is_empty());
        counts.extend(finished.map(|_| None));
        *counts.last_mut().expect("it starts with one").get_or_insert(0) +=
            usize::from(!prompt.is_empty());
        offset = prompt.end;
    }
    counts
}

/// Where a transcript that was written without marking its prompts may have them: at the start of
/// the lines before which the program read. One guess takes one from each, the next two, and so on.
fn guess_prompts(expected: &str, counts: &[Option<usize>]) -> Vec<Vec<Range<usize>>> {
    let guess = move |most: usize| {
        let (mut spans, mut counts, mut offset) = (Vec::new(), counts.iter(), 0);
        let (mut count, mut taken) = (counts.next(), 0);
        for line in expected.split_inclusive('\n') {
            let mut rest = line;
            while let (Some(Some(own)), Some(prompt)) = (count, leading_prompt(rest)) {
                let asks = REQUESTS.iter().any(|word| prompt.to_lowercase().contains(word));
                if taken == most || !(taken < *own || asks) {
                    break;
                }
                (rest, taken) = (&rest[prompt.len()..], taken + 1);
            }
            spans.push(offset..offset + line.len() - rest.len());
            offset += line.len();
            if !rest.trim().is_empty() {
                (count, taken) = (counts.next(), 0);
            }
        }
        spans
    };
    let mut guesses: Vec<_> = (1..=MOST_ON_A_LINE).map(guess).collect();
    guesses.dedup();
    guesses
}

/// Up to the first marks on the line, with the spaces after them.
fn leading_prompt(line: &str) -> Option<&str> {
    let rest = line[line.find(MARKS)?..].trim_start_matches(MARKS).trim_start_matches(' ');
    Some(&line[..line.len() - rest.len()])
}

fn without(text: &str, spans: &[Range<usize>]) -> String {
    let (mut kept, mut offset) = (String::new(), 0);
    for span in spans {
        kept += &text[offset..span.start];
        offset = span.end;
    }
    kept + &text[offset..]
}

/// The place in a whole text of an `offset` in that text `without` the `spans`.
fn restored(offset: usize, spans: &[Range<usize>]) -> usize {
    spans.iter().fold(
        offset,
        |offset, span| if span.start <= offset { offset + span.len() } else { offset },
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::observation::PipedRead;

    /// Each prompt is followed by a read, and then by its answer on a line.
    fn printed(turns: &[(String, u8)]) -> Printed {
        let mut printed = Printed::default();
        for (prompt, answer) in turns {
            printed.text += prompt;
            printed.piped_reads.push(PipedRead { at: printed.text.len(), prompt: prompt.clone() });
            printed.text += &format!("{answer}\n");
        }
        printed
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn only_the_answers_count(turns in prop::collection::vec(("[a-zé 0-9]{1,6}: ", "[a-zé0-9]{1,6}[:?]? ?", 0..99_u8), 1..5)) {
            let matching = Matching { prompts: false, ..Matching::default() };
            let reference: Vec<_> = turns.iter().map(|turn| (turn.0.clone(), turn.2)).collect();
            let mut student: Vec<_> = turns.iter().map(|turn| (turn.1.clone(), turn.2)).collect();
            let expected = Pattern::literal(&printed(&reference).text);
            prop_assert_eq!(mismatch(&expected, &printed(&student), &matching), None);
            student[0].1 += 100;
            let wrong = printed(&student);
            let at = mismatch(&expected, &wrong, &matching).unwrap();
            prop_assert!(wrong.text.is_char_boundary(at.got));
        }
    }
}
