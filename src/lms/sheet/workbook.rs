//! The sheets of an `.xlsx` workbook, as rows of text.

use std::io::Cursor;

use calamine::{DataRef, Reader, SheetVisible, Xlsx, XlsxError};

use super::Row;

/// No list of students has more.
const MAX_COLUMNS: usize = 2000;
const MAX_CELLS: usize = 5_000_000;

/// The rows of each sheet that is not hidden. `None` if the file is no such workbook, or too large.
pub fn sheets(bytes: &[u8]) -> Option<Vec<Vec<Row>>> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).ok()?;
    let visible =
        workbook.sheets_metadata().iter().filter(|sheet| sheet.visible == SheetVisible::Visible);
    let names: Vec<String> = visible.map(|sheet| sheet.name.clone()).collect();
    let (mut sheets, mut cells) = (Vec::new(), 0);
    for name in names {
        let mut reader = match workbook.worksheet_cells_reader(&name) {
            Err(XlsxError::NotAWorksheet(_)) => continue,
            reader => reader.ok()?,
        };
        let mut rows: Vec<Row> = Vec::new();
        while let Some(cell) = reader.next_cell_with_formula().ok()? {
            let (row, column) = cell.pos;
            let text = match cell.formula {
                // A program that writes a formula need not work it out. That is no empty cell.
                Some(formula) if cell.value == DataRef::Empty => format!("={formula}"),
                _ => text(&cell.value),
            };
            let (line, column) = (row as usize + 1, column as usize);
            if text.trim().is_empty() || column >= MAX_COLUMNS {
                continue;
            }
            if rows.last().is_none_or(|last| last.line != line) {
                rows.push(Row { line, cells: Vec::new(), spans: Vec::new() });
            }
            let own = &mut rows.last_mut()?.cells;
            cells += (column + 1).saturating_sub(own.len());
            own.resize(own.len().max(column + 1), String::new());
            own[column] = text;
            if cells > MAX_CELLS {
                return None;
            }
        }
        sheets.push(rows);
    }
    Some(sheets)
}

fn text(value: &DataRef) -> String {
    match value {
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::DateTime(length) if length.is_duration() => {
            format!("{}m", (length.as_f64() * 1440.0).round())
        }
        DataRef::DateTime(time) => match time.to_ymd_hms_milli() {
            (..1900, _, _, hour, minute, _, _) => format!("{hour:02}:{minute:02}"),
            (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}
