//! Files in a tar archive, compressed with gzip or not.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use flate2::read::MultiGzDecoder;

use super::archive::{check_folders, check_name, parts_inside};
use super::container::{
    Container, Generated, MAX_ARCHIVE_BYTES, MAX_ARCHIVE_ENTRIES, is_clutter, read_at_most, spool,
    too_many_entries,
};
use crate::diagnostic::Diagnostic;
use crate::text::show_bytes;

pub struct Tarball {
    /// Without its compression.
    tar: File,
    offsets: BTreeMap<String, u64>,
}

impl Tarball {
    /// The file itself comes back if it is none, since students rename archives as they please.
    pub fn new(mut file: File) -> Result<Result<Self, File>, Diagnostic> {
        const GZIP: &[u8] = b"\x1f\x8b";
        let mut start = Vec::new();
        (&file).take(262).read_to_end(&mut start).and_then(|_| file.rewind()).map_err(damaged)?;
        if start.starts_with(GZIP) {
            file = spool(MultiGzDecoder::new(file), "the archive", MAX_ARCHIVE_BYTES + 1)?;
        } else if !start.ends_with(b"ustar") {
            return Ok(Err(file));
        }
        if file.metadata().map_err(damaged)?.len() > MAX_ARCHIVE_BYTES {
            let limit = show_bytes(MAX_ARCHIVE_BYTES);
            return Err(
                format!("the archive holds more than {limit}; pack only your own work").into()
            );
        }
        Ok(Ok(Self { tar: file, offsets: BTreeMap::new() }))
    }

    fn reader(&mut self, path: &str, size: u64) -> Result<impl Read, Diagnostic> {
        self.tar.seek(SeekFrom::Start(self.offsets[path])).map_err(damaged)?;
        Ok((&self.tar).take(size))
    }
}

impl Container for Tarball {
    fn list(&mut self) -> Result<Vec<(String, u64)>, Diagnostic> {
        let length = self.tar.metadata().map_err(damaged)?.len();
        let mut sizes = BTreeMap::new();
        let mut tar = tar::Archive::new(&self.tar);
        for (number, entry) in tar.entries_with_seek().map_err(damaged)?.enumerate() {
            let entry = entry.map_err(damaged)?;
            if number == MAX_ARCHIVE_ENTRIES {
                return Err(too_many_entries());
            }
            if entry.raw_file_position().saturating_add(entry.size()) > length {
                return Err(damaged(io::ErrorKind::UnexpectedEof.into()));
            }
            // tar keeps the whole of a path that it was given, and that means no harm.
            let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            let parts = parts_inside(name.trim_start_matches('/'))?;
            if entry.header().entry_type().is_file()
                && !parts.iter().any(|part| is_clutter(part))
                && !parts.is_empty()
            {
                sizes.insert(parts.join("/"), entry.size());
                self.offsets.insert(parts.join("/"), entry.raw_file_position());
            }
        }
        let generated = Generated::among(sizes.keys().map(String::as_str));
        sizes.retain(|path, _| !generated.holds(path));
        sizes.keys().try_for_each(|path| check_name(path, &path.split('/').collect::<Vec<_>>()))?;
        check_folders(&sizes)?;
        Ok(sizes.into_iter().collect())
    }

    fn read(&mut self, path: &str, size: u64) -> Result<Vec<u8>, Diagnostic> {
        read_at_most(self.reader(path, size)?, path, size)
    }

    fn open(&mut self, path: &str, size: u64) -> Result<File, Diagnostic> {
        spool(self.reader(path, size)?, path, size)
    }
}

fn damaged(error: io::Error) -> Diagnostic {
    format!("the archive cannot be read ({error}); pack it again as an ordinary zip").into()
}
