//! The options that a results folder keeps from one run to the next.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::late::LateRules;

/// The value that clears a setting.
const NONE: &str = "none";

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Settings {
    pub roster: Option<PathBuf>,
    pub extensions: Option<PathBuf>,
    pub late: LateRules,
    pub releases_hidden: bool,
}

/// The options of one run. Where one is not given, the earlier setting stays.
pub struct GivenSettings {
    pub roster: Option<PathBuf>,
    pub extensions: Option<PathBuf>,
    pub late: LateRules,
    pub releases_hidden: Option<bool>,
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
        }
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
