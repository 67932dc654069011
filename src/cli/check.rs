//! `gradelark check`

use std::path::{Path, PathBuf};

use clap::Args;

use super::{Error, Exit, Format, PythonOptions, bad_call, choose_tests, print, wants_colour};
use crate::python::Worker;
use crate::result::Status;
use crate::spec::Spec;
use crate::submission::Submission;
use crate::{engine, report};

#[derive(Args)]
pub struct Check {
    /// The spec: a folder, or its spec.toml
    spec: PathBuf,
    /// The work to grade: a folder, a file or a zip
    #[arg(default_value = ".")]
    submission: PathBuf,
    /// Run only this test, and any that it needs; may be repeated
    #[arg(long = "test", value_name = "NAME", allow_hyphen_values = true)]
    tests: Vec<String>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Show the details of hidden tests too
    #[arg(long)]
    show_hidden: bool,
    /// Where to save the pictures of turtle windows [default: gradelark-pictures, for text]
    #[arg(long, value_name = "DIR")]
    pictures: Option<PathBuf>,
}

impl Check {
    pub(super) fn run(&self, python: &PythonOptions) -> Result<Exit, Error> {
        let spec = Spec::load(&self.spec)?;
        let chosen = choose_tests(&spec, &self.tests)?;
        let submission =
            Submission::read(&self.submission, &spec).map_err(|problem| bad_call(&problem))?;
        let mut worker =
            python.launch(&spec, std::slice::from_ref(&self.submission)).and_then(Worker::new);
        let mut report = engine::grade(
            &spec,
            &submission,
            worker.as_mut().map_err(|fault| fault.clone()),
            &chosen,
            Default::default(),
        )?;
        for test in &mut report.tests {
            if test.hidden && !self.show_hidden {
                test.conceal();
            }
            if test.status == Status::Fail {
                test.repeat = Some(self.repeat(python, &test.name));
            }
        }
        if self.format == Format::Text || self.pictures.is_some() {
            super::pictures::save(&mut report, self.pictures.as_deref());
        }
        print(&match self.format {
            Format::Text => report::terminal(&report, wants_colour(&std::io::stdout())),
            Format::Json => report::json(&report),
        })?;
        Ok(match report.score {
            None => Exit::Fault,
            Some(_) if report.has_failed() => Exit::Failed,
            Some(_) => Exit::Success,
        })
    }

    fn repeat(&self, python: &PythonOptions, test: &str) -> String {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let mut words = vec![
            own_name(),
            "check".into(),
            text(&self.spec),
            text(&self.submission),
            "--test".into(),
            test.into(),
        ];
        words.extend(python.python.iter().flat_map(|python| ["--python".into(), text(python)]));
        words.extend(self.show_hidden.then(|| "--show-hidden".into()));
        shlex::Quoter::new()
            .allow_nul(true)
            .join(words.iter().map(String::as_str))
            .unwrap_or_default()
    }
}

/// `gradelark` if the shell would find it by that name, and otherwise as it was started.
fn own_name() -> String {
    let started_as = std::env::args_os().next().unwrap_or_default().to_string_lossy().into_owned();
    let this = std::env::current_exe().ok();
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&path)
        .find_map(|folder| folder.join("gradelark").canonicalize().ok());
    if found == this { "gradelark".into() } else { started_as }
}
