//! Lets the author talk to the reference, and keeps what was typed.

use crate::fault::Fault;
use crate::kinds::Test;
use crate::observation::{End, Observation, Typed};
use crate::random::RandomSource;
use crate::transcript::Action;
use crate::worker::{Attempt, Runner};

/// The author's side of the conversation.
pub trait Terminal {
    fn show(&mut self, printed: &str) -> Result<(), Fault>;
    /// `None` stops the program where it waits.
    fn read(&mut self) -> Result<Option<Typed>, Fault>;
}

/// The step with its input, ready to be recorded.
pub fn play(
    runner: &mut Runner,
    test: &Test,
    action: &Action,
    terminal: &mut impl Terminal,
) -> Result<String, Fault> {
    // How many stretches of its output the author has seen.
    let mut shown = 0;
    let mut attempt = Attempt::new(runner, &test.run, RandomSource::seeded(&test.run))?;
    let seen = attempt.perform(action, &mut |seen| {
        terminal.show(&printed_since(seen, shown))?;
        shown = seen.printed.len();
        if seen.typed.last() == Some(&Typed::EndOfInput) { Ok(None) } else { terminal.read() }
    })?;
    attempt.close()?;
    terminal.show(&printed_since(&seen, shown))?;
    let typed: String = seen.typed.iter().map(|typed| format!("{typed}\n")).collect();
    let waiting = if matches!(seen.end, End::Waiting(_)) { "<<...>>\n" } else { "" };
    Ok(format!("{action}\n{typed}{waiting}"))
}

fn printed_since(seen: &Observation, shown: usize) -> String {
    seen.printed.iter().skip(shown).map(|printed| printed.text.as_str()).collect()
}
