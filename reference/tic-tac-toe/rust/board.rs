//! The marks and the current player. The handout enforces no turns, legal moves or wins.

use std::fmt::{self, Display, Formatter};

use crate::geometry::Square;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Player {
    #[default]
    X,
    O,
}

#[derive(Default)]
pub struct Board {
    pub player: Player,
    marks: [Option<Player>; 9],
}

impl Board {
    /// The current player's mark replaces any that was there.
    pub fn place(&mut self, square: Square) {
        self.marks[square as usize] = Some(self.player);
    }

    pub fn marks(&self) -> impl Iterator<Item = (Square, Player)> {
        Square::ALL.into_iter().zip(self.marks).filter_map(|(square, mark)| Some((square, mark?)))
    }
}

impl Display for Board {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let cells =
            self.marks.map(|mark| mark.map_or("   ".into(), |player| format!(" {player:?} ")));
        let rows: Vec<String> = cells.chunks(3).map(|row| row.join("|")).collect();
        f.write_str(&rows.join("\n---+---+---\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turns_do_not_alternate_and_marks_can_be_replaced() {
        let mut board = Board::default();
        board.place(Square::North);
        board.place(Square::West);
        board.player = Player::O;
        board.place(Square::West);
        assert_eq!(
            board.marks().collect::<Vec<_>>(),
            [(Square::North, Player::X), (Square::West, Player::O)]
        );
        assert_eq!(
            board.to_string(),
            "   | X |   \n---+---+---\n O |   |   \n---+---+---\n   |   |   "
        );
    }
}
