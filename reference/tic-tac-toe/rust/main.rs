//! The tic-tac-toe prototype, in the terminal. `--svg FILE` keeps a picture of the board up to date.

mod board;
#[path = "../../common/rust/console.rs"]
mod console;
mod geometry;
mod svg;

use std::process::ExitCode;
use std::{env, fs, io};

use board::{Board, Player};
use console::Console;
use geometry::{Square, point_to_square};

const HELP: &str = "Type a square (NorthWest, North, ... SouthEast) or a point on the board (-100 40) to mark it,\n\
                    x or o to change the player, or quit.";

enum Command {
    Turn(Player),
    Mark(Square),
    Quit,
}

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let picture = match arguments.as_slice() {
        [] => None,
        [flag, file] if flag == "--svg" => Some(file.as_str()),
        _ => {
            eprintln!("usage: tic-tac-toe [--svg FILE]");
            return ExitCode::from(2);
        }
    };
    if let Err(error) = console::run(|console| play(console, picture)) {
        eprintln!("tic-tac-toe: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn play(console: &mut Console, picture: Option<&str>) -> io::Result<()> {
    let mut board = Board::default();
    console.say(HELP)?;
    loop {
        if let Some(file) = picture {
            fs::write(file, svg::draw(&board))
                .map_err(|error| io::Error::other(format!("{file}: {error}")))?;
        }
        console.say(&format!("\n{board}\n"))?;
        match console.ask(&format!("Player {:?}:", board.player), HELP, parse_command)? {
            Command::Turn(player) => board.player = player,
            Command::Mark(square) => board.place(square),
            Command::Quit => return Ok(()),
        }
    }
}

fn parse_command(line: &str) -> Option<Command> {
    match line.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
        ["x"] => Some(Command::Turn(Player::X)),
        ["o"] => Some(Command::Turn(Player::O)),
        ["quit"] => Some(Command::Quit),
        [name] => Square::named(name).map(Command::Mark),
        [x, y] => point_to_square(x.parse().ok()?, y.parse().ok()?).map(Command::Mark),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn played(input: &str) -> String {
        console::transcript(input, |console| play(console, None))
    }

    #[test]
    fn names_and_points_both_place_marks() {
        assert!(played("SouthWest\nO\n120 -80\nquit\nx\n").ends_with(" X |   | O \n\nPlayer O: "));
    }

    #[test]
    fn anything_else_gets_help() {
        assert_eq!(played("\nmiddle\n500 0\n").matches(HELP).count(), 1 + 3);
    }
}
