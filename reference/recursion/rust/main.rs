//! The recursion lab: `recursion FUNCTION ARG...` prints the result of one call.

mod functions;

use std::env;
use std::process::ExitCode;

use functions::{fact, g, g_iter, part, part_help, tower_of_hanoi};

const USAGE: &str = "usage: recursion g N | g_iter N | tower_of_hanoi N START END | part_help M K | part N | fact N";

fn main() -> ExitCode {
    let Some(lines) = call(&env::args().skip(1).collect::<Vec<_>>()) else {
        eprintln!("{USAGE}");
        return ExitCode::from(2);
    };
    for line in lines {
        println!("{line}");
    }
    ExitCode::SUCCESS
}

/// The lines to print, or `None` for a call that makes no sense.
fn call(words: &[String]) -> Option<Vec<String>> {
    let (function, arguments) = words.split_first()?;
    let arguments: Vec<u32> =
        arguments.iter().map(|word| word.parse().ok()).collect::<Option<_>>()?;
    Some(match (function.as_str(), arguments.as_slice()) {
        ("g", &[n]) => vec![g(n).to_string()],
        ("g_iter", &[n]) => vec![g_iter(n).to_string()],
        ("part_help", &[total, smallest @ 1..=u32::MAX]) => {
            vec![part_help(total, smallest).to_string()]
        }
        ("part", &[total]) => vec![part(total).to_string()],
        ("fact", &[n]) => vec![fact(n).to_string()],
        ("tower_of_hanoi", &[disks, start @ 1..=3, end @ 1..=3]) if start != end => {
            tower_of_hanoi(disks, start, end)
                .iter()
                .map(|(from, to)| format!("Move 1 disk from rod {from} to rod {to}"))
                .collect()
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(line: &str) -> Option<Vec<String>> {
        call(&line.split_whitespace().map(String::from).collect::<Vec<_>>())
    }

    #[test]
    fn prints_values_and_moves() {
        assert_eq!(run("part 7").unwrap(), ["15"]);
        assert_eq!(run("tower_of_hanoi 1 1 3").unwrap(), ["Move 1 disk from rod 1 to rod 3"]);
    }

    #[test]
    fn refuses_senseless_calls() {
        for line in
            ["", "h 1", "g", "g x", "part_help 3 0", "tower_of_hanoi 2 1 1", "tower_of_hanoi 2 1 4"]
        {
            assert_eq!(run(line), None, "{line}");
        }
    }
}
