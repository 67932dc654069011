//! The homework's five questions.

use num_bigint::BigUint;

pub fn g(n: u32) -> BigUint {
    if n <= 3 { n.into() } else { g(n - 1) + 2u32 * g(n - 2) + 3u32 * g(n - 3) }
}

pub fn g_iter(n: u32) -> BigUint {
    if n <= 3 {
        return n.into();
    }
    let [mut oldest, mut middle, mut newest] = [1u32, 2, 3].map(BigUint::from);
    for _ in 3..n {
        let next = &newest + 2u32 * &middle + 3u32 * oldest;
        (oldest, middle, newest) = (middle, newest, next);
    }
    newest
}

#[cfg_attr(not(test), expect(dead_code, reason = "a command line cannot pass functions"))]
pub fn continued_frac(n_term: impl Fn(u32) -> f64, d_term: impl Fn(u32) -> f64, k: u32) -> f64 {
    fn tail(n_term: &impl Fn(u32) -> f64, d_term: &impl Fn(u32) -> f64, i: u32, k: u32) -> f64 {
        if i > k { 0.0 } else { n_term(i) / (d_term(i) + tail(n_term, d_term, i + 1, k)) }
    }
    tail(&n_term, &d_term, 1, k)
}

/// The moves, as (from, to), between two different rods numbered from 1 to 3.
pub fn tower_of_hanoi(disks: u32, start: u32, end: u32) -> Vec<(u32, u32)> {
    if disks == 0 {
        return Vec::new();
    }
    let spare = 1 + 2 + 3 - start - end;
    [
        tower_of_hanoi(disks - 1, start, spare),
        vec![(start, end)],
        tower_of_hanoi(disks - 1, spare, end),
    ]
    .concat()
}

/// The number of partitions of `total` into parts of at least `smallest`, which is positive.
pub fn part_help(total: u32, smallest: u32) -> u64 {
    if total == 0 {
        1
    } else if smallest > total {
        0
    } else {
        part_help(total - smallest, smallest) + part_help(total, smallest + 1)
    }
}

pub fn part(total: u32) -> u64 {
    part_help(total, 1)
}

/// Recurses by handing a closure to itself, so nothing refers to its own name.
pub fn fact(n: u32) -> BigUint {
    // A closure's type cannot mention itself, but a struct's can.
    struct Step(fn(&Step, u32) -> BigUint);
    let start = |step: Step| step.0(&step, n);
    start(Step(|again, n| if n == 0 { 1u32.into() } else { n * again.0(again, n - 1) }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_forms_of_g_agree() {
        assert_eq!([1, 2, 3, 4, 5].map(g), [1u32, 2, 3, 10, 22].map(BigUint::from));
        assert!((1..=15).all(|n| g(n) == g_iter(n)));
    }

    #[test]
    fn g_iter_is_exact_beyond_machine_integers() {
        assert!(g_iter(200).bits() > 128);
        assert_eq!(g_iter(200), g_iter(199) + 2u32 * g_iter(198) + 3u32 * g_iter(197));
    }

    #[test]
    fn continued_fractions_keep_their_terms_apart() {
        assert!((continued_frac(|_| 1.0, |_| 1.0, 8) - 0.618).abs() < 5e-4);
        assert!((continued_frac(f64::from, f64::from, 4) - 0.578_947).abs() < 5e-7);
        assert_eq!(continued_frac(f64::from, |_| 1.0, 2), 1.0 / 3.0);
    }

    #[test]
    fn hanoi_works_between_any_rods() {
        assert_eq!(
            tower_of_hanoi(3, 1, 3),
            [(1, 3), (1, 2), (3, 2), (1, 3), (2, 1), (2, 3), (1, 3)]
        );
        assert_eq!(tower_of_hanoi(2, 1, 2), [(1, 3), (1, 2), (3, 2)]);
    }

    #[test]
    fn partitions_match_the_handout() {
        assert_eq!(
            [part_help(3, 2), part_help(3, 1), part_help(3, 4), part(5), part(7)],
            [1, 3, 0, 7, 15]
        );
    }

    #[test]
    fn factorials_are_exact() {
        assert_eq!(
            [1, 5, 25].map(|n| fact(n).to_string()),
            ["1", "120", "15511210043330985984000000"]
        );
    }
}
