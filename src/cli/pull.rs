//! `gradelark pull`

use std::path::PathBuf;

use clap::Args;

use super::{Exit, progress, quoted, say};
use crate::fault::Problem;
use crate::lms::canvas_api::{Client, pull};
use crate::sandbox::check_interrupt;
use crate::text::count;

#[derive(Args)]
#[command(after_help = "The access token is read from the environment variable CANVAS_TOKEN.")]
pub struct Pull {
    /// The assignment's address, as your browser shows it
    url: String,
    /// The folder for the work. Run again, the command fetches only what is new
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Pull {
    pub(super) fn run(&self) -> Result<Exit, Problem> {
        let client = Client::new(self.url.parse()?, check_interrupt)?;
        let progress = progress::bar("Fetching", 0);
        let summary = pull(&client, &self.out, &|students| {
            progress.set_length(students as u64);
            progress.inc(1);
        });
        progress.finish_and_clear();
        let summary = summary?;
        let (submissions, attempts) =
            (count(summary.submissions, "submission"), count(summary.attempts, "attempt"));
        let mut lines = vec![
            format!(
                "{}: {submissions} with {attempts}. {} handed in nothing.",
                summary.title, summary.absent
            ),
            format!("Fetched {}.", count(summary.fetched, "new file")),
        ];
        if !summary.problems.is_empty() {
            lines.extend([
                String::new(),
                "These attempts are left to a marker, unless another pull mends them:".into(),
            ]);
            lines.extend(summary.problems.iter().map(|problem| format!("  {problem}")));
        }
        lines.extend([
            String::new(),
            format!("Next: gradelark grade SPEC {} --out results", quoted(&self.out)),
        ]);
        say(&lines)?;
        Ok(if summary.problems.is_empty() { Exit::Success } else { Exit::Failed })
    }
}
