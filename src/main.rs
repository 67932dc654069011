//! gradelark: an autograder and test harness for programming coursework.
//!
//! `docs/ARCHITECTURE.md` maps the modules and states what each one guarantees.

mod assignment;
mod author;
mod class;
mod cli;
mod diagnostic;
mod drawing;
mod embedded;
mod engine;
mod explain;
mod fault;
mod files;
mod hash;
mod judge;
mod kinds;
mod language;
mod limits;
mod lms;
mod notebook;
mod observation;
mod parallel;
mod plot;
mod random;
mod report;
mod result;
mod review;
mod sandbox;
mod similarity;
mod spec;
mod submission;
#[cfg(test)]
mod testing;
mod text;
mod transcript;
mod value;
mod worker;

fn main() -> std::process::ExitCode {
    cli::main()
}
