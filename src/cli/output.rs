//! Where the result of `check` goes, and in which format.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::{pictures, print, remark, wants_colour};
use crate::fault::{Fault, OrFault};
use crate::report::{self, ci};
use crate::result::Report;

#[derive(Args)]
pub struct Output {
    /// How to give the result
    #[arg(long, value_enum, default_value_t)]
    pub format: ResultFormat,
    /// Write the result to this file, and print the text report
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Where to save the pictures of turtle windows [default: gradelark-pictures, for text]
    #[arg(long, value_name = "DIR")]
    pictures: Option<PathBuf>,
    /// For Autolab: give the total to this one problem, not each score to its test's name
    #[arg(long, value_name = "NAME")]
    problem: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum ResultFormat {
    #[default]
    Text,
    Json,
    Html,
    Junit,
    Tap,
    Github,
    Gradescope,
    Classroom50,
    Prairielearn,
    Autolab,
}

impl Output {
    /// `folder` holds the student's files. `refusal` is why they could not be read.
    pub fn deliver(
        &self,
        mut report: Report,
        folder: Option<&Path>,
        refusal: Option<&str>,
    ) -> Result<(), Fault> {
        if self.format == ResultFormat::Text || self.pictures.is_some() {
            pictures::save(&mut report, self.pictures.as_deref());
        }
        let colour = wants_colour(&std::io::stdout());
        let text = |colour| report::terminal(&report, colour);
        let result = match self.format {
            ResultFormat::Text => Some(text(colour && self.output.is_none())),
            ResultFormat::Json => Some(report::json(&report)),
            ResultFormat::Html => Some(report::html::page(&report)),
            ResultFormat::Junit => Some(ci::junit(&report)),
            ResultFormat::Tap => Some(ci::tap(&report)),
            ResultFormat::Github => {
                add_to_job_summary(&report);
                Some(text(false) + &ci::annotations(&report, folder))
            }
            ResultFormat::Gradescope => Some(ci::gradescope(&report)),
            ResultFormat::Classroom50 => ci::classroom50(&report, |name| std::env::var(name).ok()),
            ResultFormat::Prairielearn => Some(ci::prairielearn(&report, refusal)),
            ResultFormat::Autolab => {
                ci::autolab(&report, self.problem.as_deref()).map(|scores| text(false) + &scores)
            }
        };
        match (&self.output, result) {
            (None, Some(result)) => print(&result),
            (Some(path), result) => {
                save(path, result).or_setup(&format!("write {}", path.display()))?;
                print(&text(colour))
            }
            (None, None) => std::io::stderr().write_all(text(false).as_bytes()).or_setup("print"),
        }
    }
}

/// Without a result, no older file may pass for one.
fn save(path: &Path, result: Option<String>) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    // The folder may be a student's, with a link of this name in it.
    if (path.is_file() || path.is_symlink()) && !path.starts_with("/dev") {
        fs::remove_file(path)?;
    }
    result.map_or(Ok(()), |result| fs::write(path, result))
}

fn add_to_job_summary(report: &Report) {
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY") else { return };
    let file = OpenOptions::new().create(true).append(true).open(path);
    if let Err(error) =
        file.and_then(|mut file| file.write_all(ci::step_summary(report).as_bytes()))
    {
        remark(&format!("The job summary could not be written: {error}"));
    }
}
