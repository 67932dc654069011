//! The board as a picture.

use crate::board::{Board, Player};
use crate::geometry::{SQUARE_SIZE, Square, square_to_point};

const MARK_RADIUS: f64 = 0.3 * SQUARE_SIZE;
const MARGIN: f64 = 20.0;

pub fn draw(board: &Board) -> String {
    let (inner, outer) = (0.5 * SQUARE_SIZE, 1.5 * SQUARE_SIZE);
    let (corner, side) = (-outer - MARGIN, 2.0 * (outer + MARGIN));
    let grid =
        [-inner, inner].map(|at| format!("M{at} -{outer}V{outer}M-{outer} {at}H{outer}")).concat();
    let marks: String =
        board.marks().map(|(square, player)| draw_mark(square, player) + "\n").collect();
    let player = board.player;
    // The group is flipped because y grows downwards in SVG.
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}" viewBox="{corner} {corner} {side} {side}">
<title>Tic-Tac-Toe: player {player:?}</title>
<rect x="{corner}" y="{corner}" width="{side}" height="{side}" fill="white"/>
<g transform="scale(1 -1)" fill="none" stroke-width="8" stroke-linecap="round">
<path d="{grid}" stroke="dimgray" stroke-width="4"/>
{marks}</g>
</svg>
"#
    )
}

fn draw_mark(square: Square, player: Player) -> String {
    let (x, y) = square_to_point(square);
    let (west, east, south, north) =
        (x - MARK_RADIUS, x + MARK_RADIUS, y - MARK_RADIUS, y + MARK_RADIUS);
    match player {
        Player::X => format!(
            r#"<path d="M{west} {south}L{east} {north}M{west} {north}L{east} {south}" stroke="crimson"/>"#
        ),
        Player::O => format!(r#"<circle cx="{x}" cy="{y}" r="{MARK_RADIUS}" stroke="royalblue"/>"#),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_are_centred_in_their_squares() {
        let mut board = Board::default();
        board.place(Square::Center);
        board.player = Player::O;
        board.place(Square::NorthWest);
        let picture = draw(&board);
        for part in ["M-30 -30L30 30M-30 30L30 -30", r#"<circle cx="-100" cy="100""#, "player O"] {
            assert!(picture.contains(part), "{picture}");
        }
    }
}
