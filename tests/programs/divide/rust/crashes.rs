// fails: panicked: index out of bounds: the len is 2 but the index is 7 (line 12 of a.rs)
use std::io::Write;

fn ask() -> usize {
    print!("Number? ");
    std::io::stdout().flush().unwrap();
    std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap()
}

fn main() {
    let (a, b) = (ask(), ask());
    let a = [1, 2][a];
    println!("{} remainder {}", a / b, a % b);
}
