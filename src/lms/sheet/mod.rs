//! A table in a CSV or TSV file, as spreadsheets really save it.

pub mod numbers;
mod rows;
pub mod workbook;

use std::path::Path;

use crate::diagnostic::Diagnostic;
use crate::text::{SavedAs, decode_file, unmarked_utf16};
pub use rows::Row;
use rows::Rows;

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

/// New text for one cell. `row` is an index in [`Sheet::rows`].
#[derive(Eq, Ord, PartialEq, PartialOrd)]
pub struct Edit {
    pub row: usize,
    pub column: usize,
    pub text: String,
}

impl Sheet {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        Self::parse(&read_bytes(path)?).map_err(|problem| problem.context(path.display()))
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, Diagnostic> {
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(
                "this is a workbook, such as .xlsx or .ods; open it and save it as CSV".into()
            );
        }
        if let Some(problem) = unmarked_utf16(bytes) {
            return Err(problem.into());
        }
        let (text, saved_as) = decode_file(bytes);
        // On old systems Excel marks the end of a file.
        let body = text.trim_end_matches(['\u{1a}', '\0']);
        if body.contains('\0') {
            return Err("this is not a text file; save it as CSV".into());
        }
        let lines = format!("{body}\n");
        let (delimiter, start) =
            declared_delimiter(body).unwrap_or_else(|| (guess_delimiter(&lines), 0));
        let rows = Rows::new(&lines, start, delimiter).collect::<Result<_, _>>()?;
        Ok(Self { rows, delimiter, text, saved_as })
    }

    /// Whether the file can hold any character.
    pub fn is_unicode(&self) -> bool {
        self.saved_as.encoding.output_encoding() == encoding_rs::UTF_8
    }

    /// The file with some cells replaced. Every other cell keeps its bytes.
    pub fn edited(&self, mut edits: Vec<Edit>) -> Vec<u8> {
        edits.sort();
        let delimiter = char::from(self.delimiter);
        let mut written = String::with_capacity(self.text.len());
        let mut copied = 0;
        for edits in edits.chunk_by(|a, b| a.row == b.row) {
            let spans = &self.rows[edits[0].row].spans;
            let mut last_column = spans.len() - 1;
            let is_all_quoted = self.text[spans[0].clone()].starts_with('"')
                && self.text[spans[last_column].clone()].starts_with('"');
            let end = spans[last_column].end;
            for Edit { column, text, .. } in edits {
                // A short row grows to hold a cell beyond its end.
                let span = spans.get(*column).cloned().unwrap_or(end..end);
                written.push_str(&self.text[copied..span.start]);
                written.extend(std::iter::repeat_n(delimiter, column.saturating_sub(last_column)));
                last_column = last_column.max(*column);
                if is_all_quoted || text.contains([delimiter, '"', '\n']) {
                    written.extend(["\"", &text.replace('"', "\"\""), "\""]);
                } else {
                    written.push_str(text);
                }
                copied = span.end;
            }
        }
        written.push_str(&self.text[copied..]);
        self.saved_as.encode(&written)
    }
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let name = path.display();
    let unreadable = |error| Diagnostic::new(format!("cannot read {name}: {error}"));
    if path.metadata().map_err(unreadable)?.len() > MAX_BYTES {
        return Err(Diagnostic::new(format!("{name} is too large to be a list of students")));
    }
    std::fs::read(path).map_err(unreadable)
}

/// Keeps a spreadsheet from running the text of a cell as a formula.
pub fn defuse_formula(cell: &str) -> String {
    let is_formula =
        cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with(['\t', '\r']);
    if is_formula { format!("'{cell}") } else { cell.to_owned() }
}

/// The delimiter in Excel's `sep=;` line, and where the table starts after it.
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
        assert!(problem.message.starts_with("line 2 opens a quote"), "{problem}");
    }

    #[test]
    fn a_quote_may_follow_padding_and_empty_lines() {
        let sheet = Sheet::parse(b"id,name\n\n \"1\", \"One, Student\"").unwrap();
        assert_eq!(sheet.rows[1].cells, ["1", "One, Student"]);
        assert_eq!(sheet.rows[1].line, 3);
    }

    #[test]
    fn a_short_row_grows_to_hold_its_new_cells() {
        let sheet = Sheet::parse(b"a,b,c,d\r\n1\r\n").unwrap();
        let written = sheet.edited(vec![
            Edit { row: 1, column: 3, text: "x,y".into() },
            Edit { row: 1, column: 2, text: "7".into() },
        ]);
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
            prop_assert_eq!(sheet.edited(Vec::new()), bytes);
            table[1][1].clone_from(&text);
            prop_assert_eq!(cells(&sheet.edited(vec![Edit { row: 1, column: 1, text }])), table);
        }

        #[test]
        fn any_text_gives_rows_in_order_or_an_error(text in "(sep=)?[a学,;\t\"\n\r ]{0,40}") {
            match Sheet::parse(text.as_bytes()) {
                Ok(sheet) => prop_assert!(sheet.rows.is_sorted_by(|a, b| a.line < b.line)),
                Err(problem) => prop_assert!(problem.message.contains("never closed")),
            }
        }
    }
}
