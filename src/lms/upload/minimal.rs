//! An upload made without a gradebook, where the download's ids are those that the LMS wants.

use csv::{QuoteStyle, Terminator, WriterBuilder};

use super::Export;
use super::gradebook::{Field, MinimalFormat};
use super::outcome::{Topic, Upload};
use crate::diagnostic::Diagnostic;
use crate::lms::Student;
use crate::lms::sheet::{defuse_formula, numbers};
use crate::text::visible;

pub fn write(export: &Export) -> Result<Upload, Diagnostic> {
    if export.grades.students.iter().any(|grade| grade.has_work() && grade.student.is_anonymous) {
        return Err(
            "this work is anonymous; download it again once the names are shown, and grade that"
                .into(),
        );
    }
    let (fields, grade_header) = layout(export).map_err(|why| {
        let gradebook = export.to.description();
        Diagnostic::new(format!("{why}; download {gradebook} and give it as --gradebook"))
    })?;
    let mut upload = Upload { column: defuse_formula(&grade_header), ..Upload::default() };
    upload.remark(format!(
        "The scores are out of {}. Give --gradebook to scale them and to add comments.",
        numbers::show(export.grades.max_score, false)
    ));
    let mut rows = vec![header(fields, &upload.column)];
    // Those without a grade get no row, since a blank cell would wipe the grade that they have.
    for grade in &export.grades.students {
        let student = grade.student;
        let Some(points) = export.release(grade, student, &mut upload) else { continue };
        // An id that looks like a formula, or holds a control character, can be neither written as it is nor changed.
        if defuse_formula(&visible(&student.id)) != student.id {
            upload.mention(Topic::NoRow, student);
            continue;
        }
        rows.push(row(fields, student, points));
        upload.grades += 1;
    }
    Ok(Upload { contents: to_csv(&rows), ..upload })
}

/// The columns and the header of the grades, or why only a gradebook will do.
fn layout(export: &Export) -> Result<(&'static [Field], String), Diagnostic> {
    let MinimalFormat { fields, has_ids, grade_header } = export.to.minimal_format()?;
    let (lms, grades) = (export.to.name(), &export.grades);
    let with_work = grades.students.iter().filter(|grade| grade.has_work());
    let with_work: Vec<&Student> = with_work.map(|grade| grade.student).collect();
    if !has_ids(grades.source, &with_work) {
        let why = format!("these submissions do not carry the ids that {lms} wants");
        return Err(Diagnostic::new(why));
    }
    if export.zeroes_missing {
        return Err("--missing zero must not overwrite a grade or an excuse".into());
    }
    let grade_header = grade_header(export.column.unwrap_or(grades.title))?;
    if let Some(member) = grades.students.iter().find_map(|grade| grade.student.members.first()) {
        return Err(Diagnostic::new(format!(
            "{} is known only from the roster, whose ids may not be {lms}'s",
            member.label()
        )));
    }
    Ok((fields, grade_header))
}

fn header(fields: &[Field], grade_header: &str) -> Vec<String> {
    let cell = |field: &Field| match *field {
        Field::Name(header) | Field::Id(header) | Field::Constant { header, .. } => header,
        Field::Grade => grade_header,
    };
    fields.iter().map(cell).map(str::to_owned).collect()
}

fn row(fields: &[Field], student: &Student, points: f64) -> Vec<String> {
    let cell = |field: &Field| match *field {
        Field::Name(_) => defuse_formula(&visible(student.name.as_deref().unwrap_or_default())),
        Field::Id(_) => student.id.clone(),
        Field::Grade => numbers::show(points, false),
        Field::Constant { text, .. } => text.to_owned(),
    };
    fields.iter().map(cell).collect()
}

/// Some systems want every cell quoted, and the others do not mind.
fn to_csv(rows: &[Vec<String>]) -> Vec<u8> {
    let mut writer = WriterBuilder::new()
        .quote_style(QuoteStyle::Always)
        .terminator(Terminator::CRLF)
        .from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).expect("every row has the same fields");
    }
    writer.into_inner().expect("writing to memory cannot fail")
}
