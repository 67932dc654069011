//! Questions and answers, a line at a time, over streams that a test can replace.

use std::io::{self, BufRead, ErrorKind, Write};

pub struct Console<'a> {
    input: &'a mut dyn BufRead,
    output: &'a mut dyn Write,
}

impl Console<'_> {
    pub fn say(&mut self, line: &str) -> io::Result<()> {
        writeln!(self.output, "{line}")
    }

    /// Repeats the prompt until `parse` accepts the answer. The end of input is `UnexpectedEof`.
    pub fn ask<T>(
        &mut self,
        prompt: &str,
        complaint: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> io::Result<T> {
        loop {
            write!(self.output, "{prompt} ")?;
            self.output.flush()?;
            let mut line = Vec::new();
            if self.input.read_until(b'\n', &mut line)? == 0 {
                return Err(ErrorKind::UnexpectedEof.into());
            }
            match parse(String::from_utf8_lossy(&line).trim()) {
                Some(answer) => return Ok(answer),
                None => self.say(complaint)?,
            }
        }
    }
}

/// Holds a dialogue on the standard streams. A user who leaves is not an error.
pub fn run(dialogue: impl FnOnce(&mut Console) -> io::Result<()>) -> io::Result<()> {
    match dialogue(&mut Console {
        input: &mut io::stdin().lock(),
        output: &mut io::stdout().lock(),
    }) {
        Err(error) if matches!(error.kind(), ErrorKind::UnexpectedEof | ErrorKind::BrokenPipe) => {
            Ok(())
        }
        outcome => outcome,
    }
}

/// What a dialogue prints, given these lines of input.
#[cfg(test)]
pub fn transcript(input: &str, dialogue: impl FnOnce(&mut Console) -> io::Result<()>) -> String {
    let mut output = Vec::new();
    if let Err(error) = dialogue(&mut Console { input: &mut input.as_bytes(), output: &mut output })
    {
        assert_eq!(error.kind(), ErrorKind::UnexpectedEof);
    }
    String::from_utf8(output).unwrap()
}
