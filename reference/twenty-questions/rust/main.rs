//! Twenty questions: guesses an animal, and learns those it misses.

#[path = "../../common/rust/console.rs"]
mod console;
mod tree;

use std::io;

use console::Console;
use tree::BinaryTree;

/// Animals at the leaves, and questions above them with yes on the left.
type Knowledge = BinaryTree<String>;

fn main() -> io::Result<()> {
    console::run(play)
}

fn first_animals() -> Knowledge {
    let animal = |name: &str| Knowledge::leaf(name.into());
    let question = |text: &str, yes, no| Knowledge::branch(text.into(), yes, no);
    let pets = question("Does it bark?", animal("dog"), animal("cat"));
    let mammals = question("Is it kept as a pet?", pets, animal("horse"));
    let birds = question("Can it fly?", animal("sparrow"), animal("penguin"));
    question(
        "Is it a mammal?",
        mammals,
        question("Does it have feathers?", birds, animal("salmon")),
    )
}

fn play(console: &mut Console) -> io::Result<()> {
    let mut knowledge = first_animals();
    loop {
        console.say("Think of an animal.")?;
        play_round(console, &mut knowledge)?;
        if !ask_yes_or_no(console, "Do you want to play again?")? {
            return console.say(&format!("Here is my tree:\n{knowledge}"));
        }
    }
}

fn play_round(console: &mut Console, node: &mut Knowledge) -> io::Result<()> {
    let text = node.value().clone();
    match node.children_mut() {
        Some([yes, no]) => {
            let next = if ask_yes_or_no(console, &text)? { yes } else { no };
            play_round(console, next)
        }
        None if ask_yes_or_no(console, &format!("Is it {}?", with_article(&text)))? => {
            console.say("I got it!")
        }
        None => learn(console, node),
    }
}

/// Replaces a wrong guess with a question that tells it from the right animal.
fn learn(console: &mut Console, leaf: &mut Knowledge) -> io::Result<()> {
    console.say("Rats, I didn't get it.")?;
    let animal = ask_text(console, "What animal was it?")?;
    let (new, old) = (with_article(&animal), with_article(leaf.value()));
    let question =
        ask_text(console, &format!("What question would distinguish {new} from {old}?"))?;
    let new_is_yes = ask_yes_or_no(console, &format!("What is the answer for {new}?"))?;
    let (learned, guessed) = (Knowledge::leaf(animal), leaf.clone());
    let (yes, no) = if new_is_yes { (learned, guessed) } else { (guessed, learned) };
    *leaf = Knowledge::branch(question, yes, no);
    Ok(())
}

fn with_article(animal: &str) -> String {
    let article =
        if animal.to_lowercase().starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" };
    format!("{article} {animal}")
}

fn ask_yes_or_no(console: &mut Console, question: &str) -> io::Result<bool> {
    console.ask(&format!("{question} (y/n)"), "Please answer y or n.", |answer| {
        match answer.to_lowercase().as_str() {
            "y" | "yes" => Some(true),
            "n" | "no" => Some(false),
            _ => None,
        }
    })
}

fn ask_text(console: &mut Console, prompt: &str) -> io::Result<String> {
    console
        .ask(prompt, "Please type something.", |answer| (!answer.is_empty()).then(|| answer.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn played(answers: &str) -> String {
        console::transcript(&answers.replace(' ', "\n"), play)
    }

    #[test]
    fn a_right_guess_leaves_the_tree_alone() {
        let output = played("maybe y YES y y n");
        assert!(
            output.contains("Please answer y or n.")
                && output.contains("Is it a dog? (y/n) I got it!")
        );
        assert!(output.ends_with(&format!("{}\n", first_animals())));
    }

    #[test]
    fn a_lesson_splits_one_leaf_on_the_side_taught() {
        for (answer, yes, no) in [("y", "otter", "horse"), ("n", "horse", "otter")] {
            let split = format!(r#"BinaryTree("Swims?", BinaryTree("{yes}"), BinaryTree("{no}"))"#);
            let expected = first_animals().to_string().replace(r#"BinaryTree("horse")"#, &split);
            assert!(played(&format!("y n n otter Swims? {answer} n")).contains(&expected));
        }
    }

    #[test]
    fn the_next_round_uses_the_lesson() {
        assert!(
            played("y n n otter Swims? y y y n y").ends_with("Swims? (y/n) Is it an otter? (y/n) ")
        );
    }
}
