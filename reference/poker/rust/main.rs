//! Classifies poker hands, and finds how often each class comes up.

mod classify;
mod count;
mod hand;
#[path = "../../common/rust/seed.rs"]
mod seed;

use std::env;
use std::process::ExitCode;

use classify::{LABELS, labels};
use count::Tally;

const USAGE: &str = "usage: poker | poker exact | poker classify \"AS 2D 10C KH 5S\"...";
/// For the handout's 700,000 hands.
const DECKS: u32 = 100_000;

fn main() -> ExitCode {
    match run(&env::args().skip(1).collect::<Vec<_>>()) {
        Ok(lines) => {
            println!("{}", lines.join("\n"));
            ExitCode::SUCCESS
        }
        Err(message) => {
            eprintln!("{message}");
            ExitCode::from(2)
        }
    }
}

fn run(arguments: &[String]) -> Result<Vec<String>, String> {
    match arguments {
        [] => Ok(frequency_table(&count::simulate(DECKS, &mut seed::generator()))),
        [command] if command == "exact" => Ok(LABELS
            .iter()
            .zip(count::exact().counts)
            .map(|(label, count)| format!("{label} {count}"))
            .collect()),
        [command, hands @ ..] if command == "classify" && !hands.is_empty() => {
            hands.iter().map(|hand| Ok(labels(hand.parse()?).join(" "))).collect()
        }
        _ => Err(USAGE.into()),
    }
}

fn frequency_table(tally: &Tally) -> Vec<String> {
    let mut lines = vec![format!("{} hands dealt:", tally.hands)];
    for (label, count) in LABELS.iter().zip(tally.counts).filter(|&(_, count)| count > 0) {
        lines.push(format!("{label} happens one time in {:.2}", tally.hands as f64 / count as f64));
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_has_the_handouts_form() {
        let table =
            frequency_table(&Tally { hands: 700_000, counts: [196, 0, 0, 0, 0, 0, 0, 0, 0] });
        assert_eq!(table, ["700000 hands dealt:", "straightflush happens one time in 3571.43"]);
    }

    #[test]
    fn each_hand_gets_a_line() {
        let arguments = ["classify", "AS 2D 10C KH 5S", "AS AD 10C KH 5S"].map(String::from);
        assert_eq!(run(&arguments).unwrap(), ["highcard", "pair highcard"]);
    }
}
