//! What reading a submission must know of a language. Each module of `language` answers it.

use crate::notebook::{Notebook, is_notebook};
use crate::text::decode_file;

/// Finds the format of a file by its path, if it is source in any language.
pub type Formats = fn(&str) -> Option<&'static dyn SourceFormat>;

pub trait SourceFormat: Sync {
    /// The language's name, as people write it.
    fn name(&self) -> &'static str;

    /// Whether the file at this path is written in it.
    fn owns(&self, path: &str) -> bool;

    fn max_bytes(&self) -> u64 {
        u64::MAX
    }

    fn text(&self, contents: &[u8]) -> String {
        decode_file(contents).0
    }

    /// Rewrites a file so that the language's tools accept it. Returns a note for the student.
    fn normalise(&self, _path: &str, contents: &mut Vec<u8>) -> Option<String> {
        // Compilers and shells differ in which marks, encodings and line ends they accept.
        *contents = self.text(contents).into_bytes();
        None
    }

    /// Whether a file belongs in the folders that its package names, under a `src`.
    fn has_packages(&self) -> bool {
        false
    }

    /// False only if `work` uses libraries, and `other` uses none of them.
    fn shares_a_library(&self, _work: &str, _other: &str) -> bool {
        true
    }

    /// Whether `source` is seen to import or open the file at `path`.
    fn refers_to(&self, _source: &str, _path: &str) -> bool {
        false
    }
}

/// A file as a person reads it. `None` if it is not text.
pub fn readable_text(path: &str, contents: &[u8], formats: Formats) -> Option<String> {
    let notebook = is_notebook(path).then(|| Notebook::parse(path, contents).ok()).flatten();
    let text = match (notebook, formats(path)) {
        (Some(notebook), _) => notebook.listing(),
        (None, Some(format)) => format.text(contents).replace('\0', ""),
        (None, None) => decode_file(contents).0,
    };
    (!text.contains('\0')).then_some(text)
}
