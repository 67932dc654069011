//! Reads what `--ignore` names.

use std::path::Path;

use super::work::{Texts, texts_of};
use crate::assignment::Assignment;
use crate::diagnostic::Diagnostic;
use crate::language::format_of;
use crate::submission::{is_zip, read_solution, read_zip};

/// A file, a folder or a zip. Of a spec, a bundle or a lab, its starter and provided files.
pub fn read_starter(path: &Path) -> Result<Texts, Diagnostic> {
    let is_spec = path.join("spec.toml").is_file() || path.ends_with("spec.toml");
    let texts = match Assignment::load_unfinished(path) {
        Ok(assignment) => return Ok(assignment.spec.given_texts()),
        Err(problem) if is_spec => return Err(problem),
        Err(_) if is_zip(&path.to_string_lossy()) => texts_of(read_zip(path, format_of)?),
        Err(_) => texts_of(read_solution(path, format_of)?),
    };
    if texts.is_empty() {
        let path = path.display();
        return Err(format!("{path} holds no text; give --ignore the starter's files").into());
    }
    Ok(texts)
}
