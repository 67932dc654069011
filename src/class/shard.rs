//! One part of a class, for one machine or one Slurm task.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;

/// Part `number` of `count`, from 1.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
pub struct Shard {
    pub number: usize,
    pub count: usize,
}

impl Shard {
    /// Students are dealt out in turn, so that the parts are even.
    pub fn holds(self, student: usize) -> bool {
        student % self.count == self.number - 1
    }
}

impl FromStr for Shard {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        if let Some((number, count)) = text.split_once('/')
            && let (Ok(number), Ok(count)) = (number.trim().parse(), count.trim().parse())
            && (1..=count).contains(&number)
        {
            return Ok(Self { number, count });
        }
        Err("write K/N with K from 1 to N, such as 2/8".into())
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.number, self.count)
    }
}
