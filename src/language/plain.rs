//! Languages of which nothing is known but their files, whose text is made plain UTF-8.

use super::{Language, has_extension};
use crate::submission::SourceFormat;

pub static GO: Plain = Plain { name: "Go", extension: "go" };
pub static SHELL: Plain = Plain { name: "shell", extension: "sh" };

pub struct Plain {
    name: &'static str,
    extension: &'static str,
}

impl SourceFormat for Plain {
    fn name(&self) -> &'static str {
        self.name
    }

    fn owns(&self, path: &str) -> bool {
        has_extension(path, &[self.extension])
    }
}

impl Language for Plain {}
