//! Finds the assignment's column in a gradebook.

use super::{Export, Lms, numbers};
use crate::class::matching::squash;
use crate::class::roster::is_about_columns;
use crate::class::sheet::Row;
use crate::text::list;

/// How Blackboard can show a column other than as points.
const NOT_POINTS: [&str; 4] = ["Letter", "Percentage", "Text", "Complete/Incomplete"];

#[derive(Default)]
pub struct Column {
    pub index: usize,
    title: String,
    maximum: Option<f64>,
    /// Moodle gives the maximum in each row.
    maximum_column: Option<usize>,
    pub changeable_column: Option<usize>,
    pub feedback_column: Option<usize>,
    pub feedback_format_column: Option<usize>,
}

impl Column {
    /// `rows` starts with the header.
    pub fn find(export: &Export, rows: &[Row]) -> Result<Self, String> {
        let (header, lms) = (&rows[0], export.lms);
        let read = match lms {
            Lms::Canvas => canvas,
            Lms::Moodle => moodle,
            Lms::Blackboard => blackboard,
            Lms::Brightspace => brightspace,
        };
        let mut all: Vec<Self> =
            (0..header.cells.len()).filter_map(|index| read(rows, index)).collect();
        if all.is_empty() {
            return Err(format!(
                "no column holds points as {lms} writes them; check --to, or download {}",
                lms.gradebook()
            ));
        }
        let wanted = export.column.unwrap_or(&export.class.record.title);
        let tests: [&dyn Fn(&Self) -> bool; 3] = [
            &|column| header.cell(column.index) == wanted.trim(),
            &|column| column.title == wanted.trim(),
            &|column| squash(&column.title) == squash(wanted),
        ];
        let fitting =
            tests.iter().map(|fits| (0..all.len()).filter(|index| fits(&all[*index])).collect());
        let fitting: Vec<usize> =
            fitting.into_iter().find(|found: &Vec<_>| !found.is_empty()).unwrap_or_default();
        match fitting[..] {
            [only] => Ok(all.swap_remove(only)),
            [] if all.len() == 1 && export.column.is_none() => Ok(all.swap_remove(0)),
            [] => {
                let titles: Vec<_> =
                    all.iter().map(|column| format!("`{}`", column.title)).collect();
                Err(format!(
                    "no column is named `{wanted}`; give --column with {}",
                    list(&titles, "or")
                ))
            }
            _ => {
                let headers: Vec<_> = fitting
                    .iter()
                    .map(|index| format!("`{}`", header.cell(all[*index].index)))
                    .collect();
                Err(format!(
                    "several columns are named `{wanted}`; give --column with {}",
                    list(&headers, "or")
                ))
            }
        }
    }

    pub fn maximum(&self, row: &Row) -> Option<f64> {
        let own = self.maximum_column.and_then(|column| numbers::parse(row.cell(column)));
        own.or(self.maximum).filter(|maximum| *maximum > 0.0)
    }
}

fn position(header: &Row, name: &str) -> Option<usize> {
    header.cells.iter().position(|cell| squash(cell) == name)
}

/// `Lab 1 (5512)`
fn canvas(rows: &[Row], index: usize) -> Option<Column> {
    let (title, id) = rows[0].cell(index).strip_suffix(')')?.rsplit_once('(')?;
    id.parse::<u64>().ok()?;
    let points = rows.iter().find(|row| is_about_columns(row));
    let maximum = points.and_then(|row| numbers::parse(row.cell(index)));
    Some(Column { index, title: title.trim().to_owned(), maximum, ..Column::default() })
}

fn moodle(rows: &[Row], index: usize) -> Option<Column> {
    let header = &rows[0];
    let is_worksheet =
        position(header, "identifier").is_some() && position(header, "scale").is_none();
    (is_worksheet && position(header, "grade") == Some(index)).then(|| Column {
        index,
        title: header.cell(index).to_owned(),
        maximum_column: position(header, "maximumgrade"),
        changeable_column: position(header, "gradecanbechanged"),
        feedback_column: position(header, "feedbackcomments"),
        ..Column::default()
    })
}

/// `Lab 1 [Total Pts: 20 Score] |90417`
fn blackboard(rows: &[Row], index: usize) -> Option<Column> {
    let header = &rows[0];
    let (start, id) = header.cell(index).rsplit_once('|')?;
    id.trim().parse::<u64>().ok()?;
    let (title, about) = start.rsplit_once('[').unwrap_or((start, ""));
    let about = about.trim_end().trim_end_matches(']');
    // Calculated columns are worth `up to` some points.
    if about.contains("up to") || NOT_POINTS.iter().any(|kind| about.ends_with(kind)) {
        return None;
    }
    let following = |name: &str| {
        let own =
            (index + 1..header.cells.len()).take_while(|next| !header.cell(*next).contains('|'));
        own.into_iter().find(|next| squash(header.cell(*next)) == name)
    };
    Some(Column {
        index,
        title: title.trim().to_owned(),
        maximum: about.split_whitespace().find_map(numbers::parse),
        feedback_column: following("feedbacktolearner").or_else(|| following("feedbacktouser")),
        feedback_format_column: following("feedbackformat"),
        ..Column::default()
    })
}

/// `Lab 1 Points Grade <Numeric MaxPoints:20 Weight:10>`
fn brightspace(rows: &[Row], index: usize) -> Option<Column> {
    let (title, about) = rows[0].cell(index).rsplit_once(" Points Grade")?;
    let maximum = about
        .split([' ', '<', '>'])
        .find_map(|word| numbers::parse(word.strip_prefix("MaxPoints:")?));
    Some(Column { index, title: title.trim().to_owned(), maximum, ..Column::default() })
}
