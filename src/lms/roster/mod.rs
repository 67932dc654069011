//! Who is in the class: an instructor's own list, or the gradebook of an LMS.

mod columns;
mod matching;

use std::collections::HashMap;

use super::names::squash;
use super::sheet::{Row, Sheet, workbook};
use super::{SYSTEMS, Standing, Student};
use crate::diagnostic::Diagnostic;
use crate::text::clip;
use columns::Columns;
pub use columns::{Header, Holds, sounds_like_a_time};
pub use matching::{share_id, share_name};

/// How far down the header may stand, below a title and the like.
const MAX_TITLE_ROWS: usize = 30;

/// The shortest word for a participant that is written without a space after it.
const MIN_LABEL: usize = 9;

pub struct Roster {
    /// Never empty.
    pub people: Vec<Person>,
    /// The headers of its columns, in order, with what each is for.
    pub headers: Vec<(String, Purpose)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    People,
    Times,
    Unknown,
}

/// One row of a roster.
#[derive(Clone, Debug, Default)]
pub struct Person {
    pub student: Student,
    pub line: usize,
    /// The hand-in time, as it is written in the file.
    pub submitted: Option<String>,
    /// Each is a length of time or a new due time, as it is written in the file.
    pub extensions: Vec<String>,
    /// As an extension, but it may also be the usual due time.
    pub due: Option<String>,
    pub standing: Standing,
    pub group: Option<String>,
}

impl Roster {
    /// Of a workbook, the first sheet that lists students is read.
    pub fn parse(bytes: &[u8]) -> Result<Self, Diagnostic> {
        let Some(sheets) = workbook::sheets(bytes) else {
            return Self::of(&Sheet::parse(bytes)?.rows);
        };
        let first = sheets.iter().position(|rows| find_header(rows).is_ok()).unwrap_or(0);
        let mut roster = Self::of(sheets.get(first).map_or(&[], Vec::as_slice))?;
        for rows in sheets.iter().skip(first + 1) {
            let header = find_header(rows).map_or(&[][..], |line| &rows[line].cells);
            let times = header.iter().filter(|cell| sounds_like_a_time(cell));
            roster
                .headers
                .extend(times.map(|cell| (format!("{cell} (on another sheet)"), Purpose::Unknown)));
        }
        Ok(roster)
    }

    pub(super) fn of(rows: &[Row]) -> Result<Self, Diagnostic> {
        let rows = &rows[find_header(rows)?..];
        let header = &rows[0];
        let columns = Columns::of(header);
        let mut people: Vec<Person> = Vec::new();
        let mut index_by_id: HashMap<String, usize> = HashMap::new();
        for row in rows {
            let is_metadata = SYSTEMS.iter().any(|lms| lms.is_metadata_row(row));
            if row.cells == header.cells || is_metadata || is_footer(row) {
                continue;
            }
            let Some(person) = Person::read(row, &columns) else {
                if columns.extensions.iter().any(|(column, _)| is_filled(row.cell(*column))) {
                    return Err(format!(
                        "line {} has an extension, but no id or name; add one",
                        row.line
                    )
                    .into());
                }
                continue;
            };
            let Some(&index) = index_by_id.get(&person.student.id) else {
                index_by_id.insert(person.student.id.clone(), people.len());
                people.push(person);
                continue;
            };
            // Someone in two sections is listed twice. Without ids, the rows may be two people's.
            let earlier = &people[index];
            if columns.ids.is_empty() || !person.repeats(earlier) {
                return Err(Diagnostic::new(format!(
                    "lines {} and {} are both for {}; remove one, or give each an id of its own",
                    earlier.line,
                    person.line,
                    clip(&person.student.id, 80)
                )));
            }
        }
        if people.is_empty() {
            let problem = format!("there is nobody below the header in line {}", header.line);
            return Err(Diagnostic::new(problem));
        }
        let purpose = |index| {
            if columns.of_people().any(|column| column == index) {
                Purpose::People
            } else if columns.of_times().any(|column| column == index) {
                Purpose::Times
            } else {
                Purpose::Unknown
            }
        };
        let headers =
            (0..header.cells.len()).map(|index| (header.cell(index).to_owned(), purpose(index)));
        Ok(Self { people, headers: headers.filter(|(header, _)| !header.is_empty()).collect() })
    }
}

/// The index of the row that names the columns: the first with the most headers of ids and names.
pub(super) fn find_header(rows: &[Row]) -> Result<usize, Diagnostic> {
    let Some(first) = rows.first() else { return Err("the file is empty".into()) };
    let known = |row: &Row| {
        let columns = Columns::of(row);
        columns.ids.len() + columns.names.len()
    };
    let counts = rows.iter().take(MAX_TITLE_ROWS).map(known).enumerate();
    match counts.rev().max_by_key(|(_, count)| *count) {
        Some((index, count)) if count > 0 => Ok(index),
        _ => Err(Diagnostic::new(format!(
            "no column is headed `id`, `username`, `email` or `name`; add such a header. Line {} reads: {}",
            first.line,
            clip(&first.cells.join(", "), 80)
        ))),
    }
}

/// A total or a rule below the table.
fn is_footer(row: &Row) -> bool {
    let first = row.cells.iter().find(|cell| cell.contains(char::is_alphanumeric));
    first.is_none_or(|cell| {
        ["total", "totals", "average", "overallaverage"].contains(&squash(cell).as_str())
    })
}

impl Person {
    /// `None` if the row has neither an id nor a name.
    fn read(row: &Row, columns: &Columns) -> Option<Self> {
        let text = |column: Option<usize>| {
            Some(row.cell(column?)).filter(|cell| is_filled(cell)).map(str::to_owned)
        };
        let mut ids: Vec<String> = Vec::new();
        for &column in &columns.ids {
            let mut id = bare_id(row.cell(column));
            if Some(column) == columns.labelled_id {
                id = without_label(id);
            }
            if is_filled(id) && !ids.iter().any(|known| known == id) {
                ids.push(id.to_owned());
            }
        }
        let words = columns.names.iter().flat_map(|column| row.cell(*column).split_whitespace());
        let name = Some(words.collect::<Vec<_>>().join(" ")).filter(|name| !name.is_empty());
        let id = if ids.is_empty() { name.clone()? } else { ids.remove(0) };
        let extension = |&(column, unit): &(usize, &str)| {
            let text = text(Some(column))?;
            Some(if text.parse::<f64>().is_ok() { text + unit } else { text })
        };
        let status = columns.status.map_or("", |column| row.cell(column));
        let standing = SYSTEMS.iter().find_map(|lms| lms.read_status(status)).unwrap_or_default();
        Some(Self {
            student: Student { id, name, aliases: ids, ..Student::default() },
            line: row.line,
            submitted: text(columns.submitted),
            extensions: columns
                .extensions
                .iter()
                .filter_map(extension)
                .chain(standing.extended_until.clone())
                .collect(),
            due: text(columns.due),
            standing,
            group: text(columns.group),
        })
    }

    fn repeats(&self, other: &Self) -> bool {
        self.student == other.student
            && self.submitted == other.submitted
            && (&self.extensions, &self.due) == (&other.extensions, &other.due)
    }
}

/// Gradebooks write a dash for nothing.
pub(super) fn is_filled(cell: &str) -> bool {
    !["", "-"].contains(&cell)
}

/// Without the `="…"`, `#` or `'` that keeps a spreadsheet from dropping leading zeros.
fn bare_id(cell: &str) -> &str {
    let cell = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell);
    cell.trim_start_matches(['#', '\''])
}

/// The number of `Participant 731` or `Teilnehmer/in731`.
fn without_label(id: &str) -> &str {
    let label = id.trim_end_matches(|character: char| character.is_ascii_digit());
    // A list of the instructor's own may have `s01` under the same header.
    let is_label = label.ends_with(char::is_whitespace) || label.chars().count() >= MIN_LABEL;
    if is_label && label.len() < id.len() && !label.ends_with(['-', '_']) {
        &id[label.len()..]
    } else {
        id
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn roster(bytes: impl AsRef<[u8]>) -> Result<Roster, Diagnostic> {
        Roster::parse(bytes.as_ref())
    }

    /// `students` are (id, name).
    fn assigned(text: &str, students: &[(&str, &str)]) -> Vec<Option<usize>> {
        let student = |(id, name): &(&str, &str)| Student {
            id: (*id).into(),
            name: (!name.is_empty()).then(|| (*name).into()),
            ..Student::default()
        };
        roster(text).unwrap().assign(&students.iter().map(student).collect::<Vec<_>>())
    }

    #[test]
    fn a_roster_is_read_however_it_was_saved() {
        let saved: [&[u8]; 4] = [
            b"\xef\xbb\xbfid,name,extension\r\n007,Student \xc3\x89,2d\r\n",
            b"sep=;\nClass list;;\n;;\nStudent ID; First name ;Surname;Due\n\n'007 ;Student;\xc9;2d\nTotal;;;1\n",
            b"Full name\tE-mail\tExtension\rStudent  \xc3\x89\t007\t2d",
            b"Identifier,Full name,Extension\n\"Participant 007\",\"Student \xc3\x89\",2d\n",
        ];
        for bytes in saved {
            let people = roster(bytes).unwrap().people;
            let read: Vec<_> = people
                .iter()
                .map(|one| {
                    (
                        one.student.label(),
                        one.extensions.first().or(one.due.as_ref()).map(String::as_str),
                    )
                })
                .collect();
            assert_eq!(read, [("Student É (007)".to_owned(), Some("2d"))]);
        }
    }

    #[test]
    fn a_bad_roster_says_how_to_mend_it() {
        let cases = [
            ("PK\x03\x04", "save it as CSV"),
            ("", "is empty"),
            ("a,b\n1,2\n", "add such a header"),
            ("id,name\n", "nobody below the header"),
            ("id,name\n1,Student One\n1,Student Two\n", "lines 2 and 3 are both for 1"),
        ];
        for (text, words) in cases {
            assert!(roster(text).err().unwrap().message.contains(words), "{text}");
        }
    }

    #[test]
    fn ids_match_after_a_spreadsheet_has_changed_them() {
        let students = [("0042", ""), ("S-02", ""), ("s-03", ""), ("0050", "")];
        let text = "id\n42\ns-02\ns-03@example.edu\n50.0\n5\n";
        assert_eq!(assigned(text, &students), [Some(0), Some(1), Some(2), Some(3), None]);
    }

    #[test]
    fn names_match_in_any_order_but_only_if_unique() {
        let students = [
            ("1", "onestudent"),
            ("2", "Student E\u{301}"),
            ("3", "Student Two"),
            ("4", "Student Two"),
            ("5", "一学生"),
        ];
        let text = "name\nStudent One\n\"É, Student\"\nStudent Two\n学生 一\n";
        assert_eq!(assigned(text, &students), [Some(0), Some(1), None, Some(4)]);
        assert_eq!(assigned("id,name\na,Student One\nb,Student One\n", &students), [None, None]);
    }

    #[test]
    fn a_number_that_is_someone_elses_gives_way_to_the_names() {
        let students = [("1", "Student One"), ("2", "Student Two")];
        assert_eq!(
            assigned("id,name\n2,Student One\n1,Student Three\n", &students),
            [Some(0), None]
        );
    }
}
