//! An upload made without a gradebook, where the download's ids are those that the LMS wants.

use super::{Export, Lms, Topic, Upload, numbers};
use crate::class::publish::as_text;
use crate::class::{Source, State, Student};

pub fn write(export: &Export) -> Result<Upload, String> {
    let column = column(export).map_err(|why| {
        format!("{why}; download {} and give it as --gradebook", export.lms.gradebook())
    })?;
    let maximum = numbers::show(export.class.record.max_score, false);
    let mut upload = Upload { column: as_text(&column), ..Upload::default() };
    upload.remarks.push(format!(
        "The scores are out of {maximum}. Give --gradebook to scale them and to add comments."
    ));
    let header: &[&str] = match export.lms {
        Lms::Canvas => &["Student", "ID", "Section", &upload.column],
        Lms::Brightspace => &["Username", &upload.column, "End-of-Line Indicator"],
        _ => &["Username", &upload.column],
    };
    let mut lines = vec![line(header)];
    // Those without a grade get no row, since a blank cell would wipe the grade that they have.
    for standing in &export.class.standings {
        let student = &standing.student;
        if let Some(member) = student.members.first() {
            return Err(format!(
                "{} is known only from the roster, whose ids may not be {}'s; download {} and give it as --gradebook",
                member.label(),
                export.lms,
                export.lms.gradebook()
            ));
        }
        if let Some(points) = export.points(standing, student, &mut upload) {
            if as_text(&student.id) != student.id {
                upload.mention(Topic::NoRow, student);
                continue;
            }
            lines.push(row(export.lms, student, &numbers::show(points, false)));
            upload.grades += 1;
        }
    }
    Ok(Upload { contents: lines.concat().into_bytes(), ..upload })
}

/// The header of the grades, or why no upload can be made.
fn column(export: &Export) -> Result<String, String> {
    let (lms, record) = (export.lms, &export.class.record);
    let title = export.column.unwrap_or(&record.title);
    let mut with_work =
        export.class.standings.iter().filter(|standing| standing.state != State::Missing);
    let has_ids = match (lms, record.source) {
        // Under anonymous grading there are no names, and the ids are made up.
        (Lms::Canvas, Source::Canvas) => with_work.all(|standing| standing.student.name.is_some()),
        (Lms::Blackboard, Source::Blackboard) => true,
        (Lms::Blackboard | Lms::Brightspace, Source::Folder) => {
            with_work.all(|standing| !standing.student.id.contains(' '))
        }
        _ => false,
    };
    match lms {
        Lms::Moodle => Err("Moodle takes grades only in its own worksheet".into()),
        _ if !has_ids => Err(format!("these submissions do not carry the ids that {lms} wants")),
        _ if export.zeroes_missing => {
            Err("--missing zero must not overwrite a grade or an excuse".into())
        }
        Lms::Blackboard if !title.contains('|') => {
            Err("Blackboard knows a column by its number, as in --column 'Lab 1 |90417'".into())
        }
        Lms::Brightspace if !title.contains(" Points Grade") => Ok(format!("{title} Points Grade")),
        _ => Ok(title.to_owned()),
    }
}

fn row(lms: Lms, student: &Student, grade: &str) -> String {
    let name = as_text(student.name.as_deref().unwrap_or_default());
    match lms {
        Lms::Canvas => line(&[&name, &student.id, "", grade]),
        Lms::Brightspace => line(&[&student.id, grade, "#"]),
        _ => line(&[&student.id, grade]),
    }
}

/// Blackboard wants every cell quoted, and the others do not mind.
fn line(cells: &[&str]) -> String {
    let quoted: Vec<_> =
        cells.iter().map(|cell| format!("\"{}\"", cell.replace('"', "\"\""))).collect();
    quoted.join(",") + "\r\n"
}
