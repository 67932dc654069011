//! Let's Make a Deal, played by the user or simulated.

#[path = "../../common/rust/console.rs"]
mod console;
mod doors;
#[path = "../../common/rust/seed.rs"]
mod seed;

use std::io;

use console::Console;
use doors::{DOORS, Door, random_door, reveal_door, simulate_game, swap_guess};
use rand::Rng;

fn main() -> io::Result<()> {
    console::run(|console| play(console, &mut seed::generator()))
}

fn play(console: &mut Console, rng: &mut impl Rng) -> io::Result<()> {
    let interactive = get_yes_or_no(console, "Do you want to play the game interactively (y/n)?")?;
    let rounds = get_positive_int(console, "How many rounds do you want to play?")?;
    let mut wins = 0;
    if interactive {
        console.say("")?;
        for _ in 0..rounds {
            wins += usize::from(interactive_game(console, rng)?);
            console.say("")?;
        }
    } else {
        let always_swap = get_yes_or_no(console, "Always swap (y/n)?")?;
        wins = (0..rounds).filter(|_| simulate_game(always_swap, rng)).count();
    }
    let percentage = 100.0 * wins as f64 / rounds as f64;
    console.say(&format!("You won {wins} out of {rounds} games {percentage:.2}%"))
}

/// Whether the user wins.
fn interactive_game(console: &mut Console, rng: &mut impl Rng) -> io::Result<bool> {
    let prize = random_door(rng);
    let mut guess = get_player_choice(console)?;
    let revealed = reveal_door(guess, prize, rng);
    console.say(&format!("The prize is not behind door {revealed}"))?;
    if get_yes_or_no(console, "Would you like to swap (y/n)?")? {
        guess = swap_guess(guess, revealed);
        console.say(&format!("Swapping to door #{guess}"))?;
    } else {
        console.say(&format!("Sticking with door #{guess}"))?;
    }
    if guess == prize {
        console.say("You won the grand prize!")?;
    } else {
        console.say("Better luck next time")?;
        console.say(&format!("The grand prize was behind door number {prize}"))?;
    }
    Ok(guess == prize)
}

fn get_player_choice(console: &mut Console) -> io::Result<Door> {
    console.ask(
        "Which door do you choose? 1, 2, or 3?:",
        "please type a valid response",
        |answer| DOORS.into_iter().find(|door| door.to_string() == answer),
    )
}

fn get_yes_or_no(console: &mut Console, prompt: &str) -> io::Result<bool> {
    console.ask(prompt, "Please enter only y or n", |answer| {
        matches!(answer, "y" | "n").then_some(answer == "y")
    })
}

fn get_positive_int(console: &mut Console, prompt: &str) -> io::Result<usize> {
    console.ask(prompt, "Please enter a valid number", |answer| {
        answer.parse().ok().filter(|&number| number > 0)
    })
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::ChaCha8Rng;

    use super::*;

    fn played(input: &str) -> String {
        console::transcript(input, |console| play(console, &mut ChaCha8Rng::seed_from_u64(0)))
    }

    #[test]
    fn invalid_answers_are_asked_again() {
        let output = played("yes\n\ny\n0\n-2\n1\n12\n\n2\nn\n");
        for complaint in ["only y or n", "a valid number", "a valid response"] {
            assert_eq!(output.matches(complaint).count(), 2, "{output}");
        }
        assert!(output.contains("Sticking with door #2"));
    }

    #[test]
    fn the_tally_counts_the_rounds_won() {
        let output = played(&format!("y\n10\n{}", "1\ny\n".repeat(10)));
        let wins = output.matches("You won the grand prize!").count();
        assert!(
            output.ends_with(&format!("You won {wins} out of 10 games {}.00%\n", wins * 10)),
            "{output}"
        );
    }

    #[test]
    fn a_simulation_prints_only_the_tally() {
        let output = played("n\n300\ny\n");
        assert!(output.contains("Always swap (y/n)? You won "));
        assert_eq!(output.lines().count(), 1);
    }
}
