//! Tests of the `gradelark` command, run as its users run it. One binary, so that it links once.

mod accidents;
mod browser;
mod checkers;
mod class;
mod confinement;
mod docs;
mod doctests;
mod downloads;
mod export;
mod faults;
mod feedback;
mod field_cases;
mod files;
mod interpreters;
mod labs;
mod loading;
mod odds;
mod parity;
mod record;
mod review;
mod scoring;
mod spec_errors;
mod steps;
mod support;
mod turtle;
