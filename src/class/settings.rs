//! The options that a results folder keeps from one run to the next.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::late::LateRules;
use crate::lms::Origin;

/// The value that clears a setting.
const NONE: &str = "none";

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Settings {
    pub roster: Option<PathBuf>,
    pub extensions: Option<PathBuf>,
    pub late: LateRules,
    pub releases_hidden: bool,
    pub counted: Counted,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
}

/// Which of a student's attempts gives their grade.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Counted {
    #[default]
    Latest,
    Best,
}

/// The options of one run. Where one is not given, the earlier setting stays.
#[derive(Clone)]
pub struct GivenSettings {
    pub roster: Option<PathBuf>,
    pub extensions: Option<PathBuf>,
    pub late: LateRules,
    pub releases_hidden: Option<bool>,
    pub counted: Option<Counted>,
}

impl Settings {
    pub fn updated(mut self, given: GivenSettings) -> Self {
        // Without a due time, the other rules of lateness have no meaning.
        if given.late.due.as_deref() == Some(NONE) {
            self.late = LateRules::default();
            self.extensions = None;
        }
        Self {
            roster: updated_path(self.roster, given.roster),
            extensions: updated_path(self.extensions, given.extensions),
            late: LateRules {
                due: updated_text(self.late.due, given.late.due),
                zone: updated_text(self.late.zone, given.late.zone),
                grace: updated_text(self.late.grace, given.late.grace),
                penalty: updated_text(self.late.penalty, given.late.penalty),
            },
            releases_hidden: given.releases_hidden.unwrap_or(self.releases_hidden),
            counted: given.counted.unwrap_or(self.counted),
            origin: self.origin,
        }
    }

    /// The rules as they were given, with the LMS's due time and zone where those were not.
    pub fn late_rules(&self) -> LateRules {
        let mut rules = self.late.clone();
        if let Some(origin) = &self.origin {
            rules.due = rules.due.or(origin.due.map(|due| due.to_string()));
            rules.zone = rules.zone.or(Some(origin.zone.clone()));
        }
        rules
    }
}

fn updated_text(earlier: Option<String>, given: Option<String>) -> Option<String> {
    given.or(earlier).filter(|text| text != NONE)
}

/// The path is made absolute, since the next run may start in another folder.
fn updated_path(earlier: Option<PathBuf>, given: Option<PathBuf>) -> Option<PathBuf> {
    match given {
        Some(path) if path == Path::new(NONE) => None,
        Some(path) => std::path::absolute(path).ok(),
        None => earlier,
    }
}
