//! What the author accepts of the things that `audit` would report.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::Document;
use super::raw::{Many, many};
use crate::diagnostic::Diagnostic;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Harmless {
    /// Lines of the reference, without their indentation.
    #[serde(default, deserialize_with = "many")]
    #[schemars(with = "Many<String>")]
    pub line: Vec<String>,
    /// What such a line becomes. Without it, any change.
    #[serde(default, deserialize_with = "many")]
    #[schemars(with = "Many<String>")]
    pub becomes: Vec<String>,
    /// Only within these functions.
    #[serde(default, rename = "in", deserialize_with = "many")]
    #[schemars(with = "Many<String>")]
    pub within: Vec<String>,
    /// A rewrite that the spec means to fail.
    pub rewrite: Option<Rewrite>,
    /// Why it does no harm.
    pub reason: String,
}

/// A way to change a program and keep its behaviour.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rewrite {
    RenamedLocals,
    AliasedImports,
    FromImports,
    ModuleImports,
    NoMainGuard,
    OtherDraws,
    ExtraDraw,
}

impl Rewrite {
    pub const ALL: [Self; 7] = [
        Self::RenamedLocals,
        Self::AliasedImports,
        Self::FromImports,
        Self::ModuleImports,
        Self::NoMainGuard,
        Self::OtherDraws,
        Self::ExtraDraw,
    ];
}

impl Harmless {
    pub(super) fn checked(
        document: &Document,
        tables: Vec<Spanned<Self>>,
    ) -> Result<Vec<Self>, Diagnostic> {
        let check = |table: Spanned<Self>| {
            let (place, entry) = (document.line_within(&table.span(), 0), table.into_inner());
            if entry.reason.trim().is_empty() {
                Err(document.error(place, "this gives no reason").help("say why it does no harm"))
            } else if (entry.line.is_empty() && entry.within.is_empty()) == entry.rewrite.is_none()
            {
                let help = "give it `line` or `in` for mutants, or else `rewrite`";
                Err(document.error(place, "it is not clear what this accepts").help(help))
            } else {
                Ok(entry)
            }
        };
        tables.into_iter().map(check).collect()
    }

    /// Spacing does not count, so a formatter undoes no entry.
    pub fn covers(&self, function: Option<&str>, before: &str, after: &str) -> bool {
        let squeezed = |text: &str| text.split_whitespace().collect::<String>();
        let allows = |choices: &[String], text: &str| {
            choices.is_empty() || choices.iter().any(|choice| squeezed(choice) == squeezed(text))
        };
        self.rewrite.is_none()
            && allows(&self.within, function.unwrap_or_default())
            && allows(&self.line, before)
            && allows(&self.becomes, after)
    }
}
