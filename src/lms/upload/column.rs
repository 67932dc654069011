//! The columns of grades in a gradebook, and the choice of the assignment's own.

use crate::diagnostic::Diagnostic;
use crate::lms::names::squash;
use crate::lms::sheet::{Row, numbers};
use crate::text::list;

/// A column of grades, and the indexes of the columns that go with it.
#[derive(Clone, Default)]
pub struct Column {
    pub index: usize,
    /// The assignment's name, without what the system adds to the header.
    pub title: String,
    /// How its grades are shown, if not as points. Then it cannot be filled in.
    pub shown_as: Option<&'static str>,
    /// Whether the system gives each assignment a file of its own, so that the title means nothing.
    pub is_whole_gradebook: bool,
    pub maximum: Option<f64>,
    /// For a system that gives the maximum in each row.
    pub maximum_column: Option<usize>,
    /// Reads `No` where a grade is locked.
    pub changeable_column: Option<usize>,
    pub feedback_column: Option<usize>,
    pub feedback_format_column: Option<usize>,
}

impl Column {
    pub(super) fn maximum(&self, row: &Row) -> Option<f64> {
        let own = self.maximum_column.and_then(|column| numbers::parse(row.cell(column)));
        own.or(self.maximum).filter(|maximum| *maximum > 0.0)
    }

    pub(super) fn is_locked(&self, row: &Row) -> bool {
        self.changeable_column.is_some_and(|column| {
            ["no", "nein", "non"].contains(&squash(row.cell(column)).as_str())
        })
    }
}

/// The column named `wanted`: by its whole header, else by its title, else by that title loosely.
pub fn choose(all: &[Column], header: &Row, wanted: &str) -> Result<Column, Diagnostic> {
    let rules: [&dyn Fn(&Column) -> bool; 3] = [
        &|column| header.cell(column.index) == wanted.trim(),
        &|column| column.title == wanted.trim(),
        &|column| squash(&column.title) == squash(wanted),
    ];
    for fits in rules {
        let (fitting, unusable): (Vec<&Column>, Vec<&Column>) =
            all.iter().filter(|column| fits(column)).partition(|column| column.shown_as.is_none());
        if let ([], [Column { title, shown_as: Some(kind), .. }, ..]) =
            (&fitting[..], &unusable[..])
        {
            return Err(Diagnostic::new(format!(
                "the column `{title}` holds no points, as it is shown as {kind}; show it as a score, and download the file again"
            )));
        }
        match fitting[..] {
            [] => {}
            [only] => return Ok(only.clone()),
            _ => {
                let headers = choices(fitting.iter().map(|column| header.cell(column.index)));
                return Err(Diagnostic::new(format!(
                    "several columns are named `{wanted}`; give --column with {headers}"
                )));
            }
        }
    }
    let titles = choices(
        all.iter().filter(|column| column.shown_as.is_none()).map(|column| column.title.as_str()),
    );
    Err(Diagnostic::new(format!("no column is named `{wanted}`; give --column with {titles}")))
}

fn choices<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let quoted: Vec<String> = names.map(|name| format!("`{name}`")).collect();
    list(&quoted, "or")
}
