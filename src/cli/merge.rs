//! `gradelark merge`

use std::path::PathBuf;

use clap::Args;

use super::grade::{announce_wait, print_summary};
use super::{Exit, Format};
use crate::class::merge;
use crate::fault::Problem;

#[derive(Args)]
pub struct Merge {
    /// The folder that each `grade --shard` wrote
    #[arg(required = true, value_name = "SHARD")]
    shards: Vec<PathBuf>,
    /// The results folder. Its marks stay
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How to print the summary
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Merge {
    pub(super) fn run(&self) -> Result<Exit, Problem> {
        let (class, changes) = merge(&self.shards, &self.out, || announce_wait(&self.out))?;
        print_summary(&class, None, changes, self.format)
    }
}
