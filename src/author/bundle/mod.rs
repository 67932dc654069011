//! Packs a spec as a zip. A file goes in only because a test needs it.

mod gradescope;
mod students;

use std::io::{self, Cursor, Write};
use std::path::Path;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub use gradescope::for_gradescope;
pub use students::for_students;

use crate::fault::Problem;
use crate::files::{Files, is_program, replace_file};
use crate::spec::Spec;
use crate::submission::is_zip;

pub struct Packed {
    files: Files,
    pub remarks: Vec<String>,
}

impl Packed {
    pub fn write(&self, path: &Path) -> Result<(), Problem> {
        if !is_zip(&path.to_string_lossy()) {
            return Err(format!(
                "a bundle is a zip, so end --out in .zip, unlike {}",
                path.display()
            )
            .into());
        }
        let written = self.zipped().and_then(|zip| replace_file(path, &zip));
        Ok(written.map_err(|error| format!("cannot write {}: {error}", path.display()))?)
    }

    /// The same files always give the same bytes.
    fn zipped(&self) -> io::Result<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, contents) in &self.files {
            let is_program = is_program(contents);
            let options = SimpleFileOptions::default()
                .last_modified_time(zip::DateTime::DEFAULT)
                .compression_level(Some(if is_program { 1 } else { 6 }))
                .unix_permissions(if is_program { 0o755 } else { 0o644 });
            zip.start_file(name, options)?;
            zip.write_all(contents)?;
        }
        Ok(zip.finish()?.into_inner())
    }
}

fn under(folder: &str, files: Files) -> impl Iterator<Item = (String, Vec<u8>)> {
    files.into_iter().map(move |(name, contents)| (format!("{folder}/{name}"), contents))
}

/// The spec's values without what only its author needs. Comments go too.
fn bare_table(spec: &Spec) -> toml::Table {
    let mut table: toml::Table = spec.document.text.parse().unwrap_or_default();
    table.retain(|key, _| !["reference", "harmless"].contains(&key));
    table
}

fn read(spec: &Spec, path: &Path) -> Result<Vec<u8>, String> {
    std::fs::read(spec.folder.join(path))
        .map_err(|error| format!("cannot read {}: {error}", path.display()))
}

/// As a path in a zip.
fn name_of(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}
