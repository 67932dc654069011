//! The Python source, which travels inside the binary.

use include_dir::{Dir, DirEntry, include_dir};

pub static AGENT: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/python/agent");
pub static HOST: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/python/host");

/// The `.py` files under `folder`, by their paths.
pub fn files(folder: &'static Dir) -> Vec<(&'static str, &'static [u8])> {
    let each = |entry: &'static DirEntry| match entry {
        DirEntry::Dir(inner) => files(inner),
        DirEntry::File(file) => file
            .path()
            .to_str()
            .filter(|path| path.ends_with(".py"))
            .map(|path| (path, file.contents()))
            .into_iter()
            .collect(),
    };
    folder.entries().iter().flat_map(each).collect()
}
