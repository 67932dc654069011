//! A table in a CSV or TSV file, as spreadsheets really save it.

use std::ops::Range;
use std::path::Path;

use crate::text::{SavedAs, decode_file};

const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];
const MAX_BYTES: u64 = 256 << 20;
/// How many rows are looked at to find the delimiter.
const SAMPLE_ROWS: usize = 50;

pub struct Sheet {
    /// Without the blank ones.
    pub rows: Vec<Row>,
    pub delimiter: u8,
    text: String,
    saved_as: SavedAs,
}

pub struct Row {
    /// Where it starts in the file, from 1.
    pub line: usize,
    pub cells: Vec<String>,
    /// Where each cell stands in the text, with its quotes.
    spans: Vec<Range<usize>>,
}

impl Row {
    /// Without padding, and empty beyond the end of a short row.
    pub fn cell(&self, column: usize) -> &str {
        let is_padding =
            |character: char| character.is_whitespace() || "\u{feff}\u{200b}".contains(character);
        self.cells.get(column).map_or("", |cell| cell.trim_matches(is_padding))
    }
}

impl Sheet {
    pub fn read(path: &Path) -> Result<Self, String> {
        let unreadable = |error| format!("cannot read {}: {error}", path.display());
        if path.metadata().map_err(unreadable)?.len() > MAX_BYTES {
            return Err(format!("{} is too large to be a list of students", path.display()));
        }
        let bytes = std::fs::read(path).map_err(unreadable)?;
        Self::parse(&bytes).map_err(|problem| format!("{}: {problem}", path.display()))
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(
                "this is a workbook, such as .xlsx or .ods; open it and save it as CSV".into()
            );
        }
        let (text, saved_as) = decode_file(bytes);
        // Excel's mark for the end of a file, on old systems.
        let body = text.trim_end_matches(['\u{1a}', '\0']);
        if body.contains('\0') {
            return Err("this is not a text file; save it as CSV".into());
        }
        let (delimiter, start) =
            declared_delimiter(body).unwrap_or_else(|| (guess_delimiter(body), 0));
        let rows = Rows::new(body, start, delimiter).collect::<Result<_, _>>()?;
        Ok(Self { rows, delimiter, text, saved_as })
    }

    /// Whether the file can hold any character.
    pub fn is_unicode(&self) -> bool {
        self.saved_as.encoding != encoding_rs::WINDOWS_1252
    }

    /// The file with some cells replaced, given as (row, column, text). Every other cell keeps its bytes.
    pub fn with_cells(&self, mut changes: Vec<(usize, usize, String)>) -> Vec<u8> {
        changes.sort();
        let delimiter = char::from(self.delimiter);
        let mut written = String::with_capacity(self.text.len());
        let mut done = 0;
        for changes in changes.chunk_by(|a, b| a.0 == b.0) {
            let spans = &self.rows[changes[0].0].spans;
            let mut last_column = spans.len() - 1;
            let is_all_quoted = self.text[spans[0].clone()].starts_with('"')
                && self.text[spans[last_column].clone()].starts_with('"');
            let end = spans[last_column].end;
            for (_, column, text) in changes {
                let span = spans.get(*column).cloned().unwrap_or(end..end);
                written.push_str(&self.text[done..span.start]);
                written.extend(std::iter::repeat_n(delimiter, column.saturating_sub(last_column)));
                last_column = last_column.max(*column);
                if is_all_quoted || text.contains([delimiter, '"', '\n']) {
                    written.extend(["\"", &text.replace('"', "\"\""), "\""]);
                } else {
                    written.push_str(text);
                }
                done = span.end;
            }
        }
        written.push_str(&self.text[done..]);
        self.saved_as.encode(&written)
    }
}

/// Excel's `sep=;` line, and where the table starts after it.
fn declared_delimiter(text: &str) -> Option<(u8, usize)> {
    let (line, _) = text.split_once('\n')?;
    let start = line.trim_start_matches('"').as_bytes().get(..5)?;
    (start[..4].eq_ignore_ascii_case(b"sep=") && start[4].is_ascii())
        .then_some((start[4], line.len() + 1))
}

/// The one under which most rows have the same number of cells, and then the most cells.
fn guess_delimiter(text: &str) -> u8 {
    let merit = |delimiter: &u8| {
        let rows = Rows::new(text, 0, *delimiter).take(SAMPLE_ROWS).flatten();
        let widths: Vec<usize> =
            rows.map(|row| row.cells.len()).filter(|width| *width > 1).collect();
        let alike = |width: &usize| widths.iter().filter(|other| *other == width).count();
        // Rows that lack their empty last cells still speak for the delimiter.
        (widths.len(), widths.iter().map(|width| (alike(width), *width)).max())
    };
    DELIMITERS.into_iter().rev().max_by_key(merit).unwrap_or(b',')
}

/// Not the `csv` crate: it hides where a cell stands, and reads an unclosed quote to the end of the file.
struct Rows<'a> {
    text: &'a str,
    position: usize,
    line: usize,
    delimiter: char,
}

impl<'a> Rows<'a> {
    fn new(text: &'a str, position: usize, delimiter: u8) -> Self {
        Self { text, position, line: 1 + usize::from(position > 0), delimiter: delimiter.into() }
    }

    fn cell(&mut self) -> Result<String, String> {
        let mut rest = &self.text[self.position..];
        let mut cell = String::new();
        let unpadded =
            rest.trim_start_matches(|character| character == ' ' && self.delimiter != ' ');
        if let Some(mut quoted) = unpadded.strip_prefix('"') {
            rest = loop {
                let Some((inside, after)) = quoted.split_once('"') else {
                    self.position = self.text.len();
                    return Err(format!(
                        "line {} opens a quote that is never closed; close or remove it",
                        self.line
                    ));
                };
                cell.push_str(inside);
                let Some(more) = after.strip_prefix('"') else { break after };
                cell.push('"');
                quoted = more;
            };
            self.line += cell.matches('\n').count();
        }
        let end = rest.find([self.delimiter, '\n']).unwrap_or(rest.len());
        cell.push_str(&rest[..end]);
        self.position = self.text.len() - rest.len() + end;
        Ok(cell)
    }

    fn row(&mut self) -> Result<Row, String> {
        let mut row = Row { line: self.line, cells: Vec::new(), spans: Vec::new() };
        loop {
            let start = self.position;
            row.cells.push(self.cell()?);
            row.spans.push(start..self.position);
            let goes_on = self.text[self.position..].starts_with(self.delimiter);
            self.position += 1;
            if !goes_on {
                self.line += 1;
                return Ok(row);
            }
        }
    }
}

impl Iterator for Rows<'_> {
    type Item = Result<Row, String>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.position < self.text.len() {
            match self.row() {
                Ok(row) if (0..row.cells.len()).all(|column| row.cell(column).is_empty()) => {}
                other => return Some(other),
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn cells(bytes: &[u8]) -> Vec<Vec<String>> {
        Sheet::parse(bytes).unwrap().rows.into_iter().map(|row| row.cells).collect()
    }

    #[test]
    fn commas_in_names_and_titles_do_not_hide_the_delimiter() {
        let rows = cells(b"Lab 1, spring\nid;name\n1;One, Student\n2;Two, Student, Jr.\n");
        assert_eq!(rows[2], ["1", "One, Student"]);
        assert_eq!(cells(b"id\tname\n1\tOne, Student, Jr.\n")[1], ["1", "One, Student, Jr."]);
    }

    #[test]
    fn an_open_quote_is_an_error_and_swallows_nobody() {
        let problem = Sheet::parse(b"id,name\n1,\"One\n2,Two\n").err().unwrap();
        assert!(problem.starts_with("line 2 opens a quote"), "{problem}");
    }

    #[test]
    fn a_short_row_grows_to_hold_its_new_cells() {
        let sheet = Sheet::parse(b"a,b,c,d\r\n1\r\n").unwrap();
        let written = sheet.with_cells(vec![(1, 3, "x,y".into()), (1, 2, "7".into())]);
        assert_eq!(written, b"a,b,c,d\r\n1,,7,\"x,y\"\r\n");
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_table_is_read_back_and_one_cell_changes_alone(
            mut table in prop::collection::vec(prop::collection::vec("[a-z][a-c学é ,;\t\"\n]{0,6}", 3), 1..6),
            delimiter in prop::sample::select(&DELIMITERS[..]),
            is_utf16: bool,
            text in "[a-z][a-c学 ,;\t\"\n]{0,6}",
        ) {
            table.insert(0, ["id", "name", "grade"].map(String::from).to_vec());
            let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
            table.iter().for_each(|row| writer.write_record(row).unwrap());
            let mut bytes = writer.into_inner().unwrap();
            if is_utf16 {
                let text = format!("\u{feff}{}", String::from_utf8(bytes).unwrap());
                bytes = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            }
            prop_assert_eq!(&cells(&bytes), &table);
            let sheet = Sheet::parse(&bytes).unwrap();
            prop_assert_eq!(sheet.with_cells(Vec::new()), bytes);
            table[1][1].clone_from(&text);
            prop_assert_eq!(cells(&sheet.with_cells(vec![(1, 1, text)])), table);
        }

        #[test]
        fn any_text_gives_rows_in_order_or_an_error(text in "(sep=)?[a学,;\t\"\n\r ]{0,40}") {
            match Sheet::parse(text.as_bytes()) {
                Ok(sheet) => prop_assert!(sheet.rows.is_sorted_by(|a, b| a.line < b.line)),
                Err(problem) => prop_assert!(problem.contains("never closed")),
            }
        }
    }
}
