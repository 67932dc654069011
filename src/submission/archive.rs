//! Files in a zip. Nothing is unpacked to disk here.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use zip::ZipArchive;

use super::{
    Container, MAX_DEPTH, MAX_ENTRIES, is_clutter, read_at_most, too_deep, too_many_entries,
};
use crate::text::clip;

pub struct Archive {
    zip: ZipArchive<BufReader<File>>,
    indexes: BTreeMap<String, usize>,
}

impl Archive {
    pub fn open(path: &Path) -> Result<Self, String> {
        let file =
            File::open(path).map_err(|error| format!("cannot open {}: {error}", path.display()))?;
        let zip = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
        Ok(Self { zip, indexes: BTreeMap::new() })
    }
}

impl Container for Archive {
    fn list(&mut self) -> Result<Vec<(String, u64)>, String> {
        if self.zip.len() > MAX_ENTRIES {
            return Err(too_many_entries());
        }
        let mut sizes = BTreeMap::new();
        for index in 0..self.zip.len() {
            let entry = self.zip.by_index_raw(index).map_err(damaged)?;
            // Old Windows tools separate folders with backslashes.
            let name = entry.name().map_err(damaged)?.replace('\\', "/");
            let parts: Vec<&str> =
                name.split('/').filter(|part| !["", "."].contains(part)).collect();
            if name.starts_with('/') || name.get(1..3) == Some(":/") || parts.contains(&"..") {
                return Err(format!(
                    "{} in the zip leads out of its folder; pack the zip again",
                    clip(&name, 80)
                ));
            }
            if name.ends_with('/')
                || entry.is_symlink()
                || parts.is_empty()
                || parts.iter().any(|part| is_clutter(part))
            {
                continue;
            }
            if parts.len() > MAX_DEPTH + 1 {
                return Err(too_deep(&name));
            }
            if name.contains('\0') || name.len() > 1024 || parts.iter().any(|part| part.len() > 255)
            {
                return Err(format!(
                    "{} in the zip cannot be a file's name; rename it",
                    clip(&name, 80)
                ));
            }
            if entry.encrypted() {
                return Err("the zip has a password; pack it again without one".into());
            }
            sizes.insert(parts.join("/"), entry.size());
            self.indexes.insert(parts.join("/"), index);
        }
        let mut folders =
            sizes.keys().flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..end]));
        if let Some(both) = folders.find(|folder| sizes.contains_key(*folder)) {
            return Err(format!(
                "{both} in the zip is both a file and a folder; pack the zip again"
            ));
        }
        Ok(sizes.into_iter().collect())
    }

    fn read(&mut self, path: &str, size: u64) -> Result<Vec<u8>, String> {
        read_at_most(self.zip.by_index(self.indexes[path]).map_err(damaged)?, path, size)
    }
}

fn damaged(error: zip::result::ZipError) -> String {
    format!("the zip cannot be read ({error}); pack it again as an ordinary zip")
}
