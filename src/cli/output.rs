//! Where the result of `check` goes, and in which format.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::{pictures, print, remark, wants_colour};
use crate::fault::{Fault, OrFault};
use crate::report::{self, Screen, ci};
use crate::result::Report;

/// The fewest columns for which a report is laid out.
const NARROWEST: usize = 40;

#[derive(Args)]
pub struct Output {
    /// How to give the result
    #[arg(long, value_enum, default_value_t)]
    pub format: ResultFormat,
    /// Write the result to this file, and print the text report
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// On a terminal, show every failure in full, as is done for a pipe or a file
    #[arg(long)]
    all: bool,
    /// Save every picture of a turtle window or a plot here [default: one test's, in gradelark-pictures]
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

#[derive(Clone, Copy)]
pub enum Occasion<'a> {
    Once,
    /// With the report on the save before, if there was one.
    Watching(Option<&'a Report>),
}

impl Output {
    /// `folder` holds the student's files. `refusal` is why they could not be read.
    pub fn deliver(
        &self,
        report: &mut Report,
        folder: Option<&Path>,
        refusal: Option<&str>,
        occasion: Occasion,
    ) -> Result<(), Fault> {
        if self.format == ResultFormat::Text || self.pictures.is_some() {
            pictures::save(report, self.pictures.as_deref());
        }
        let text = |colour| report::terminal(report, colour);
        let result = match self.format {
            ResultFormat::Text if self.output.is_none() => Some(self.for_stdout(report, occasion)),
            ResultFormat::Text => Some(text(false)),
            ResultFormat::Json => Some(report::json(report)),
            ResultFormat::Html => Some(report::html::page(report)),
            ResultFormat::Junit => Some(ci::junit(report)),
            ResultFormat::Tap => Some(ci::tap(report)),
            ResultFormat::Github => {
                add_to_job_summary(report);
                Some(text(false) + &ci::annotations(report, folder))
            }
            ResultFormat::Gradescope => Some(ci::gradescope(report)),
            ResultFormat::Classroom50 => ci::classroom50(report, |name| std::env::var(name).ok()),
            ResultFormat::Prairielearn => Some(ci::prairielearn(report, refusal)),
            ResultFormat::Autolab => {
                ci::autolab(report, self.problem.as_deref()).map(|scores| text(false) + &scores)
            }
        };
        match (&self.output, result) {
            (None, Some(result)) => print(&result),
            (Some(path), result) => {
                save(path, result).or_setup(&format!("write {}", path.display()))?;
                print(&self.for_stdout(report, occasion))
            }
            (None, None) => std::io::stderr().write_all(text(false).as_bytes()).or_setup("print"),
        }
    }

    fn for_stdout(&self, report: &Report, occasion: Occasion) -> String {
        let (terminal, colour) = (console::Term::stdout(), wants_colour(&std::io::stdout()));
        let screen = Screen { colour, columns: usize::from(terminal.size().1).max(NARROWEST) };
        match (terminal.is_term() && !self.all, occasion) {
            (true, Occasion::Once) => screen.report(report),
            (true, Occasion::Watching(earlier)) => screen.glance(report, earlier),
            (false, Occasion::Watching(Some(earlier))) => {
                report::terminal(report, colour) + &report::changes(earlier, report)
            }
            (false, _) => report::terminal(report, colour),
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
