//! Tells from the header of a roster which column holds what.

use crate::lms::SYSTEMS;
use crate::lms::names::squash;
use crate::lms::sheet::Row;

/// A header, as `squash` leaves it, and what its column holds.
pub type Header = (Holds, &'static str);

/// What a column holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    /// An id behind a word, such as `Participant 731`.
    LabelledId,
    Id,
    InstitutionId,
    StudentNumber,
    Login,
    IntegrationId,
    Email,
    Name,
    FirstName,
    LastName,
    /// Names, or ids if another column has the names.
    Student,
    /// The hand-in time as the instructor states it.
    HandInTime,
    /// The hand-in time as a system recorded it.
    RecordedTime,
    Extension,
    Group,
}

/// In this order, the first id that a person has is their `id`, and the others are aliases.
const IDS: &[Holds] = &[
    Holds::LabelledId,
    Holds::Id,
    Holds::InstitutionId,
    Holds::StudentNumber,
    Holds::Login,
    Holds::IntegrationId,
    Holds::Email,
];

/// The headers that belong to no one system. An earlier one is preferred.
const COMMON_HEADERS: &[(Holds, &[&str])] = &[
    (Holds::Id, &["id", "username", "studentid", "sid", "userid"]),
    (Holds::StudentNumber, &["studentnumber", "studentno", "studentnr", "matrikelnummer"]),
    (Holds::Login, &["loginid", "login", "netid", "user"]),
    (Holds::Email, &["email", "emailaddress", "studentemail", "mail"]),
    (Holds::Name, &["name", "fullname", "studentname", "sortablename", "displayname"]),
    (
        Holds::FirstName,
        &["firstname", "first", "givenname", "givennames", "forename", "vorname", "prenom"],
    ),
    (Holds::LastName, &["lastname", "last", "surname", "familyname", "nachname", "nom"]),
    (Holds::Student, &["student"]),
    (Holds::HandInTime, &["submitted", "submittedat", "handedin"]),
    (Holds::RecordedTime, &["submissiontime", "datesubmitted"]),
    (Holds::Extension, &["extension", "extendeduntil", "due", "duedate"]),
    (Holds::Group, &["group", "team"]),
];

/// Indexes of columns.
pub struct Columns {
    pub ids: Vec<usize>,
    /// That one of `ids` which holds a [`Holds::LabelledId`].
    pub labelled_id: Option<usize>,
    /// The whole name, or its first and last part.
    pub names: Vec<usize>,
    pub submitted: Option<usize>,
    pub extension: Option<usize>,
    pub group: Option<usize>,
}

impl Columns {
    pub fn of(header: &Row) -> Self {
        let cells: Vec<String> = header.cells.iter().map(|cell| squash(cell)).collect();
        let position = |wanted| cells.iter().position(|cell| cell == wanted);
        let all = |holds| headers(holds).filter_map(position);
        let find = |holds| all(holds).next();
        let mut ids: Vec<usize> = IDS.iter().copied().flat_map(all).collect();
        let mut names = match (find(Holds::FirstName), find(Holds::LastName), find(Holds::Name)) {
            (Some(first), Some(last), _) | (Some(first), None, Some(last)) => vec![first, last],
            (first, last, whole) => Vec::from_iter(whole.or(last).or(first)),
        };
        match find(Holds::Student) {
            Some(student) if names.is_empty() => names.push(student),
            Some(student) => ids.push(student),
            None => {}
        }
        Self {
            ids,
            labelled_id: find(Holds::LabelledId),
            names,
            submitted: find(Holds::HandInTime).or(find(Holds::RecordedTime)),
            extension: find(Holds::Extension),
            group: find(Holds::Group),
        }
    }
}

/// A roster does not say which system wrote it, so the headers of all count, before the common ones.
fn headers(wanted: Holds) -> impl Iterator<Item = &'static str> {
    let of_systems = SYSTEMS.iter().flat_map(|lms| lms.roster_headers()).copied();
    let common = COMMON_HEADERS
        .iter()
        .flat_map(|(holds, headers)| headers.iter().map(|header| (*holds, *header)));
    of_systems.chain(common).filter(move |(holds, _)| *holds == wanted).map(|(_, header)| header)
}
