//! Saves the pictures of a report where a person can open them.

use std::io;
use std::path::Path;

use crate::files::Draft;
use crate::result::Report;
use crate::spec::snapshot::slug;
use crate::submission::PICTURES;

/// Without a `folder` they go in the current one, or in a temporary one if that cannot be written.
pub fn save(report: &mut Report, folder: Option<&Path>) {
    let mut saved = save_in(report, folder.unwrap_or(Path::new(PICTURES)), folder.is_some());
    if saved.is_err() && folder.is_none() {
        let temporary = tempfile::Builder::new().prefix(PICTURES).tempdir();
        saved = temporary.and_then(|temporary| save_in(report, &temporary.keep(), true));
    }
    if let Err(error) = saved {
        report.notes.push(format!(
            "The pictures could not be saved ({error}). Choose another folder with --pictures."
        ));
    }
}

fn save_in(report: &mut Report, folder: &Path, may_be_link: bool) -> io::Result<()> {
    for (number, test) in (1..).zip(&mut report.tests) {
        for picture in test.evidence.iter_mut().flat_map(|evidence| &mut evidence.pictures) {
            // The current folder may be the student's, with a link of this name in it.
            if !may_be_link && folder.is_symlink() {
                return Err(io::ErrorKind::NotADirectory.into());
            }
            std::fs::create_dir_all(folder)?;
            let path =
                folder.join(format!("{number:02}-{}-{}.svg", slug(&test.name), picture.label));
            Draft::write(folder, picture.svg.as_bytes())?.rename_to(&path)?;
            picture.path = Some(path.display().to_string());
        }
    }
    Ok(())
}
