//! Runs a hole's regular expression from many starts at once, in time linear in the text.

use regex_automata::nfa::thompson::{NFA, State};
use regex_automata::util::primitives::StateID;

/// Every offset at which a match can end, given the sorted offsets at which it may start.
/// A match stays within its line. Unless `exact`, a blank line is empty and `\r` is a line end.
pub fn ends(nfa: &NFA, text: &str, starts: &[usize], exact: bool) -> Vec<usize> {
    let mut search = Search { nfa, seen: vec![usize::MAX; nfa.states().len()], stack: Vec::new() };
    let mut starts = starts.iter().copied().peekable();
    let mut ends = Vec::new();
    let mut offset = 0;
    for raw in text.split('\n') {
        let line = if exact {
            raw
        } else if raw.trim().is_empty() {
            ""
        } else {
            raw.strip_suffix('\r').unwrap_or(raw)
        };
        let next_line = offset + raw.len() + 1;
        if starts.peek().is_some_and(|start| *start < next_line) {
            for at in 0..=line.len() {
                if starts.next_if_eq(&(offset + at)).is_some() {
                    search.stack.push(nfa.start_anchored());
                }
                if search.advance(line.as_bytes(), at, offset + at) {
                    ends.push(offset + at);
                }
            }
            // No match can start in what was cut from the end of the line.
            while starts.next_if(|start| *start < next_line).is_some() {}
        }
        offset = next_line;
    }
    ends
}

struct Search<'a> {
    nfa: &'a NFA,
    /// For each state, the last offset at which it was visited.
    seen: Vec<usize>,
    stack: Vec<StateID>,
}

impl Search<'_> {
    /// Says whether a match ends at `at`, and moves the live states over the byte there.
    fn advance(&mut self, line: &[u8], at: usize, offset: usize) -> bool {
        let mut next = Vec::new();
        let mut matched = false;
        let byte = line.get(at).copied();
        while let Some(id) = self.stack.pop() {
            if self.seen[id.as_usize()] == offset {
                continue;
            }
            self.seen[id.as_usize()] = offset;
            match self.nfa.state(id) {
                State::ByteRange { trans } => {
                    if byte.is_some_and(|byte| trans.matches_byte(byte)) {
                        next.push(trans.next);
                    }
                }
                State::Sparse(sparse) => {
                    next.extend(byte.and_then(|byte| sparse.matches_byte(byte)))
                }
                State::Dense(dense) => next.extend(byte.and_then(|byte| dense.matches_byte(byte))),
                State::Look { look, next } if self.nfa.look_matcher().matches(*look, line, at) => {
                    self.stack.push(*next);
                }
                State::Union { alternates } => self.stack.extend(alternates),
                State::BinaryUnion { alt1, alt2 } => self.stack.extend([alt1, alt2]),
                State::Capture { next, .. } => self.stack.push(*next),
                State::Match { .. } => matched = true,
                State::Look { .. } | State::Fail => {}
            }
        }
        self.stack = next;
        matched
    }
}
