//! A text file of a spec, which errors can point into and `record` can write back.

use std::fs;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Place};
use crate::files::replace_file;
use crate::text::{SavedAs, decode_file, unmarked_utf16};
use crate::transcript::Transcript;

const MAX_BYTES: u64 = 16 << 20;

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub path: PathBuf,
    pub text: String,
    pub saved_as: SavedAs,
}

impl Document {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let unreadable =
            |error| Diagnostic::new(format!("cannot read {}: {error}", path.display()));
        let metadata = fs::metadata(path).map_err(unreadable)?;
        if !metadata.is_file() || metadata.len() > MAX_BYTES {
            return Err(Diagnostic::new(format!(
                "{} is not a file of at most 16 MB",
                path.display()
            )));
        }
        let contents = fs::read(path).map_err(unreadable)?;
        if let Some(problem) = unmarked_utf16(&contents) {
            return Err(Diagnostic::new(problem).context(path.display()));
        }
        let (text, saved_as) = decode_file(&contents);
        Ok(Self { path: path.to_owned(), text, saved_as })
    }

    pub fn read_or_empty(path: &Path) -> Result<Self, Diagnostic> {
        if path.exists() {
            Self::read(path)
        } else {
            Ok(Self { path: path.to_owned(), ..Self::default() })
        }
    }

    pub fn write(&self, text: &str) -> io::Result<()> {
        replace_file(&self.path, &self.saved_as.encode(text))
    }

    pub fn error(&self, span: Range<usize>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::multiline(message).at(self.place(span))
    }

    fn place(&self, span: Range<usize>) -> Place {
        Place { path: self.path.display().to_string(), text: self.text.clone(), span }
    }

    /// Parses `text`, which is this whole file or the value of the TOML string at `span`.
    pub fn transcript(&self, text: &str, span: &Range<usize>) -> Result<Transcript, Diagnostic> {
        Transcript::parse(text)
            .map_err(|error| error.problem.at(self.place(self.line_within(span, error.line))))
    }

    pub fn whole(&self) -> Range<usize> {
        0..self.text.len()
    }

    /// The span of a line, from 0, of the string at `span`.
    pub fn line_within(&self, span: &Range<usize>, line: usize) -> Range<usize> {
        let written = &self.text[span.clone()];
        let opening =
            if written.starts_with("'''\n") || written.starts_with("\"\"\"\n") { 4 } else { 0 };
        let mut start = span.start + opening;
        for (index, text) in written[opening..].split('\n').enumerate() {
            if index == line {
                return start..start + text.len();
            }
            start += text.len() + 1;
        }
        span.clone()
    }
}
