//! `gradelark push`

use std::path::PathBuf;

use clap::Args;

use super::export::mentions;
use super::grade::announce_wait;
use super::keyboard::Keyboard;
use super::{Exit, print, progress, say};
use crate::class::Class;
use crate::diagnostic::Diagnostic;
use crate::fault::{Fault, Problem};
use crate::lms::canvas_api::{self, Address, Client, Item, Plan};
use crate::lms::upload::Export;
use crate::result::show_points;
use crate::sandbox::check_interrupt;
use crate::text::count;

#[derive(Args)]
#[command(after_help = "The access token is read from the environment variable CANVAS_TOKEN.")]
pub struct Push {
    /// The results folder that `grade` wrote
    #[arg(value_name = "DIR")]
    results: PathBuf,
    /// Send without asking
    #[arg(long, short)]
    yes: bool,
    /// Also replace the grades that were changed in Canvas: all, or those of these students
    #[arg(long, value_name = "ID,...", num_args = 0..=1, require_equals = true, value_delimiter = ',')]
    overwrite: Option<Vec<String>>,
    /// The assignment's address, for work that came in Canvas's zip and not by `pull`
    #[arg(long)]
    url: Option<String>,
}

impl Push {
    pub(super) fn run(&self) -> Result<Exit, Problem> {
        let (class, _lock) = Class::open_locked(&self.results, || announce_wait(&self.results))?;
        let client = Client::new(self.address(&class)?, check_interrupt)?;
        let export = Export::to_canvas(class.grades_for_export())?;
        let page = |student| class.feedback(student, false);
        let mut push = canvas_api::Push::begin(
            &client,
            &export,
            &page,
            self.overwrite.as_deref(),
            &self.results,
        )?;
        let mut plan = push.plan()?;
        let mut lines = vec![format!("{} at {}", push.assignment.name, client.address)];
        let most = push
            .assignment
            .points_possible
            .filter(|most| *most > 0.0 && *most != export.grades.max_score);
        lines.extend(most.map(|most| {
            format!(
                "The scores are scaled from {} points to {}.",
                show_points(export.grades.max_score),
                show_points(most)
            )
        }));
        say(&[lines, preview(&plan)].concat())?;
        let (shown, mut is_complete) = (plan.items.len(), plan.remarks.is_complete());
        if shown > 0 && !self.yes {
            if !is_confirmed()? {
                say(&["Nothing was sent. To send it, answer y, or add --yes.".into()])?;
                return Ok(Exit::Failed);
            }
            // Canvas may have changed while the question was open.
            let now = push.plan()?.items;
            let (same, moved): (Vec<_>, Vec<_>) =
                plan.items.into_iter().partition(|item| now.contains(item));
            say(&Vec::from_iter(moved.iter().map(|item| {
                format!("Not sent, as it has just changed in Canvas: {}", item.label)
            })))?;
            (plan.items, is_complete) = (same, is_complete && moved.is_empty());
        }
        if shown > 0 {
            let progress = progress::bar("Sending", plan.items.len());
            let sent = push.send(&plan.items, &|| progress.inc(1));
            progress.finish_and_clear();
            let mut sent = sent?;
            is_complete &= sent.failures.is_empty();
            let (grades, comments) = (count(sent.grades, "grade"), count(sent.comments, "comment"));
            sent.failures.push(format!("Sent {grades} and {comments}."));
            say(&sent.failures)?;
        }
        Ok(if is_complete { Exit::Success } else { Exit::Failed })
    }

    fn address(&self, class: &Class) -> Result<Address, Diagnostic> {
        let pulled = class
            .record
            .settings
            .origin
            .as_ref()
            .map(|origin| origin.address.parse())
            .transpose()?;
        match (pulled, self.url.as_deref().map(str::parse).transpose()?) {
            (Some(pulled), Some(given)) if pulled != given => {
                Err(format!("this work was pulled from {pulled}; leave out --url").into())
            }
            (Some(address), _) | (_, Some(address)) => Ok(address),
            (None, None) => Err("this work did not come by `gradelark pull`; give the assignment's address as --url".into()),
        }
    }
}

fn preview(plan: &Plan) -> Vec<String> {
    let change = |item: &Item| {
        let (old, new) = (item.old.map_or("none".into(), show_points), show_points(item.new));
        let grade =
            if item.changes_grade() { format!("{old} → {new}") } else { format!("stays {new}") };
        let feedback = if item.tag.is_some() { ", with feedback" } else { "" };
        let warning =
            if item.overwrites { "; this replaces a grade that was changed in Canvas" } else { "" };
        format!("  {}: {grade}{feedback}{warning}", item.label)
    };
    let mut lines = vec![String::new()];
    if !plan.items.is_empty() {
        lines.push("To send:".into());
        lines.extend(plan.items.iter().map(change).chain([String::new()]));
    }
    lines.extend(mentions(&plan.remarks, true));
    lines.push(format!(
        "{} to change, and {} up to date.",
        count(plan.items.len(), "student"),
        plan.unchanged
    ));
    lines
}

fn is_confirmed() -> Result<bool, Fault> {
    print("Send this to Canvas? [y/N] ")?;
    let answer = Keyboard::open().line()?;
    if !std::io::IsTerminal::is_terminal(&std::io::stdin()) {
        print("\n")?;
    }
    Ok(answer.is_some_and(|answer| ["y", "yes"].contains(&answer.trim().to_lowercase().as_str())))
}
