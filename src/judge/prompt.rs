//! Takes the prompt off the text before a read, for `prompts = false`.
//!
//! Where it is not plain what the prompt is, each reading is offered, the likeliest first.

use crate::observation::Printed;
use crate::transcript::{Pattern, Piece};

pub fn printed_without(printed: &Printed) -> Vec<&str> {
    let (before, last_line) = split_last_line(&printed.text);
    let mut readings = vec![before];
    if !printed.prompt.is_empty()
        && let Some(without_prompt) = printed.text.strip_suffix(&printed.prompt)
    {
        readings.push(without_prompt);
    }
    // If the last line is empty or only a mark such as "> ", the question is on the line above.
    if !last_line.chars().any(char::is_alphanumeric) {
        readings.push(split_last_line(before.trim_end()).0);
    }
    readings
}

pub fn expected_without(expected: &Pattern) -> Vec<Pattern> {
    let mut pieces = expected.pieces.clone();
    let mut prompt_has_words = false;
    while let Some(piece) = pieces.pop() {
        let Piece::Text(text) = piece else {
            if piece == Piece::Anything {
                pieces.push(piece);
                break;
            }
            prompt_has_words = true;
            continue;
        };
        let (before, prompt) = split_last_line(&text);
        prompt_has_words |= prompt.chars().any(char::is_alphanumeric);
        if !before.is_empty() {
            pieces.push(Piece::Text(before.to_owned()));
            break;
        }
    }
    let mut readings = vec![Pattern { pieces: pieces.clone() }];
    // Dropping any line here could hide a wrong answer, so it has to look like a question.
    if !prompt_has_words
        && let Some(Piece::Text(text)) = pieces.last_mut()
        && text.trim_end().ends_with([':', '?', '>'])
    {
        *text = split_last_line(text.trim_end()).0.to_owned();
        readings.push(Pattern { pieces });
    }
    readings
}

fn split_last_line(text: &str) -> (&str, &str) {
    text.split_at(text.rfind('\n').map_or(0, |newline| newline + 1))
}
