//! Lets the author talk to the reference, and keeps what was typed.

use std::cell::RefCell;

use crate::engine::{Attempt, Dice, Runner};
use crate::fault::Fault;
use crate::observation::{End, Observation, Typed};
use crate::spec::Test;
use crate::transcript::Action;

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
    let conversation = RefCell::new((terminal, 0));
    let catch_up = |seen: &Observation| {
        let (terminal, shown) = &mut *conversation.borrow_mut();
        let new = seen.printed.iter().skip(std::mem::replace(shown, seen.printed.len()));
        terminal.show(&new.map(|printed| printed.text.as_str()).collect::<String>())
    };
    let typist = |seen: &Observation| {
        catch_up(seen)?;
        let has_ended = seen.typed.last() == Some(&Typed::EndOfInput);
        if has_ended { Ok(None) } else { conversation.borrow_mut().0.read() }
    };
    let mut attempt = Attempt::new(runner, &test.run, Dice::seeded(&test.run))?;
    let seen = attempt.perform(action, &typist)?;
    attempt.close()?;
    catch_up(&seen)?;
    let typed: String = seen.typed.iter().map(|typed| format!("{typed}\n")).collect();
    let waiting = if matches!(seen.end, End::Waiting(_)) { "<<...>>\n" } else { "" };
    Ok(format!("{action}\n{typed}{waiting}"))
}
