// passes
use std::io::Write;

fn ask() -> usize {
    print!("Number? ");
    std::io::stdout().flush().unwrap();
    std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap()
}

fn main() {
    let (a, b) = (ask(), ask());
    println!("{} remainder {}", a / b, a % b);
}
