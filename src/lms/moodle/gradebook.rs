//! The grading worksheet of one assignment.

use super::Moodle;
use crate::diagnostic::Diagnostic;
use crate::lms::names::squash;
use crate::lms::sheet::{Row, numbers};
use crate::lms::upload::{Column, Gradebook, MinimalFormat};

impl Gradebook for Moodle {
    fn description(&self) -> &'static str {
        "the assignment's grading worksheet, in English (Grading action, Download grading worksheet)"
    }

    /// The header reads `Grade`. A worksheet with a `Scale` takes words there, not points.
    fn grade_column(&self, rows: &[Row], index: usize) -> Option<Column> {
        let header = &rows[0];
        let position = |name: &str| header.cells.iter().position(|cell| squash(cell) == name);
        let takes_points = position("identifier").is_some() && position("scale").is_none();
        if !takes_points || position("grade") != Some(index) {
            return None;
        }
        Some(Column {
            index,
            title: header.cell(index).to_owned(),
            maximum_column: position("maximumgrade"),
            changeable_column: position("gradecanbechanged"),
            feedback_column: position("feedbackcomments"),
            ..Column::default()
        })
    }

    fn minimal_format(&self) -> Result<MinimalFormat, Diagnostic> {
        Err("Moodle takes grades only in its own worksheet".into())
    }

    fn over_maximum(&self, _points: f64, maximum: f64) -> (f64, String) {
        let shown = numbers::show(maximum, false);
        (maximum, format!("was cut to {shown}, as Moodle would skip the row"))
    }

    fn lists_as_submitted(&self, row: &Row) -> bool {
        row.cells.iter().any(|cell| cell.starts_with("Submitted for grading"))
    }
}
