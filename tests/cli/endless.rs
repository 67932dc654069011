//! Loops that are proved never to end, and loops that only look so.

use crate::support::{Course, PYTHONS, test};

/// With ten minutes for each, these would never finish if they were waited out.
#[test]
#[cfg(confined)]
fn a_loop_that_cannot_end_fails_without_using_up_its_time() {
    let bodies = [
        "while n > 0: total += n",
        "while n != 0:\n        total = total + abs(n) % 10\n        n = -abs(n) // 10",
        "low, high = 0, 1\n    while low < high:\n        low = middle(low, high)",
        "while n:\n        for item in [1, 2]:\n            total *= item",
        "while n > 0: n += 1",
        "while n != total:\n        n -= 2",
        "i, items, text = 0, [], ''\n    while i < n:\n        items.append(i)\n        text += 'ab'[i]",
        "while n:\n        try: return int('x')\n        except ValueError: pass",
    ];
    let (mut spec, mut source) =
        (String::new(), "def middle(a, b): return (a + b) // 2\n".to_owned());
    for (index, body) in bodies.iter().enumerate() {
        spec += &test(&format!("t{index}"), "time = '600s'", &format!(">>> f{index}(5)\n=> 1"));
        source += &format!("def f{index}(n, total=0):\n    {body}\n");
    }
    for (_, python) in [&PYTHONS[0], &PYTHONS[PYTHONS.len() - 1]] {
        let graded = Course::new(&spec).under(python).grade(&source);
        assert_eq!(graded.statuses(), ["fail"; 8]);
        assert!(graded.message().contains("line 3"), "{}", graded.message());
    }
}

#[test]
fn a_slow_loop_whose_state_is_elsewhere_still_ends() {
    let source = "import itertools, time
count = 0
def tick():
    global count
    count += 1
    return count < 600_000
class Box:
    def __init__(self): self.left = [600_000]
def in_a_global():
    while tick(): pass
def in_an_object(box=Box()):
    while box.left[0]: box.left[0] -= 1
def in_an_iterator(items=itertools.repeat(1, 2_000_000)):
    while next(items, 0): pass
def in_the_clock():
    end = time.process_time() + 0.1
    while time.process_time() < end: pass
def in_an_outer_loop():
    for _ in itertools.repeat(0, 500_000):
        n = 2
        while n: n -= 1
def in_a_total(n=0):
    while True:
        n += 1
        if n > 1_500_000: break
def in_a_bound(n=1, bound=0):
    while n > bound:
        n += 1
        bound += 1.000001
def in_a_list(items=[]):
    same = items
    while len(same) < 1_000_000: items.append(0)
def in_two_directions(n=0):
    while n > -1_000_000:
        n += 1
        n -= 2
";
    let calls = source.lines().filter_map(|line| line.strip_prefix("def in_")?.split('(').next());
    let tests: String =
        calls.map(|name| test(name, "time = '20s'", &format!(">>> in_{name}()"))).collect();
    for (_, python) in [&PYTHONS[0], &PYTHONS[PYTHONS.len() - 1]] {
        Course::new(&tests).under(python).grade(source).passes();
    }
}
