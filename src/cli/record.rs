//! `gradelark record`

use std::path::PathBuf;

use clap::Args;

use super::{Error, Exit, PythonOptions, bad_call, choose_tests, complain, print, wants_colour};
use crate::author::{self, Finding, Overwrite};
use crate::engine::{self, Runner};
use crate::fault::OrFault;
use crate::report;
use crate::spec::{Kind, Spec, Test};
use crate::submission::Submission;
use crate::text::{count, visible};

#[derive(Args)]
pub struct Record {
    /// The spec: a folder, or its spec.toml
    spec: PathBuf,
    /// Write nothing, and fail if anything is unrecorded or differs from the reference
    #[arg(long, conflicts_with = "update")]
    check: bool,
    /// Also overwrite the steps that differ from the reference
    #[arg(long)]
    update: bool,
    /// Record only this test; may be repeated
    #[arg(long = "test", value_name = "NAME", allow_hyphen_values = true)]
    tests: Vec<String>,
}

impl Record {
    pub(super) fn run(&self, python: &PythonOptions) -> Result<Exit, Error> {
        let spec = Spec::load_without_snapshots(&self.spec)?;
        let tests: Vec<&Test> =
            choose_tests(&spec, &self.tests)?.into_iter().map(|index| &spec.tests[index]).collect();
        let Some(reference) = &spec.reference else {
            let help = "add `reference = \"solution\"` above the first table: a folder or file, relative to the spec";
            return Err(spec
                .document
                .error(0..0, "the spec names no reference to record from")
                .help(help)
                .into());
        };
        let reference = Submission::read(reference, &spec)
            .map_err(|problem| bad_call(&format!("the reference: {problem}")))?;
        let mut worker = python.worker(&spec.modules_to_preload(), spec.secret_paths())?;
        let overwrite = if self.update { Overwrite::All } else { Overwrite::Bare };
        let recording =
            author::record(&mut Runner::new(&spec, &reference, &mut worker), &tests, overwrite)?;
        let mut exit = Exit::Success;
        for (document, text) in &recording.changes {
            if self.check {
                exit = Exit::Failed;
            } else {
                document.write(text).or_setup(&format!("write {}", document.path.display()))?;
            }
        }
        for finding in recording.findings {
            exit = exit.max(self.tell(finding)?);
        }
        for (document, _) in &recording.changes {
            let path = document.path.display();
            print(&if self.check {
                format!("{path} is out of date: run `gradelark record`.\n")
            } else {
                format!("Wrote {path}.\n")
            })?;
        }
        if exit == Exit::Success && recording.changes.is_empty() {
            print("Up to date: the reference passes, and nothing is left to record.\n")?;
        }
        Ok(exit)
    }

    fn tell(&self, finding: Finding) -> Result<Exit, Error> {
        let (text, exit) = match finding {
            Finding::Filled(test, steps) => {
                let verb = if self.check { "Not recorded" } else { "Recorded" };
                (
                    format!("{verb}: {} of “{}”.\n", count(steps, "step"), visible(&test.name)),
                    Exit::Success,
                )
            }
            Finding::Differs(test, verdict) => {
                let mut result = engine::test_result(test, Ok(*verdict));
                result.message.insert_str(0, "The reference does not pass. ");
                let is_recorded = matches!(
                    test.kind,
                    Kind::Transcript { .. } | Kind::Generate { .. } | Kind::Drawing(_)
                );
                result.hint = is_recorded.then(|| "If the reference is right, `gradelark record --update` overwrites the step.".into());
                (report::failure(&result, wants_colour(&std::io::stdout())) + "\n", Exit::Failed)
            }
            Finding::Refused(error) => return Ok(complain(&error, Exit::BadCall)),
            Finding::Remark(remark) => (format!("Note: {}\n", visible(&remark)), Exit::Success),
        };
        print(&text)?;
        Ok(exit)
    }
}
