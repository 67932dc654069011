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
    /// Remarks for the instructor.
    pub notes: Vec<String>,
    /// Those whose work it is, if this is a team.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<Student>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum HandedIn {
    At(jiff::Timestamp),
    /// A time for which the LMS gave no zone.
    Local(jiff::civil::DateTime),
}

impl Student {
    /// The id, and the name if it says more.
    pub fn label(&self) -> String {
        match self.name.as_ref().filter(|name| **name != self.id) {
            Some(name) => format!("{name} ({})", self.id),
            None => self.id.clone(),
        }
    }
}
