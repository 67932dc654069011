//! Writes grades and comments into the gradebook that the instructor downloaded.

use super::column::Column;
use super::{Export, Lms, Topic, Upload, numbers};
use crate::class::matching::{share_id, share_name, squash};
use crate::class::roster::{self, Person, Roster};
use crate::class::sheet::Sheet;
use crate::class::{Source, Standing, State, Student};

const EXCUSED: [&str; 4] = ["ex", "excused", "exempt", "exempted"];

struct Filling<'a> {
    export: &'a Export<'a>,
    sheet: &'a Sheet,
    column: Column,
    with_comma: bool,
    changes: Vec<(usize, usize, String)>,
    upload: Upload,
}

pub fn fill(export: &Export, sheet: &Sheet) -> Result<Upload, String> {
    let header = roster::header(sheet)
        .map_err(|problem| format!("{problem}. The file should be {}", export.lms.gradebook()))?;
    let rows = &sheet.rows[header..];
    let column = Column::find(export, rows)?;
    let mut upload = Upload { column: rows[0].cell(column.index).to_owned(), ..Upload::default() };
    if rows[0].line > 1 {
        upload.remarks.push(format!(
            "The header is in line {}. Remove the lines above it before you upload.",
            rows[0].line
        ));
    }
    let with_comma = numbers::uses_decimal_comma(rows, sheet.delimiter);
    let mut filling = Filling { export, sheet, column, with_comma, changes: Vec::new(), upload };
    filling.fill(&Roster::of(sheet)?);
    Ok(Upload { contents: sheet.with_cells(filling.changes), ..filling.upload })
}

/// Each student as this gradebook may know them, with a team's members in place of the team.
fn recipients<'a>(export: &Export<'a>) -> (Vec<Student>, Vec<&'a Standing>) {
    // These numbers mean nothing outside their own LMS, and Brightspace's not even there.
    let has_foreign_ids = match export.class.record.source {
        Source::Brightspace => true,
        source @ (Source::Canvas | Source::Moodle) => source != export.lms.source(),
        _ => false,
    };
    let mut all = Vec::new();
    for standing in &export.class.standings {
        let mut student = standing.student.clone();
        if !student.members.is_empty() {
            all.extend(student.members.into_iter().map(|member| (member, standing)));
            continue;
        }
        if let Some(name) =
            student.name.as_ref().filter(|_| has_foreign_ids && standing.state != State::Missing)
        {
            student.id.clone_from(name);
        }
        all.push((student, standing));
    }
    all.into_iter().unzip()
}

impl Filling<'_> {
    fn fill(&mut self, roster: &Roster) {
        let (students, standings) = recipients(self.export);
        let places = roster.assign(&students);
        let mut has_row = vec![false; students.len()];
        let mut without_work = Vec::new();
        let mut may_hide_work = false;
        for (person, place) in roster.people.iter().zip(places) {
            let Some(index) = place else {
                without_work.push((person, Topic::NoStudent));
                continue;
            };
            let (student, standing) = (&students[index], standings[index]);
            has_row[index] = true;
            if standing.state == State::Missing {
                without_work.push((person, Topic::Missing));
                continue;
            }
            may_hide_work |= self.question_match(person, student);
            self.give_grade(person, standing);
        }
        for index in (0..students.len()).filter(|index| !has_row[*index]) {
            let is_missing = standings[index].state == State::Missing;
            may_hide_work |= !is_missing;
            self.upload
                .mention(if is_missing { Topic::Missing } else { Topic::NoRow }, &students[index]);
        }
        for (person, topic) in without_work {
            self.settle_absence(person, topic, may_hide_work);
        }
    }

    /// Names a match that deserves a look. True if the work may also be that of other rows.
    fn question_match(&mut self, person: &Person, student: &Student) -> bool {
        let listed = &person.student;
        if person.is_in_team(student) {
            return false;
        }
        if !share_id(listed, student) {
            // Brightspace's download holds no id that its gradebook knows.
            if self.export.class.record.source != Source::Brightspace {
                self.upload.mention(Topic::MatchedByName, listed);
            }
            return false;
        }
        let is_unlike = listed.name.is_some() && !share_name(listed, student);
        let is_canvas = self.export.class.record.source == Source::Canvas;
        let Some(name) = student.name.as_ref().filter(|_| is_canvas && is_unlike) else {
            return false;
        };
        let doubt = format!(
            "The work came under the name {name}. If that is a group, give `grade` a --roster with a `group` column, so that every member gets the grade."
        );
        self.upload.mention_with(Topic::Doubt, listed, &doubt);
        true
    }

    fn give_grade(&mut self, person: &Person, standing: &Standing) {
        let (row, student) = (self.row_of(person), &person.student);
        if EXCUSED.contains(&squash(self.old_grade(row)).as_str()) {
            return self.upload.mention(Topic::Excused, student);
        }
        let Some(points) = self.export.points(standing, student, &mut self.upload) else { return };
        let points = self.fit_to_maximum(points, row, student);
        if self.set_grade(row, points, student)
            && let Some(comment) =
                standing.comment.as_deref().filter(|comment| !comment.trim().is_empty())
        {
            self.add_feedback(row, comment);
        }
    }

    fn settle_absence(&mut self, person: &Person, topic: Topic, may_hide_work: bool) {
        let (row, student) = (self.row_of(person), &person.student);
        let old = self.old_grade(row).to_owned();
        if !self.export.zeroes_missing {
            self.upload.mention(topic, student);
        } else if !["", "-"].contains(&old.as_str()) {
            // A grade, an excuse or `Needs Grading`: the LMS knows more than the download did.
            self.upload.mention_with(topic, student, &old);
        } else if may_hide_work || self.is_listed_as_submitted(row) {
            self.upload.mention(Topic::ZeroWithheld, student);
        } else if self.set_grade(row, 0.0, student) {
            self.upload.mention(Topic::Zeroed, student);
        }
    }

    fn is_listed_as_submitted(&self, row: usize) -> bool {
        let cells = &self.sheet.rows[row].cells;
        self.export.lms == Lms::Moodle
            && cells.iter().any(|cell| cell.starts_with("Submitted for grading"))
    }

    fn fit_to_maximum(&mut self, points: f64, row: usize, student: &Student) -> f64 {
        let own_maximum = self.export.class.record.max_score;
        let maximum = self.column.maximum(&self.sheet.rows[row]).filter(|_| own_maximum > 0.0);
        let show = |points| numbers::show(points, false);
        let Some(maximum) = maximum else {
            self.remark(format!(
                "The gradebook gives no maximum, so the scores are out of {}.",
                show(own_maximum)
            ));
            return points;
        };
        if maximum != own_maximum {
            self.remark(format!(
                "Scores out of {} were scaled to the gradebook's {}.",
                show(own_maximum),
                show(maximum)
            ));
        }
        let scaled = points * maximum / own_maximum;
        let (kept, detail) = match self.export.lms {
            _ if scaled < maximum + 0.005 => return scaled,
            Lms::Moodle => {
                (maximum, format!("was cut to {}, as Moodle would skip the row", show(maximum)))
            }
            Lms::Brightspace => {
                (scaled, "will be cut, unless the grade item has Can Exceed".to_owned())
            }
            Lms::Canvas | Lms::Blackboard => (scaled, format!("of {}", show(maximum))),
        };
        self.upload.mention_with(
            Topic::OverMaximum,
            student,
            &format!("{} {detail}", show(scaled)),
        );
        kept
    }

    /// False if the LMS would not take it.
    fn set_grade(&mut self, row: usize, points: f64, student: &Student) -> bool {
        let changeable =
            self.column.changeable_column.map(|column| self.sheet.rows[row].cell(column));
        if changeable.is_some_and(|cell| cell.eq_ignore_ascii_case("no")) {
            self.upload.mention(Topic::Locked, student);
            return false;
        }
        let grade = numbers::show(points, self.with_comma);
        let old =
            numbers::parse(self.old_grade(row)).map(|old| numbers::show(old, self.with_comma));
        if let Some(old) = old.filter(|old| *old != grade) {
            self.upload.mention_with(Topic::Replaced, student, &format!("{old} by {grade}"));
        }
        self.changes.push((row, self.column.index, grade));
        self.upload.grades += 1;
        true
    }

    /// Feedback that is already there stays.
    fn add_feedback(&mut self, row: usize, comment: &str) {
        let Some(column) = self.column.feedback_column else {
            return self
                .remark("The file has no column for feedback, so comments were left out.".into());
        };
        let (old, new) =
            (self.sheet.rows[row].cell(column), as_html(comment, self.sheet.is_unicode()));
        if !old.contains(&new) {
            self.changes.push((
                row,
                column,
                if old.is_empty() { new } else { format!("{old}<br>{new}") },
            ));
            self.changes.extend(
                self.column.feedback_format_column.map(|column| (row, column, "HTML".into())),
            );
        }
    }

    fn remark(&mut self, remark: String) {
        if !self.upload.remarks.contains(&remark) {
            self.upload.remarks.push(remark);
        }
    }

    fn row_of(&self, person: &Person) -> usize {
        self.sheet.rows.partition_point(|row| row.line < person.line)
    }

    fn old_grade(&self, row: usize) -> &str {
        self.sheet.rows[row].cell(self.column.index)
    }
}

/// Both LMSs show feedback as HTML, so an entity keeps a spreadsheet from taking it for a formula.
fn as_html(comment: &str, is_unicode: bool) -> String {
    let escape = |(index, character): (usize, char)| match character {
        '\n' => "<br>".to_owned(),
        '\t' => " ".to_owned(),
        _ if character.is_control() => String::new(),
        '=' | '+' | '-' | '@' if index == 0 => format!("&#{};", u32::from(character)),
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '&' => "&amp;".to_owned(),
        _ if !is_unicode && !character.is_ascii() => format!("&#{};", u32::from(character)),
        _ => character.to_string(),
    };
    let is_blank = |character: char| character.is_whitespace() || character.is_control();
    comment.trim_matches(is_blank).chars().enumerate().map(escape).collect()
}
