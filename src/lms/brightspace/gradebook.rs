//! The grades, as Brightspace exports and imports them.

use super::Brightspace;
use crate::diagnostic::Diagnostic;
use crate::lms::sheet::{Row, numbers};
use crate::lms::upload::{Column, Field, Gradebook, MinimalFormat, are_usernames};

/// What follows the title in the header of a column of points.
const POINTS: &str = " Points Grade";

impl Gradebook for Brightspace {
    fn description(&self) -> &'static str {
        "the grades as a CSV file with Points grade, Last name and First name (Grades, Export)"
    }

    /// The header reads `Lab 1 Points Grade <Numeric MaxPoints:20 Weight:10>`.
    fn grade_column(&self, rows: &[Row], index: usize) -> Option<Column> {
        let (title, about) = rows[0].cell(index).rsplit_once(POINTS)?;
        let maximum = about
            .split([' ', '<', '>'])
            .find_map(|word| numbers::parse(word.strip_prefix("MaxPoints:")?));
        Some(Column { index, title: title.trim().to_owned(), maximum, ..Column::default() })
    }

    fn minimal_format(&self) -> Result<MinimalFormat, Diagnostic> {
        Ok(MinimalFormat {
            fields: &[
                Field::Id("Username"),
                Field::Grade,
                Field::Constant { header: "End-of-Line Indicator", text: "#" },
            ],
            has_ids: are_usernames,
            grade_header: |title| {
                Ok(if title.contains(POINTS) {
                    title.to_owned()
                } else {
                    format!("{title}{POINTS}")
                })
            },
        })
    }

    fn over_maximum(&self, points: f64, _maximum: f64) -> (f64, String) {
        (points, "will be cut, unless the grade item has Can Exceed".to_owned())
    }
}
