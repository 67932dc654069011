//! How a spec builds and runs programs that are not Python.

use std::time::Duration;

use super::Spec;
use crate::diagnostic::Diagnostic;
use crate::limits::Limits;
use crate::transcript::{Action, Command};

#[derive(Debug)]
pub struct Build {
    /// For `sh`.
    pub command: String,
    pub limits: Limits,
}

impl Build {
    pub fn new(command: String, time: Option<Duration>) -> Self {
        let time = time.unwrap_or(Duration::from_secs(30));
        Self {
            command,
            limits: Limits {
                time,
                memory: 2 << 30,
                output: 1 << 20,
                disk: 256 << 20,
                processes: 500,
            },
        }
    }
}

/// The words of a command that is run with no shell.
pub(super) fn words(command: &str) -> Result<Vec<String>, String> {
    shlex::split(command)
        .filter(|words| !words.is_empty())
        .ok_or_else(|| format!("`{command}` is empty or has an unclosed quote"))
}

impl Spec {
    /// Puts another language's program in the place of the Python one, in every whole-program test.
    pub fn replace_program(&mut self, run: &str, build: Option<&str>) -> Result<(), Diagnostic> {
        self.run = Some(words(run).map_err(Diagnostic::new)?);
        self.build = build.map(|command| Build::new(command.to_owned(), None));
        self.replaces_python = true;
        Ok(())
    }

    /// What runs the whole program.
    pub fn usual_command(&self) -> String {
        let words =
            self.run.clone().unwrap_or_else(|| vec!["python3".into(), self.files[0].clone()]);
        shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
    }

    /// The commands that it needs from the machine, as far as they can be seen.
    pub fn tool_names(&self) -> Vec<String> {
        const SHELLS_OWN: [&str; 14] = [
            "cd", "export", "set", "exit", "if", "then", "else", "fi", "for", "while", "do",
            "done", "exec", "python3",
        ];
        let steps =
            self.tests.iter().flat_map(|test| test.steps()).filter_map(|step| match &step.action {
                Action::Command { command: Command::Program(words), .. } => Some(words[0].as_str()),
                _ => None,
            });
        // What a quote holds is no command.
        let build = self.build.iter().flat_map(|build| build.command.split(['"', '\'']).take(1));
        let build = build
            .flat_map(|command| command.split([';', '|', '\n']))
            .flat_map(|part| part.split("&&"));
        let build =
            build.filter_map(|part| part.split_whitespace().find(|word| !word.contains('=')));
        let seen = steps.chain(build).chain(self.run.iter().map(|words| words[0].as_str()));
        let is_name = |word: &&str| {
            word.starts_with('/') || word.chars().all(|c| c.is_alphanumeric() || "+-_.".contains(c))
        };
        let seen = seen.filter(is_name).filter(|word| !SHELLS_OWN.contains(word));
        seen.map(str::to_owned).chain(self.tools.clone()).collect()
    }
}
