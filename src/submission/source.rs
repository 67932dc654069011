//! Python files as text, however they were saved.

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use super::Submission;
use crate::text::decode_file;

pub fn is_python(path: &str) -> bool {
    path.len()
        .checked_sub(3)
        .and_then(|dot| path.get(dot..))
        .is_some_and(|end| end.eq_ignore_ascii_case(".py"))
}

impl Submission {
    pub fn source(&self, path: &str) -> Option<String> {
        let bytes = self.files.get(path)?;
        Some(match declared_encoding(bytes) {
            Some(encoding) => decode_file(encoding.decode(bytes).0.as_bytes()).0,
            None => decode_file(bytes).0,
        })
    }

    pub fn own_sources(&self) -> impl Iterator<Item = (&str, String)> {
        self.own_files()
            .filter(|path| is_python(path))
            .filter_map(|path| Some((path, self.source(path)?)))
    }

    /// Rewrites as UTF-8 the files that Python would refuse, so that they can also be imported.
    pub(super) fn decode_sources(&mut self) {
        const COMPILED: [&str; 9] = ["c", "h", "cpp", "cc", "hpp", "java", "rs", "go", "sh"];
        // Compilers and shells differ in which marks, encodings and line ends they accept.
        for (path, bytes) in &mut self.files {
            if path.rsplit_once('.').is_some_and(|(_, extension)| COMPILED.contains(&extension)) {
                *bytes = decode_file(bytes).0.into_bytes();
            }
        }
        for (path, bytes) in self.files.iter_mut().filter(|(path, _)| is_python(path)) {
            let (text, saved_as) = decode_file(bytes);
            let is_declared =
                saved_as.encoding == WINDOWS_1252 && declared_encoding(bytes).is_some();
            if saved_as.encoding != UTF_8 && !is_declared {
                let encoding = saved_as.encoding.name();
                self.notes.push(format!("{path} is saved as {encoding}. It was read all the same, but Python wants UTF-8."));
                *bytes = text.into_bytes();
            }
        }
    }
}

/// The encoding that a `# coding: name` comment gives to a file that is not UTF-8.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    if str::from_utf8(bytes).is_ok() {
        return None;
    }
    let lines = bytes.split(|byte| *byte == b'\n').take(2).map(String::from_utf8_lossy);
    lines.filter(|line| line.trim_start().starts_with('#')).find_map(|line| {
        let rest = line.split_once("coding")?.1.strip_prefix([':', '='])?;
        let label = rest.split_whitespace().next()?.replace("latin-", "latin");
        Encoding::for_label(label.as_bytes()).filter(|encoding| *encoding != UTF_8)
    })
}
