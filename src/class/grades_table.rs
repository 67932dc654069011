//! `grades.csv`: a row for each student, and a column for each test.

use super::Class;
use super::student_grade::StudentGrade;
use crate::fault::{Fault, OrFault};
use crate::lms::defuse_formula;
use crate::text::visible;

const FIXED_COLUMNS: [&str; 8] =
    ["student", "name", "score", "max_score", "status", "pending", "days_late", "penalty"];

pub fn to_csv(class: &Class) -> Result<Vec<u8>, Fault> {
    let mut header = Vec::from(FIXED_COLUMNS.map(str::to_owned));
    // The prefix is there because a test may have the name of a fixed column.
    header.extend(class.record.tests.iter().map(|test| format!("test: {}", test.name)));
    let rows = class.grades.iter().map(|grade| row(class, grade));
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in std::iter::once(header).chain(rows) {
        writer
            .write_record(row.iter().map(|cell| defuse_formula(cell)))
            .or_setup("make a table")?;
    }
    writer.into_inner().or_setup("make a table")
}

fn row(class: &Class, grade: &StudentGrade) -> Vec<String> {
    let mut row = vec![
        visible(&grade.student.id),
        visible(grade.student.name.as_deref().unwrap_or_default()),
        number_or_blank(grade.score),
        class.record.max_score.to_string(),
        grade.state.word().to_owned(),
        grade.pending.to_string(),
        grade.lateness.cell(),
        grade.penalty.to_string(),
    ];
    for line in &grade.lines {
        row.push(if line.is_open { String::new() } else { number_or_blank(line.score) });
    }
    // Someone who handed in nothing has no lines.
    row.resize(FIXED_COLUMNS.len() + class.record.tests.len(), String::new());
    row
}

fn number_or_blank(points: Option<f64>) -> String {
    points.map(|points| points.to_string()).unwrap_or_default()
}
