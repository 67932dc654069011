//! A mistake in a spec, shown at its line.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

#[derive(Debug)]
pub struct SpecError {
    pub message: String,
    help: Option<String>,
    place: Option<Box<Place>>,
}

#[derive(Debug)]
pub(super) struct Place {
    pub path: String,
    pub text: String,
    pub span: Range<usize>,
}

impl SpecError {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None, place: None }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Suggests the candidate that `name` is closest to, or else lists them.
    pub fn suggest(self, name: &str, candidates: &[&str]) -> Self {
        let quoted: Vec<String> =
            candidates.iter().map(|candidate| format!("`{candidate}`")).collect();
        match crate::text::closest(name, candidates.iter().copied()) {
            Some(meant) => self.help(format!("did you mean `{meant}`?")),
            None if candidates.is_empty() => self,
            None => self.help(format!("the choices are {}", crate::text::list(&quoted, "and"))),
        }
    }

    pub(super) fn at(self, place: Place) -> Self {
        Self { place: Some(Box::new(place)), ..self }
    }

    pub fn render(&self, colour: bool) -> String {
        let mut group = Group::with_title(Level::ERROR.primary_title(&self.message));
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
