import random

from gradelark import (
    Opaque,
    Program,
    Step,
    Student,
    StudentFailed,
    assert_frequencies,
    is_plausible,
)
from orders import cost, usual_order


def price_lists(count):
    return [[random.randint(1, 9) for _ in range(length)] for length in range(count)]


def steps(student: Student) -> None:
    step = student.eval("print('hi') or {'sum': total([1, 2])}")
    assert isinstance(step, Step) and step.output == "hi\n" and step.raised is None
    assert step.value == {"sum": 3}, "The total is wrong."
    basket = student.eval("Basket()", shown=False).value
    assert isinstance(basket, Opaque) and "Basket" in basket.types and "Basket" in repr(basket)
    assert student.eval("price('gold')", may_raise=True).raised == "KeyError"
    assert student.eval("price(input())", inputs=["tea"]).value == 2
    asking = student.start("price(input('Which? '))")
    assert asking.waiting and asking.read() == "Which? "
    asking.send("bread")
    assert asking.value == 3
    try:
        student.eval("1 / 0")
    except StudentFailed as failure:
        assert failure.kind == "exception"
    else:
        raise RuntimeError("a crash should be raised")


def programs(student: Student) -> None:
    till = student.run()
    assert isinstance(till, Program) and till.exit is None
    for item in usual_order():
        assert till.waiting and till.read() == "Item? "
        till.send(item)
    till.end_input()
    assert not till.waiting and till.exit == 0 and till.stderr == "closing\n"
    assert str(cost(usual_order())) in till.output, "The total is not shown."
    assert student.read_file("receipt.txt").split() == usual_order()
    student.restart()
    assert student.read_file("receipt.txt") is None
    assert student.run("extra", 1, file="till.py").exit == 1
    crashing = student.run(may_raise=True)
    crashing.send("gold")
    crashing.send("")
    assert crashing.raised == "KeyError"


def files(student: Student) -> None:
    assert {"shop.py", "till.py"} <= set(student.files)
    assert "class Basket" in student.source()
    assert student.source("till.py").startswith("#"), "Begin till.py with a comment."
    student.note("Both files were read.")


def counts(student: Student) -> None:
    tickets = student.eval("[raffle() for _ in range(900)]").value
    seen = {ticket: tickets.count(ticket) for ticket in set(tickets)}
    assert_frequencies(seen, dict.fromkeys([1, 2, 3], 1 / 3), total=900, false_failure=1e-7, group=1)
    assert is_plausible(seen[1], 900, 1 / 3, false_failure=1e-7, group=1)
    assert not is_plausible(0, 900, 1 / 3)


def tickets(student: Student) -> None:
    assert student.eval("raffle()").value in (1, 2, 3), "There is no such ticket."


def slogan(student: Student) -> None:
    student.eval("banner()")
    student.ask_marker("Would the banner sell anything?")


def large_order(student: Student) -> None:
    assert student.eval("total([7] * 50)").value == 350, "A large order goes wrong."
