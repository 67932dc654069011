//! `doctests`: the student's own examples must pass, and must notice planted faults.

mod scoring;

use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::kind::{Examines, Input, Kind, Test};
use super::reading::{ReadKind, Reading};
use super::recording::Recorder;
use crate::diagnostic::Diagnostic;
use crate::fault::Fault;
use crate::language::python::doctests::MODULE;
use crate::result::Verdict;
use crate::spec::Document;
use crate::spec::raw::{Many, many};
use crate::worker::Runner;

/// Some mutants of a student's own code change nothing, so no test can catch them all.
const USUAL_CATCH: f64 = 0.8;

pub struct Doctests {
    /// The file that holds them, if it is not the one that they test.
    file: Option<String>,
    /// The functions and classes to mutate. Empty is all.
    within: Vec<String>,
    /// The share of faults that earns full credit.
    catch: f64,
    /// The instructor's faults, used instead of mutants.
    faulty: Vec<Document>,
    correct: Option<Document>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Keys {
    /// Scores the student's own doctests by the faults that they catch.
    #[schemars(with = "Option<Settings>")]
    doctests: Option<Spanned<Settings>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Doctests")]
struct Settings {
    file: Option<String>,
    #[serde(default, rename = "in", deserialize_with = "many")]
    #[schemars(with = "Many<String>")]
    within: Vec<String>,
    catch: Option<f64>,
    #[serde(default, deserialize_with = "many")]
    #[schemars(with = "Many<String>")]
    faulty: Vec<String>,
    correct: Option<String>,
}

impl ReadKind for Doctests {
    const KEY: &'static str = "doctests";
    type Keys = Keys;

    fn read(keys: Keys, _: Keys, test: &mut Reading) -> Result<Option<Self>, Diagnostic> {
        let Some(written) = keys.doctests else { return Ok(None) };
        let (span, settings) = (written.span(), written.into_inner());
        let folder = test.spec.document.path.parent().unwrap_or(Path::new(""));
        let mut faulty = Vec::new();
        for pattern in &settings.faulty {
            let whole = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(pattern);
            let paths: Vec<_> =
                glob::glob(&whole.to_string_lossy()).into_iter().flatten().flatten().collect();
            if paths.is_empty() {
                let error = test.error(span, format!("no file matches `{pattern}`"));
                return Err(error.help("give a path relative to the spec"));
            }
            for path in paths {
                faulty.push(Document::read(&path)?);
            }
        }
        let catch = settings.catch.unwrap_or(if faulty.is_empty() { USUAL_CATCH } else { 1.0 });
        if !(0.0..=1.0).contains(&catch) {
            return Err(test
                .error(span, "`catch` is a share from 0 to 1")
                .help("write 0.8 for 80%"));
        }
        let correct =
            settings.correct.map(|path| Document::read(&folder.join(path))).transpose()?;
        Ok(Some(Self { file: settings.file, within: settings.within, catch, faulty, correct }))
    }
}

impl Kind for Doctests {
    fn examines(&self) -> Examines<'_> {
        Examines::OwnTests
    }

    fn inputs(&self) -> Vec<Input<'_>> {
        vec![
            Input::Files { key: &["doctests", "correct"], documents: self.correct.as_slice() },
            Input::Files { key: &["doctests", "faulty"], documents: &self.faulty },
        ]
    }

    fn gives_away(&self) -> Option<&'static str> {
        let has_versions = self.correct.is_some() || !self.faulty.is_empty();
        has_versions.then_some("its correct and faulty versions show a solution")
    }

    fn record(
        &self,
        test: &Test,
        runner: &mut Runner,
        recorder: &mut Recorder,
    ) -> Result<(), Fault> {
        test.confirm(runner, recorder)
    }

    fn judge(&self, test: &Test, runner: &mut Runner) -> Result<Verdict, Fault> {
        scoring::judge(self, test, runner)
    }

    fn preload(&self) -> &'static [&'static str] {
        &[MODULE]
    }
}
