//! gradelark: an autograder and test harness for programming coursework.
//!
//! `docs/ARCHITECTURE.md` maps the modules and states what each one guarantees.

mod author;
mod class;
mod cli;
mod diagnostic;
mod drawing;
mod embedded;
mod engine;
mod fault;
mod files;
mod hash;
mod judge;
mod limits;
mod lms;
mod native;
mod observation;
mod parallel;
mod python;
mod report;
mod result;
mod review;
mod sandbox;
mod source;
mod spec;
mod submission;
#[cfg(test)]
mod testing;
mod text;
mod transcript;
mod value;

fn main() -> std::process::ExitCode {
    cli::main()
}
