//! Who handed in work, as far as the download and the roster say.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct Student {
    /// Unique. In an LMS download it is the LMS's id.
    pub id: String,
    pub name: Option<String>,
    /// Other ids: a username, an email address, a student number.
    pub aliases: Vec<String>,
    pub handed_in: Option<HandedIn>,
    /// The LMS calls it late, without saying by how much.
    pub is_marked_late: bool,
    /// Whether the LMS hid who this is, under an id that nothing else knows.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_anonymous: bool,
    /// Whether the roster says that the files were uploaded, but not handed in.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_draft: bool,
    /// Remarks for the instructor.
    pub notes: Vec<String>,
    /// Those whose work it is, if this is a team.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<Student>,
    /// What the LMS calls a submission that it lists once for each member of a team.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub joint_work: Option<String>,
    /// Their own due time in the LMS, if it is not the usual one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub due: Option<jiff::Timestamp>,
    /// What the LMS knows their work by, and wants their feedback to be named.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub download_name: Option<String>,
    /// The LMS's number for their newest file, which grows with time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub upload_number: Option<u64>,
    /// The grade that they had there when they were first pulled.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score_in_lms: Option<f64>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum HandedIn {
    At(jiff::Timestamp),
    /// A time for which the LMS gave no zone.
    Local(jiff::civil::DateTime),
}

impl HandedIn {
    /// Good for ordering the times of one download, which are all of one kind.
    pub fn roughly(self) -> jiff::civil::DateTime {
        match self {
            HandedIn::At(moment) => jiff::tz::TimeZone::UTC.to_datetime(moment),
            HandedIn::Local(time) => time,
        }
    }
}

/// What an LMS says of a student's work.
#[derive(Clone, Debug, Default)]
pub struct Standing {
    pub is_submitted: bool,
    /// Files were uploaded, but not handed in.
    pub is_draft: bool,
    /// As it is written there.
    pub extended_until: Option<String>,
}

impl Standing {
    pub const DRAFT: &str = "The LMS holds this work only as a draft, which was not handed in.";
}

impl Student {
    pub const NOT_ON_ROSTER: &str = "Not on the roster.";

    /// The id, the name and the aliases.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        [&self.id].into_iter().chain(&self.name).chain(&self.aliases)
    }

    /// The id, and the name if it says more.
    pub fn label(&self) -> String {
        match self.name.as_ref().filter(|name| **name != self.id) {
            Some(name) => format!("{name} ({})", self.id),
            None => self.id.clone(),
        }
    }
}
