//! Parses delimited text into rows that know where their cells stand.
//!
//! This drives `csv_core`, the parser inside the `csv` crate, one cell at a time. The crate's own
//! reader hides where a cell stands, and takes an unclosed quote to run to the end of the file.

use std::ops::Range;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder, Terminator};

use crate::diagnostic::Diagnostic;

pub struct Row {
    /// Where it starts in the file, from 1.
    pub line: usize,
    pub cells: Vec<String>,
    /// Where each cell stands in the text, with its quotes.
    pub(super) spans: Vec<Range<usize>>,
}

impl Row {
    /// Without padding, and empty beyond the end of a short row.
    pub fn cell(&self, column: usize) -> &str {
        let is_padding =
            |character: char| character.is_whitespace() || "\u{feff}\u{200b}".contains(character);
        self.cells.get(column).map_or("", |cell| cell.trim_matches(is_padding))
    }

    fn is_blank(&self) -> bool {
        (0..self.cells.len()).all(|column| self.cell(column).is_empty())
    }
}

/// The rows that are not blank.
pub struct Rows<'a> {
    text: &'a str,
    position: usize,
    line: usize,
    delimiter: u8,
    parser: Reader,
    /// Long enough for any cell.
    buffer: Vec<u8>,
}

impl<'a> Rows<'a> {
    /// `text` must end with a line break, and `start` must be the start of a line.
    pub fn new(text: &'a str, start: usize, delimiter: u8) -> Self {
        let mut parser =
            ReaderBuilder::new().delimiter(delimiter).terminator(Terminator::Any(b'\n')).build();
        let mut buffer = vec![0; text.len() + 1];
        // The parser drops a byte order mark from its first input, but this text is decoded already.
        parser.read_field(b"\n", &mut buffer);
        let line = 1 + text[..start].matches('\n').count();
        Self { text, position: start, line, delimiter, parser, buffer }
    }

    fn read_row(&mut self) -> Result<Row, Diagnostic> {
        let mut row = Row { line: self.line, cells: Vec::new(), spans: Vec::new() };
        loop {
            let start = self.position;
            self.skip_padding_before_quote();
            let rest = &self.text.as_bytes()[self.position..];
            let (result, read, written) = self.parser.read_field(rest, &mut self.buffer);
            self.position += read;
            // Only an open quote keeps the last line break from ending a cell.
            let ReadFieldResult::Field { record_end } = result else {
                return Err(Diagnostic::new(format!(
                    "line {} opens a quote that is never closed; close or remove it",
                    self.line
                )));
            };
            self.line += self.text[start..self.position].matches('\n').count();
            row.cells.push(String::from_utf8_lossy(&self.buffer[..written]).into_owned());
            // The last byte that was read is the delimiter or the line break.
            row.spans.push(start..self.position - 1);
            if record_end {
                return Ok(row);
            }
        }
    }

    /// People type `1, "One, Student"`, where the parser would take the quotes for text.
    fn skip_padding_before_quote(&mut self) {
        let unpadded = self.text[self.position..].trim_start_matches(' ');
        if self.delimiter != b' ' && unpadded.starts_with('"') {
            self.position = self.text.len() - unpadded.len();
        }
    }
}

impl Iterator for Rows<'_> {
    type Item = Result<Row, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.position < self.text.len() {
            // The parser would count an empty line as part of the next cell.
            if self.text[self.position..].starts_with('\n') {
                self.position += 1;
                self.line += 1;
                continue;
            }
            let row = self.read_row();
            if !row.as_ref().is_ok_and(Row::is_blank) {
                return Some(row);
            }
        }
        None
    }
}
