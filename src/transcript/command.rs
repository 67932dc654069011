//! The command of a `$` step.

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// The arguments after `python3`.
    Python(Vec<String>),
    Cat(Vec<String>),
}

impl Command {
    /// The error is a message and its mend.
    pub(super) fn parse(line: &str) -> Result<Self, (String, &'static str)> {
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
                "write input as <<text>> lines and each command as a step; quote it if it is an argument",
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
            _ => Err((
                format!("cannot run `{line}`"),
                "a `$` step is `python3 FILE`, `python3 -m MODULE`, `python3 -c CODE` or `cat FILE`; \
                 write `\\$` for printed text",
            )),
        }
    }
}
