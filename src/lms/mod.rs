//! The formats of learning management systems: downloads, rosters and uploads.
//!
//! Each system has a folder that implements [`Lms`], and a line in [`SYSTEMS`]. The other
//! modules hold what the systems share.

mod blackboard;
mod brightspace;
mod canvas;
mod gradescope;
mod moodle;

mod download;
mod names;
mod roster;
mod sheet;
mod student;
pub mod times;
pub mod upload;

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;
pub use canvas::api as canvas_api;
pub use download::{Download, DownloadWithoutSpec, Origin, Unclaimed, doubts_about};
use download::{Found, Level};
pub use names::squash;
use roster::Header;
pub use roster::{Person, Purpose, Roster, share_id, share_name, sounds_like_a_time};
use sheet::Row;
pub use sheet::{defuse_formula, read_bytes as read_list};
pub use student::{HandedIn, Standing, Student};
use upload::Gradebook;

/// In the order in which `export --help` lists them.
const SYSTEMS: &[&dyn Lms] = &[
    &canvas::Canvas,
    &moodle::Moodle,
    &blackboard::Blackboard,
    &brightspace::Brightspace,
    &gradescope::Gradescope,
];

/// What gradelark knows of one learning management system.
pub trait Lms: fmt::Debug + Sync {
    /// How the command line and `class.json` spell it. It must never change.
    fn id(&self) -> &'static str;

    /// How messages spell it.
    fn name(&self) -> &'static str;

    /// The work in one folder of a download, or `None` if this system did not lay it out.
    fn read_download(&self, level: &Level) -> Result<Option<Found>, Diagnostic>;

    fn recognised_by(&self) -> RecognisedBy {
        RecognisedBy::DistinctiveNames
    }

    /// Where the student ids of its downloads are known.
    fn id_scope(&self) -> IdScope {
        IdScope::Institution
    }

    /// Whether a team's work comes under the team's name, with the id of just one member.
    fn gives_teams_a_members_id(&self) -> bool {
        false
    }

    /// The headers of its lists of students, beyond those that any roster may have.
    fn roster_headers(&self) -> &'static [Header] {
        &[]
    }

    /// Whether a row below the header of such a list describes the columns, and is no student.
    fn is_metadata_row(&self, _row: &Row) -> bool {
        false
    }

    /// Whether this is the header of its own list, in which a word stands before each id.
    fn labels_ids(&self, _header: &Row) -> bool {
        false
    }

    /// What a cell of its own list says of a student's work.
    fn read_status(&self, _cell: &str) -> Option<Standing> {
        None
    }

    /// `None` if grades cannot be exported to it.
    fn gradebook(&self) -> Option<&dyn Gradebook> {
        None
    }
}

/// What gives a system's download away. The surest kind is first, and is tried first.
#[derive(Eq, Ord, PartialEq, PartialOrd)]
pub enum RecognisedBy {
    Manifest,
    DistinctiveNames,
    /// Names that the files of another system could also have.
    CommonNames,
}

#[derive(PartialEq)]
pub enum IdScope {
    /// Usernames or student numbers, which any gradebook may know.
    Institution,
    /// The system's own numbers, which only its own gradebook knows.
    System,
    /// Numbers that not even its own gradebook knows.
    Download,
}

/// Where a class's submissions came from.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
#[serde(into = "&str", try_from = "String")]
pub enum Source {
    #[default]
    Folder,
    Lms(&'static dyn Lms),
}

impl Source {
    /// Whether one student has the same id in both. A plain folder may be named by any ids.
    pub fn goes_with(self, other: Self) -> bool {
        match (self, other) {
            (Source::Lms(_), Source::Lms(lms)) => self.is(lms),
            _ => true,
        }
    }

    fn is(self, lms: &dyn Lms) -> bool {
        matches!(self, Source::Lms(own) if own.id() == lms.id())
    }

    fn id_scope(self) -> IdScope {
        match self {
            Source::Folder => IdScope::Institution,
            Source::Lms(lms) => lms.id_scope(),
        }
    }
}

impl From<Source> for &str {
    fn from(source: Source) -> Self {
        match source {
            Source::Folder => "folder",
            Source::Lms(lms) => lms.id(),
        }
    }
}

impl TryFrom<String> for Source {
    type Error = Diagnostic;

    fn try_from(id: String) -> Result<Self, Diagnostic> {
        let mut sources = SYSTEMS.iter().copied().map(Source::Lms).chain([Source::Folder]);
        sources
            .find(|source| <&str>::from(*source) == id)
            .ok_or_else(|| Diagnostic::new(format!("there is no LMS named `{id}`")))
    }
}

/// The gradebooks that grades can be exported to.
pub fn gradebooks() -> impl Iterator<Item = &'static dyn Gradebook> {
    SYSTEMS.iter().filter_map(|lms| lms.gradebook())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stored_sources_keep_their_spelling() {
        for id in ["folder", "canvas", "moodle", "blackboard", "brightspace", "gradescope"] {
            let source: Source = serde_json::from_value(id.into()).unwrap();
            assert_eq!(serde_json::to_value(source).unwrap(), id);
        }
        assert!(serde_json::from_value::<Source>("Canvas".into()).is_err());
    }
}
