//! `gradelark merge`

use std::path::PathBuf;

use clap::Args;

use super::grade::{conclude, take_folder};
use super::{Exit, Format};
use crate::class::Shards;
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
        let shards = Shards::open(&self.shards)?;
        let (store, _lock) = take_folder(&self.out, &shards.record)?;
        shards.copy_results(&store)?;
        conclude(store, shards.record, None, self.format)
    }
}
