//! A notebook as one text, with a line above each cell that gives its number. Numbers count from 1.

use std::ops::Range;

use super::{Cell, is_notebook, magics};
use crate::text::clip;

/// A heading has no word, so that no rule takes it for the student's comment.
const HEADING: (&str, &str) = ("# ── ", " ──");
/// A pasted picture can be one line of a text cell.
const MAX_TEXT_LINE: usize = 5000;

fn number_in(line: &str) -> Option<usize> {
    line.strip_prefix(HEADING.0)?.strip_suffix(HEADING.1)?.parse().ok()
}

/// Whether this line of a script or a listing stands above a cell.
pub fn is_heading(line: &str) -> bool {
    line.starts_with(HEADING.0) && line.ends_with(HEADING.1)
}

/// The source of a cell of code, as plain Python.
pub fn python_of(source: &str) -> String {
    // With a space, a line of the student's cannot pass for a heading.
    let ended = |line: String| if number_in(&line).is_some() { line + " \n" } else { line + "\n" };
    magics::as_python(source).into_iter().map(ended).collect()
}

/// Python, in which each line of text is blank.
pub fn of_code(cells: &[Cell]) -> String {
    let part = |(number, cell): (usize, &Cell)| {
        let body = match cell.is_code() {
            true => python_of(&cell.source),
            false => "\n".repeat(cell.source.lines().count()),
        };
        format!("{}{number}{}\n{body}", HEADING.0, HEADING.1)
    };
    (1..).zip(cells).map(part).collect()
}

/// The code as it was written, and the text as comments.
pub fn of_all(cells: &[Cell]) -> String {
    let mut listing = String::new();
    for (number, cell) in (1..).zip(cells) {
        let kind = if cell.is_code() { "" } else { ", text" };
        listing += &format!("{}cell {number}{kind}{}\n", HEADING.0, HEADING.1);
        for line in cell.source.lines() {
            listing += &match cell.is_code() {
                true => format!("{line}\n"),
                false => format!("# {}\n", clip(line, MAX_TEXT_LINE)),
            };
        }
    }
    listing
}

/// Each cell's number, and the indexes of its lines in the script.
pub fn cell_lines(script: &str) -> Vec<(usize, Range<usize>)> {
    let mut cells: Vec<(usize, Range<usize>)> = Vec::new();
    for (index, line) in script.lines().enumerate() {
        match (number_in(line), cells.last_mut()) {
            (Some(number), _) => cells.push((number, index + 1..index + 1)),
            (None, Some((_, lines))) => lines.end += 1,
            (None, None) => cells.push((1, 0..1)),
        }
    }
    cells
}

/// The cell that holds a line of the script, and which of its own lines that is.
pub fn cell_and_line(script: &str, line: usize) -> Option<(usize, usize)> {
    let headings = (1..line).zip(script.lines());
    let (at, cell) = headings.filter_map(|(at, text)| Some((at, number_in(text)?))).last()?;
    Some((cell, line - at))
}

/// What follows the word "line" for a line of `text`: `7`, or in a notebook `2 of cell 5`.
pub fn line_label(file: &str, text: &str, line: usize) -> String {
    match is_notebook(file).then(|| cell_and_line(text, line)).flatten() {
        Some((cell, line)) => format!("{line} of cell {cell}"),
        None => line.to_string(),
    }
}
