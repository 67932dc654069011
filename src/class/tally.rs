//! How many tests a run ran, and how many results it reused.

use std::fmt;
use std::ops::AddAssign;

use serde::Serialize;

use crate::text::count;

#[derive(Clone, Copy, Default, Serialize)]
pub struct Tally {
    pub run: usize,
    pub reused: usize,
    pub errors: usize,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.run += other.run;
        self.reused += other.reused;
        self.errors += other.errors;
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Ran {}, and reused {}.", count(self.run, "test"), self.reused)
    }
}
