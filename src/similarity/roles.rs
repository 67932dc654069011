//! What each file of a submission is for, as far as its name tells.

use super::work::{Texts, is_source};
use crate::files::file_name;

const PROSE: [&str; 6] = ["txt", "text", "md", "markdown", "rst", "tex"];

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Program,
    /// The student's tests of the program, which count as unused code does.
    Tests,
    /// A report, a licence or data beside the program, which counts as comments do.
    Prose,
}

/// In the order of the files. Without a program, the tests are the work, or else the prose is.
pub fn roles(files: &Texts) -> Vec<Role> {
    let roles = Vec::from_iter(files.keys().map(|path| role_of(path)));
    let main = [Role::Program, Role::Tests, Role::Prose].into_iter().find(|it| roles.contains(it));
    roles.into_iter().map(|role| if Some(role) == main { Role::Program } else { role }).collect()
}

fn role_of(path: &str) -> Role {
    let name = file_name(path);
    let (stem, ending) = name.rsplit_once('.').unwrap_or((name, "txt"));
    let is_test = |word: &str| ["test", "tests"].contains(&word.to_lowercase().as_str());
    if !is_source(path) && PROSE.contains(&ending.to_lowercase().as_str()) {
        Role::Prose
    } else if stem.split(['_', '-', '.']).any(is_test) || stem.ends_with("Test") {
        Role::Tests
    } else {
        Role::Program
    }
}
