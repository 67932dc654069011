//! The command of a `$` step.

use crate::diagnostic::Diagnostic;

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Shows files that a program wrote. The grader reads them itself.
    Cat(Vec<String>),
    /// Any other command, with its arguments.
    Program(Vec<String>),
}

impl Command {
    /// With the file of a closing `< FILE`.
    pub(super) fn parse(line: &str) -> Result<(Self, Option<String>), Diagnostic> {
        let redirected =
            line.rsplit_once(" < ").filter(|(command, _)| shlex::split(command).is_some());
        match redirected.and_then(|(command, file)| {
            Some((command, <[String; 1]>::try_from(shlex::split(file)?).ok()?))
        }) {
            Some((command, [file])) => Ok((Self::parse_words(command)?, Some(file))),
            None => Ok((Self::parse_words(line)?, None)),
        }
    }

    fn parse_words(line: &str) -> Result<Self, Diagnostic> {
        let Some(words) = shlex::split(line) else {
            return Err(
                Diagnostic::new("this command has an unclosed quote").help("close the quote")
            );
        };
        let is_operator = |word: &&str| ["|", "<", ">", ">>", "2>", "&&", "||", ";"].contains(word);
        if let Some(operator) = line
            .split_whitespace()
            .filter(is_operator)
            .find(|operator| words.iter().any(|word| word == operator))
        {
            return Err(Diagnostic::new(format!("a `$` step has no shell, so `{operator}` would not work")).help(
                "write input as <<text>> lines or a closing `< FILE`, and each command as a step; quote it if it is an argument",
            ));
        }
        let is_command =
            |name: &str| name.starts_with(|c: char| c.is_alphabetic() || c == '.' || c == '/');
        let refuse = |mend| Err(Diagnostic::new(format!("cannot run `{line}`")).help(mend));
        match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["cat", _, ..] => Ok(Command::Cat(words[1..].to_vec())),
            ["python3" | "python", "-m" | "-c", _, ..] => Ok(Command::Program(words)),
            ["python3" | "python", file, ..] if !file.starts_with('-') => {
                Ok(Command::Program(words))
            }
            ["python3" | "python" | "cat", ..] => {
                refuse("write `python3 FILE`, `python3 -m MODULE`, `python3 -c CODE` or `cat FILE`")
            }
            [name, ..] if is_command(name) => Ok(Command::Program(words)),
            _ => refuse("a `$` step starts with a command; write `\\$` for printed text"),
        }
    }
}

/// Words as one would type them in a shell, or after the `$` of a step.
pub fn command_line(words: &[String]) -> String {
    shlex::Quoter::new().allow_nul(true).join(words.iter().map(String::as_str)).unwrap_or_default()
}
