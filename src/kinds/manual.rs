//! `manual`: a line of the rubric, which a person marks.

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::kind::{Examines, Input, Kind, Test};
use super::reading::{ReadKind, Reading};
use super::recording::Recorder;
use crate::diagnostic::Diagnostic;
use crate::fault::Fault;
use crate::result::{Reason, Verdict};
use crate::worker::Runner;

pub struct Manual {
    rubric: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct Keys {
    /// A rubric line for a person.
    #[schemars(with = "Option<String>")]
    manual: Option<Spanned<String>>,
}

impl ReadKind for Manual {
    const KEY: &'static str = "manual";
    type Keys = Keys;

    fn read(keys: Keys, _: Keys, _: &mut Reading) -> Result<Option<Self>, Diagnostic> {
        Ok(keys.manual.map(|rubric| Self { rubric: rubric.get_ref().trim().to_owned() }))
    }
}

impl Kind for Manual {
    fn examines(&self) -> Examines<'_> {
        Examines::Rubric(&self.rubric)
    }

    fn inputs(&self) -> Vec<Input<'_>> {
        Vec::new()
    }

    fn gives_away(&self) -> Option<&'static str> {
        None
    }

    fn record(&self, _: &Test, _: &mut Runner, _: &mut Recorder) -> Result<(), Fault> {
        Ok(())
    }

    fn judge(&self, _: &Test, _: &mut Runner) -> Result<Verdict, Fault> {
        Ok(Verdict::manual(Reason::Rubric, self.rubric.as_str()))
    }
}
