//! The Grade Center, as it is downloaded for working offline.

use super::Blackboard;
use crate::diagnostic::Diagnostic;
use crate::lms::names::squash;
use crate::lms::sheet::{Row, numbers};
use crate::lms::upload::{Column, Field, Gradebook, MinimalFormat, are_usernames};

/// How a column can be shown other than as points.
const NOT_POINTS: [&str; 4] = ["Letter", "Percentage", "Text", "Complete/Incomplete"];

impl Gradebook for Blackboard {
    fn description(&self) -> &'static str {
        "the Grade Center (Work Offline, Download)"
    }

    /// The header reads `Lab 1 [Total Pts: 20 Score] |90417`.
    fn grade_column(&self, rows: &[Row], index: usize) -> Option<Column> {
        let header = &rows[0];
        let (start, id) = header.cell(index).rsplit_once('|')?;
        id.trim().parse::<u64>().ok()?;
        let (title, about) = start.rsplit_once('[').unwrap_or((start, ""));
        let about = about.trim_end().trim_end_matches(']');
        // Calculated columns are worth `up to` some points.
        if about.contains("up to") {
            return None;
        }
        // The columns for feedback stand between this grade and the next.
        let following = |name: &str| {
            (index + 1..header.cells.len())
                .take_while(|next| !header.cell(*next).contains('|'))
                .find(|next| squash(header.cell(*next)) == name)
        };
        Some(Column {
            index,
            title: title.trim().to_owned(),
            shown_as: NOT_POINTS.into_iter().find(|kind| about.ends_with(kind)),
            maximum: about.split_whitespace().find_map(numbers::parse),
            feedback_column: following("feedbacktolearner").or_else(|| following("feedbacktouser")),
            feedback_format_column: following("feedbackformat"),
            ..Column::default()
        })
    }

    fn minimal_format(&self) -> Result<MinimalFormat, Diagnostic> {
        Ok(MinimalFormat {
            fields: &[Field::Id("Username"), Field::Grade],
            has_ids: |source, students| source.is(&Blackboard) || are_usernames(source, students),
            grade_header,
        })
    }
}

fn grade_header(title: &str) -> Result<String, Diagnostic> {
    if !title.contains('|') {
        return Err("Blackboard knows a column by its number, as in --column 'Lab 1 |90417'".into());
    }
    Ok(title.to_owned())
}
