//! Who is in the class: an instructor's own list, or the gradebook of an LMS.

use std::collections::HashMap;
use std::path::Path;

use super::Student;
use super::matching::{self, squash};
use super::sheet::{Row, Sheet};
use crate::text::clip;

/// How far down the header may stand, below a title and the like.
const MAX_TITLE_ROWS: usize = 30;

/// Squashed headers. The first id that a person has is their `id`, and the others are aliases.
const IDS: &[&str] = &[
    "identifier",
    "id",
    "username",
    "studentid",
    "sid",
    "userid",
    "orgdefinedid",
    "sisuserid",
    "idnumber",
    "studentnumber",
    "studentno",
    "studentnr",
    "matrikelnummer",
    "sisloginid",
    "loginid",
    "login",
    "netid",
    "user",
    "integrationid",
    "email",
    "emailaddress",
    "studentemail",
    "mail",
];
const NAMES: &[&str] = &["name", "fullname", "studentname", "sortablename", "displayname"];
const FIRST_NAMES: &[&str] =
    &["firstname", "first", "givenname", "givennames", "forename", "vorname", "prenom"];
const LAST_NAMES: &[&str] = &["lastname", "last", "surname", "familyname", "nachname", "nom"];
const SUBMITTED: &[&str] = &[
    "submitted",
    "submittedat",
    "handedin",
    "lastmodifiedsubmission",
    "submissiontime",
    "datesubmitted",
];
const EXTENSIONS: &[&str] = &["extension", "extendeduntil", "due", "duedate"];
const GROUPS: &[&str] = &["group", "team"];

pub struct Roster {
    pub people: Vec<Person>,
}

#[derive(Clone, Debug, Default)]
pub struct Person {
    pub student: Student,
    pub line: usize,
    /// As it is written in the file.
    pub submitted: Option<String>,
    /// As it is written in the file.
    pub extension: Option<String>,
    pub group: Option<String>,
}

#[derive(Default)]
struct Columns {
    ids: Vec<usize>,
    /// Moodle's, whose cells read `Participant 731`.
    identifier: Option<usize>,
    /// The whole name, or its first and last part.
    names: Vec<usize>,
    submitted: Option<usize>,
    extension: Option<usize>,
    group: Option<usize>,
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self, String> {
        let sheet = Sheet::read(path)?;
        Self::of(&sheet).map_err(|problem| format!("{}: {problem}", path.display()))
    }

    pub(super) fn of(sheet: &Sheet) -> Result<Self, String> {
        let header = header(sheet)?;
        let columns = Columns::of(&sheet.rows[header]);
        let mut people: Vec<Person> = Vec::new();
        let mut seen = HashMap::new();
        let is_header = |row: &&Row| row.cells == sheet.rows[header].cells;
        for row in sheet.rows[header..]
            .iter()
            .filter(|row| !is_header(row) && !is_about_columns(row) && !is_footer(row))
        {
            let Some(person) = columns.person(row) else { continue };
            let index = *seen.entry(person.student.id.clone()).or_insert(people.len());
            let Some(earlier) = people.get(index) else {
                people.push(person);
                continue;
            };
            // Someone in two sections is listed twice.
            if (&earlier.student, &earlier.submitted, &earlier.extension)
                != (&person.student, &person.submitted, &person.extension)
                || columns.ids.is_empty()
            {
                return Err(format!(
                    "lines {} and {} are both for {}; remove one, or give each an id of its own",
                    earlier.line,
                    person.line,
                    clip(&person.student.id, 80)
                ));
            }
        }
        if people.is_empty() {
            return Err(format!(
                "there is nobody below the header in line {}",
                sheet.rows[header].line
            ));
        }
        Ok(Self { people })
    }

    /// For each person, the index of their student. The members of a team share one.
    pub fn assign(&self, students: &[Student]) -> Vec<Option<usize>> {
        matching::assign(&self.people, students)
    }
}

/// The index of the row that names the columns.
pub(super) fn header(sheet: &Sheet) -> Result<usize, String> {
    let known = |row: &Row| {
        let columns = Columns::of(row);
        columns.ids.len() + columns.names.len()
    };
    let rows = sheet.rows.iter().take(MAX_TITLE_ROWS).enumerate().rev();
    let best = rows.filter(|(_, row)| known(row) > 0).max_by_key(|(_, row)| known(row));
    best.map(|(index, _)| index).ok_or_else(|| match sheet.rows.first() {
        None => "the file is empty".to_owned(),
        Some(first) => format!(
            "no column is headed `id`, `username`, `email` or `name`; add such a header. Line {} reads: {}",
            first.line,
            clip(&first.cells.join(", "), 80)
        ),
    })
}

/// Canvas puts such rows below its header.
pub(super) fn is_about_columns(row: &Row) -> bool {
    row.cells.iter().any(|cell| squash(cell) == "pointspossible")
}

/// A total or a rule below the table.
fn is_footer(row: &Row) -> bool {
    let first = row.cells.iter().find(|cell| cell.contains(char::is_alphanumeric));
    first.is_none_or(|cell| {
        ["total", "totals", "average", "overallaverage"].contains(&squash(cell).as_str())
    })
}

impl Columns {
    fn of(header: &Row) -> Self {
        let headers: Vec<String> = header.cells.iter().map(|cell| squash(cell)).collect();
        let all = |names: &[&str]| -> Vec<usize> {
            names
                .iter()
                .filter_map(|name| headers.iter().position(|header| header == name))
                .collect()
        };
        let first = |names: &[&str]| all(names).first().copied();
        let mut ids = all(IDS);
        let mut names = match (first(FIRST_NAMES), first(LAST_NAMES), first(NAMES)) {
            (Some(first), Some(last), _) | (Some(first), None, Some(last)) => vec![first, last],
            (first, last, whole) => Vec::from_iter(whole.or(last).or(first)),
        };
        // `Student` holds names in Canvas, and ids beside a column of names.
        match first(&["student"]) {
            Some(student) if names.is_empty() => names.push(student),
            Some(student) => ids.push(student),
            None => {}
        }
        Self {
            ids,
            identifier: first(&["identifier"]),
            names,
            submitted: first(SUBMITTED),
            extension: first(EXTENSIONS),
            group: first(GROUPS),
        }
    }

    fn person(&self, row: &Row) -> Option<Person> {
        let text = |column: Option<usize>| {
            Some(row.cell(column?)).filter(|cell| !["", "-"].contains(cell)).map(str::to_owned)
        };
        let mut ids: Vec<String> = Vec::new();
        for &column in &self.ids {
            let id = bare_id(row.cell(column), Some(column) == self.identifier);
            if !["", "-"].contains(&id) && !ids.iter().any(|known| known == id) {
                ids.push(id.to_owned());
            }
        }
        let words = self.names.iter().flat_map(|column| row.cell(*column).split_whitespace());
        let name = Some(words.collect::<Vec<_>>().join(" ")).filter(|name| !name.is_empty());
        let id = if ids.is_empty() { name.clone()? } else { ids.remove(0) };
        Some(Person {
            student: Student { id, name, aliases: ids, ..Student::default() },
            line: row.line,
            submitted: text(self.submitted),
            extension: text(self.extension),
            group: text(self.group),
        })
    }
}

/// Without Brightspace's `#`, Moodle's `Participant`, or what keeps a spreadsheet from dropping zeros.
fn bare_id(cell: &str, is_participant: bool) -> &str {
    let cell = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell);
    let cell = cell.trim_start_matches(['#', '\'']);
    let number = cell.rsplit_once(char::is_whitespace).map(|(_, number)| number);
    number.filter(|number| is_participant && number.parse::<u64>().is_ok()).unwrap_or(cell)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn roster(bytes: impl AsRef<[u8]>) -> Result<Roster, String> {
        Roster::of(&Sheet::parse(bytes.as_ref())?)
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
            let read: Vec<_> =
                people.iter().map(|one| (one.student.label(), one.extension.as_deref())).collect();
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
            assert!(roster(text).err().unwrap().contains(words), "{text}");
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
