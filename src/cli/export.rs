//! `gradelark export`

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::{Exit, bad_call, print};
use crate::class::Class;
use crate::class::export::{self, Lms, Upload};
use crate::fault::Problem;
use crate::files::write_output;
use crate::text::{count, log_line};

#[derive(Args)]
pub struct Export {
    /// The results folder that `grade` wrote
    #[arg(value_name = "DIR")]
    results: PathBuf,
    /// The LMS that gets the grades
    #[arg(long, value_enum, value_name = "LMS", ignore_case = true)]
    to: Lms,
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
        let export = export::Export {
            class: &class,
            lms: self.to,
            column: self.column.as_deref(),
            zeroes_missing: self.missing == Missing::Zero,
            is_partial: self.partial,
        };
        let upload =
            export.upload(self.gradebook.as_deref()).map_err(|problem| bad_call(&problem))?;
        write_output(&out, &upload.contents)
            .map_err(|error| bad_call(&format!("cannot write {}: {error}", out.display())))?;
        print(&report(&upload, &out))?;
        Ok(if upload.is_complete() { Exit::Success } else { Exit::Failed })
    }

    fn out(&self) -> Result<PathBuf, Problem> {
        if let Some(out) = &self.out {
            return Ok(out.clone());
        }
        let given = self.gradebook.as_deref().and_then(Path::extension).unwrap_or_default();
        let kept = ["xls", "tsv", "txt"].into_iter().find(|kept| given.eq_ignore_ascii_case(kept));
        let name = format!("upload-{}.{}", self.to, kept.unwrap_or("csv")).to_lowercase();
        let out = self.results.join(name);
        let real = |path: &Path| path.canonicalize().ok();
        if self
            .gradebook
            .as_deref()
            .and_then(real)
            .is_some_and(|gradebook| Some(gradebook) == real(&out))
        {
            return Err(bad_call(&format!("{} would be overwritten; give --out", out.display())));
        }
        Ok(out)
    }
}

fn report(upload: &Upload, out: &Path) -> String {
    let mut lines = Vec::new();
    for mentions in upload.mentions.chunk_by(|a, b| a.topic == b.topic) {
        lines.push(format!("{}:", mentions[0].topic.heading()));
        lines.extend(mentions.iter().map(|mention| format!("  {}", mention.text)));
        lines.push(String::new());
    }
    lines.extend(upload.remarks.iter().cloned());
    let grades = count(upload.grades, "grade");
    lines.push(format!("Wrote {grades} to the column “{}” of {}.", upload.column, out.display()));
    lines.iter().map(|line| log_line(line)).collect()
}
