//! The command of a `$` step.

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// The arguments after `python3`.
    Python(Vec<String>),
    Cat(Vec<String>),
    /// Any other command, with its arguments.
    Program(Vec<String>),
}

impl Command {
    /// With the file of a closing `< FILE`. The error is a message and its mend.
    pub(super) fn parse(line: &str) -> Result<(Self, Option<String>), (String, &'static str)> {
        let redirected =
            line.rsplit_once(" < ").filter(|(command, _)| shlex::split(command).is_some());
        match redirected.and_then(|(command, file)| {
            Some((command, <[String; 1]>::try_from(shlex::split(file)?).ok()?))
        }) {
            Some((command, [file])) => Ok((Self::parse_words(command)?, Some(file))),
            None => Ok((Self::parse_words(line)?, None)),
        }
    }

    fn parse_words(line: &str) -> Result<Self, (String, &'static str)> {
        let Some(words) = shlex::split(line) else {
            return Err(("this command has an unclosed quote".into(), "close the quote"));
        };
        let is_operator = |word: &&str| ["|", "<", ">", ">>", "2>", "&&", "||", ";"].contains(word);
        if let Some(operator) = line
            .split_whitespace()
            .filter(is_operator)
            .find(|operator| words.iter().any(|word| word == operator))
        {
            return Err((
                format!("a `$` step has no shell, so `{operator}` would not work"),
                "write input as <<text>> lines or a closing `< FILE`, and each command as a step; quote it if it is an argument",
            ));
        }
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let owned = || words[1..].iter().map(|word| (*word).to_owned()).collect();
        match words[..] {
            ["python3" | "python", "-m" | "-c", _, ..] => Ok(Command::Python(owned())),
            ["python3" | "python", file, ..] if !file.starts_with('-') => {
                Ok(Command::Python(owned()))
            }
            ["cat", _, ..] => Ok(Command::Cat(owned())),
            ["python3" | "python" | "cat", ..] => Err((
                format!("cannot run `{line}`"),
                "write `python3 FILE`, `python3 -m MODULE`, `python3 -c CODE` or `cat FILE`",
            )),
            [name, ..] if name.starts_with(|c: char| c.is_alphabetic() || c == '.' || c == '/') => {
                Ok(Command::Program(words.iter().map(|word| (*word).to_owned()).collect()))
            }
            _ => Err((
                format!("cannot run `{line}`"),
                "a `$` step starts with a command; write `\\$` for printed text",
            )),
        }
    }
}
