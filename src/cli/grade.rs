//! `gradelark grade`

use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::Args;

use super::{Error, Exit, Format, PythonOptions, bad_call, print, progress_bar, remark};
use crate::class::{
    self, Class, Download, Enrolment, Grading, LateRules, Record, Settings, State, Store, Summary,
    TestInfo,
};
use crate::spec::Spec;
use crate::{parallel, report};

#[derive(Args)]
pub struct Grade {
    /// The spec: a folder, its spec.toml, or a bundle
    spec: PathBuf,
    /// A folder with an entry for each student, or the zip that an LMS gives
    submissions: PathBuf,
    /// The results folder. Run again, the command resumes or regrades there
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many submissions to grade at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// How to print the summary
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Grade even where Landlock or seccomp is missing
    #[arg(long)]
    allow_unconfined: bool,
    #[command(flatten)]
    kept: Kept,
}

#[derive(Args)]
#[command(next_help_heading = "Kept for later runs in the same DIR (the value `none` clears one)")]
struct Kept {
    /// A CSV of the class, to show who handed in nothing
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The due time, such as "2026-10-31 20:00"
    #[arg(long, value_name = "TIME")]
    due: Option<String>,
    /// The zone of the due time and of the LMS's times, such as America/New_York
    #[arg(long, value_name = "NAME")]
    zone: Option<String>,
    /// How long after a deadline work still counts as in time, such as 15m
    #[arg(long, value_name = "LENGTH")]
    grace: Option<String>,
    /// What each started day costs: a share of the full marks such as 10%, or points
    #[arg(long, value_name = "COST")]
    penalty: Option<String>,
    /// A CSV of students, with a column `extension`: days, or a new due time
    #[arg(long, value_name = "FILE")]
    extensions: Option<PathBuf>,
    /// Show hidden tests on the feedback pages; `--release-hidden=no` withdraws them
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "yes", value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    release_hidden: Option<bool>,
}

impl Grade {
    pub(super) fn run(&self, python: &PythonOptions) -> Result<Exit, Error> {
        let spec = Spec::load(&self.spec)?;
        if spec.withheld > 0 {
            return Err(bad_call(
                "this is a students' bundle, which lacks the hidden tests; name the whole spec",
            ));
        }
        let launch = python.launch(&spec, &[self.submissions.clone(), self.out.clone()])?;
        let earlier = Store { folder: self.out.clone() }.record()?;
        if let Some(earlier) = earlier.as_ref().filter(|earlier| earlier.is_of_another_task(&spec))
        {
            let (folder, title) = (self.out.display(), &earlier.title);
            return Err(bad_call(&format!(
                "{folder} holds the results of “{title}”; choose another --out"
            )));
        }
        let settings = self.kept.over(earlier.map(|record| record.settings).unwrap_or_default());
        let sheets = settings.roster.iter().chain(&settings.extensions);
        let left_out: Vec<PathBuf> = sheets.chain([&self.out]).cloned().collect();
        let download = Download::open(&self.submissions, &spec, &left_out)
            .map_err(|problem| bad_call(&problem))?;
        let max_score = spec.max_score();
        let mut record = Record {
            format: class::FORMAT,
            is_complete: false,
            title: spec.title.clone(),
            max_score,
            source: download.source,
            entries: Enrolment::entries(&download.students, &settings, max_score)
                .map_err(|problem| bad_call(&problem))?,
            settings,
            tests: TestInfo::all_of(&spec, &launch),
            unclaimed: download.unclaimed.clone(),
        };
        let store = Store::create(&self.out)?;
        let _lock = match store.try_lock("grade")? {
            Some(lock) => lock,
            None => {
                remark(&format!("Waiting for another gradelark in {}.", self.out.display()));
                store.lock("grade")?
            }
        };
        store.sweep();
        store.save_record(&record)?;
        let grading = Grading {
            spec: &spec,
            download: &download,
            store: &store,
            launch,
            may_run_unconfined: self.allow_unconfined,
            tests: &record.tests,
        };
        let everyone: Vec<usize> = (0..download.students.len()).collect();
        let progress = progress_bar("Grading", everyone.len());
        let jobs = self.jobs.map_or_else(parallel::usual_jobs, NonZero::get);
        let tally = grading.run(&everyone, jobs, || progress.inc(1));
        progress.finish_and_clear();
        let tally = tally?;
        record.is_complete = true;
        let (class, changes) = Class::publish(store, record)?;
        class.store.save_record(&class.record)?;
        let summary = Summary::new(&class, tally, changes);
        print(&match self.format {
            Format::Text => summary.text(&class),
            Format::Json => report::json(&summary),
        })?;
        let has_error = class.standings.iter().any(|standing| standing.state == State::Error);
        Ok(if has_error { Exit::Fault } else { Exit::Success })
    }
}

impl Kept {
    fn over(&self, earlier: Settings) -> Settings {
        let text = |given: &Option<String>, earlier: Option<String>| {
            given.clone().or(earlier).filter(|text| text != "none")
        };
        let file = |given: &Option<PathBuf>, earlier| match given {
            Some(path) if path == Path::new("none") => None,
            Some(path) => std::path::absolute(path).ok(),
            None => earlier,
        };
        // Without a due time, the rest of the rules has no meaning.
        let is_cleared = self.due.as_deref() == Some("none");
        let late = if is_cleared { LateRules::default() } else { earlier.late };
        Settings {
            roster: file(&self.roster, earlier.roster),
            extensions: file(&self.extensions, earlier.extensions.filter(|_| !is_cleared)),
            late: LateRules {
                due: text(&self.due, late.due),
                zone: text(&self.zone, late.zone),
                grace: text(&self.grace, late.grace),
                penalty: text(&self.penalty, late.penalty),
            },
            releases_hidden: self.release_hidden.unwrap_or(earlier.releases_hidden),
        }
    }
}
