//! `gradelark export`

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};

use super::{Exit, say};
use crate::class::Class;
use crate::diagnostic::Diagnostic;
use crate::fault::Problem;
use crate::files::write_output;
use crate::lms::gradebooks;
use crate::lms::upload::{self, Gradebook, Upload};
use crate::text::count;

#[derive(Args)]
pub struct Export {
    /// The results folder that `grade` wrote
    #[arg(value_name = "DIR")]
    results: PathBuf,
    /// The LMS that gets the grades
    #[arg(long, value_parser = gradebook_parser(), value_name = "LMS", ignore_case = true)]
    to: &'static dyn Gradebook,
    /// The gradebook as you downloaded it; a copy is filled in
    #[arg(long, value_name = "FILE")]
    gradebook: Option<PathBuf>,
    /// The assignment's name in the gradebook [default: the spec's title]
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// Where to write the upload [default: DIR/upload-<lms>.csv]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// What those who handed in nothing get
    #[arg(long, value_enum, default_value_t)]
    missing: Missing,
    /// Export the points so far where a manual line is open
    #[arg(long)]
    partial: bool,
    /// Write the zip that hands each student their feedback, and not the grades [default --out: DIR/feedback-<lms>.zip]
    #[arg(long, conflicts_with_all = ["gradebook", "column", "missing"])]
    feedback: bool,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Missing {
    #[default]
    Blank,
    Zero,
}

impl Export {
    pub(super) fn run(&self) -> Result<Exit, Problem> {
        let class = Class::open(&self.results)?;
        let out = self.out()?;
        let export = upload::Export {
            grades: class.grades_for_export(),
            to: self.to,
            column: self.column.as_deref(),
            zeroes_missing: self.missing == Missing::Zero,
            is_partial: self.partial,
        };
        let upload = match self.feedback {
            true => export.feedback(&|student, is_text| class.feedback(student, is_text))?,
            false => export.upload(self.gradebook.as_deref())?,
        };
        write_output(&out, &upload.contents)
            .map_err(|error| Diagnostic::new(format!("cannot write {}: {error}", out.display())))?;
        let written = match self.feedback {
            true => format!("{} to", count(upload.grades, "feedback file")),
            false => {
                format!("{} to the column “{}” of", count(upload.grades, "grade"), upload.column)
            }
        };
        let last = vec![format!("Wrote {written} {}.", out.display())];
        let lines = [mentions(&upload, false), upload.remarks.clone(), last].concat();
        say(&lines)?;
        Ok(if upload.is_complete() { Exit::Success } else { Exit::Failed })
    }

    /// Where the upload goes. By default it has the gradebook's extension, but never its place.
    fn out(&self) -> Result<PathBuf, Diagnostic> {
        if let Some(out) = &self.out {
            return Ok(out.clone());
        } else if self.feedback {
            return Ok(self.results.join(format!("feedback-{}.zip", self.to.id())));
        }
        let given = self.gradebook.as_deref().and_then(Path::extension).unwrap_or_default();
        let kept = ["xls", "tsv", "txt"].into_iter().find(|kept| given.eq_ignore_ascii_case(kept));
        let out = self.results.join(format!("upload-{}.{}", self.to.id(), kept.unwrap_or("csv")));
        if self.gradebook.as_deref().is_some_and(|gradebook| is_same_file(gradebook, &out)) {
            let problem = format!("{} would be overwritten; give --out", out.display());
            return Err(Diagnostic::new(problem));
        }
        Ok(out)
    }
}

fn gradebook_parser() -> impl TypedValueParser<Value = &'static dyn Gradebook> {
    PossibleValuesParser::new(gradebooks().map(|lms| lms.id())).map(|id| {
        let mut known = gradebooks();
        known.find(|lms| lms.id().eq_ignore_ascii_case(&id)).expect("only these ids are possible")
    })
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    matches!((one.canonicalize(), other.canonicalize()), (Ok(one), Ok(other)) if one == other)
}

pub(super) fn mentions(upload: &Upload, is_push: bool) -> Vec<String> {
    let mut lines = Vec::new();
    for mentions in upload.mentions.chunk_by(|a, b| a.topic == b.topic) {
        lines.push(format!("{}:", mentions[0].topic.heading(is_push)));
        lines.extend(mentions.iter().map(|mention| format!("  {}", mention.text)));
        lines.push(String::new());
    }
    lines
}
