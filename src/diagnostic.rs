//! Bad input, in words that name the cause and the mend.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::text::{closest, list, visible};

/// Something wrong with a spec, a submission, a spreadsheet or an argument.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub message: String,
    help: Option<String>,
    place: Option<Box<Place>>,
    is_multiline: bool,
}

/// The part of a file that a diagnostic points at.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub path: String,
    pub text: String,
    pub span: Range<usize>,
}

impl Diagnostic {
    /// The message may quote a student's file name, so it is shown as one line of visible text.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None, place: None, is_multiline: false }
    }

    /// For a message whose line breaks are meant, such as a compiler's report on the reference.
    pub fn multiline(message: impl Into<String>) -> Self {
        Self { is_multiline: true, ..Self::new(message) }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Suggests the candidate that `name` is closest to, or else lists them.
    pub fn suggest(self, name: &str, candidates: &[&str]) -> Self {
        let quoted: Vec<String> =
            candidates.iter().map(|candidate| format!("`{candidate}`")).collect();
        match closest(name, candidates.iter().copied()) {
            Some(meant) => self.help(format!("did you mean `{meant}`?")),
            None if candidates.is_empty() => self,
            None => self.help(format!("the choices are {}", list(&quoted, "and"))),
        }
    }

    /// Puts what the problem is about, such as a file or an option, ahead of the message.
    pub fn context(self, subject: impl fmt::Display) -> Self {
        Self { message: format!("{subject}: {}", self.message), ..self }
    }

    pub fn at(self, place: Place) -> Self {
        Self { place: Some(Box::new(place)), ..self }
    }

    pub fn render(&self, colour: bool) -> String {
        let title = if self.is_multiline { self.message.clone() } else { visible(&self.message) };
        let mut group = Group::with_title(Level::ERROR.primary_title(title));
        if let Some(place) = &self.place {
            let snippet = Snippet::source(&place.text).path(&place.path);
            group =
                group.element(snippet.annotation(AnnotationKind::Primary.span(place.span.clone())));
        }
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(help));
        }
        if colour { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Diagnostic {}

impl From<String> for Diagnostic {
    fn from(message: String) -> Self {
        Self::new(message)
    }
}

impl From<&str> for Diagnostic {
    fn from(message: &str) -> Self {
        Self::new(message)
    }
}
