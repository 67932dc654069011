//! Files in memory, and writing them to disk.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// Contents by path, with `/` between folders.
pub type Files = BTreeMap<String, Vec<u8>>;

/// Replaces the file in one step, so that a failure leaves the old one whole.
pub fn replace_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    draft.write_all(contents)?;
    if let Ok(metadata) = fs::metadata(&path) {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    Ok(())
}

/// None of them may exist yet.
pub fn write_files(folder: &Path, files: &Files) -> io::Result<()> {
    for (name, contents) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        File::create_new(path)?.write_all(contents)?;
    }
    Ok(())
}

/// Whether a file with these contents should be marked as executable.
pub fn is_program(contents: &[u8]) -> bool {
    contents.starts_with(b"#!") || contents.starts_with(b"\x7fELF")
}
