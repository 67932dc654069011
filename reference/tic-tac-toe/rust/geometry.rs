//! Where the squares are. As in turtle graphics, the origin is the centre and y grows northwards.

pub const SQUARE_SIZE: f64 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Square {
    NorthWest,
    North,
    NorthEast,
    West,
    Center,
    East,
    SouthWest,
    South,
    SouthEast,
}

impl Square {
    /// In reading order.
    pub const ALL: [Self; 9] = {
        use Square::*;
        [NorthWest, North, NorthEast, West, Center, East, SouthWest, South, SouthEast]
    };

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|square| format!("{square:?}").eq_ignore_ascii_case(name))
    }
}

/// The square's centre.
pub fn square_to_point(square: Square) -> (f64, f64) {
    let (row, column) = (square as u8 / 3, square as u8 % 3);
    ((f64::from(column) - 1.0) * SQUARE_SIZE, (1.0 - f64::from(row)) * SQUARE_SIZE)
}

/// `None` off the board.
pub fn point_to_square(x: f64, y: f64) -> Option<Square> {
    Square::ALL.into_iter().find(|&square| {
        let (centre_x, centre_y) = square_to_point(square);
        (x - centre_x).abs() <= SQUARE_SIZE / 2.0 && (y - centre_y).abs() <= SQUARE_SIZE / 2.0
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn north_is_up_and_east_is_right() {
        let centres = [Square::NorthWest, Square::Center, Square::East].map(square_to_point);
        assert_eq!(centres, [(-100.0, 100.0), (0.0, 0.0), (100.0, 0.0)]);
    }

    #[test]
    fn any_point_in_a_square_finds_it() {
        for square in Square::ALL {
            let (x, y) = square_to_point(square);
            for (dx, dy) in [(0.0, 0.0), (49.0, 49.0), (-49.0, 49.0), (49.0, -49.0), (-49.0, -49.0)]
            {
                assert_eq!(point_to_square(x + dx, y + dy), Some(square));
            }
        }
    }

    #[test]
    fn points_off_the_board_find_nothing() {
        assert_eq!(
            [
                point_to_square(151.0, 0.0),
                point_to_square(0.0, -151.0),
                point_to_square(f64::NAN, 0.0)
            ],
            [None; 3]
        );
    }
}
