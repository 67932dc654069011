//! Folders that travel inside the binary.

use include_dir::{Dir, DirEntry};

/// The files under `folder` by their paths, without the caches that tools leave in a checkout.
pub fn files(folder: &'static Dir) -> Vec<(&'static str, &'static [u8])> {
    let each = |entry: &'static DirEntry| {
        let name = entry.path().file_name().unwrap_or_default().to_string_lossy();
        match entry {
            _ if name.starts_with('.') || name == "__pycache__" => Vec::new(),
            DirEntry::Dir(inner) => files(inner),
            DirEntry::File(file) => Vec::from_iter(file.path().to_str().zip(Some(file.contents()))),
        }
    };
    folder.entries().iter().flat_map(each).collect()
}
