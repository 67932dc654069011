from math import dist

from gradelark import Drawing, Shape, Student, Window


def first(shapes: "list[Shape]", kind: str) -> Shape:
    found = [shape for shape in shapes if shape.kind == kind]
    assert found, f"There is no {kind}."
    return found[0]


def shapes(student: Student) -> None:
    window = student.window()
    drawing = window.drawing
    assert isinstance(window, Window) and isinstance(drawing, Drawing)
    assert drawing.size == (400, 300) and drawing.scale == (1, 1) and drawing.center == (0, 0)
    assert drawing.background == "#ffffff" and drawing.listening and not drawing.closed
    bed = first(window.shapes, "polygon")
    assert len(bed.points) == 4 and bed.fill == "#00ff00" and bed.color == "#000000"
    pond = first(window.shapes, "circle")
    assert dist(pond.center, (-100, 30)) < 2 and abs(pond.radius - 30) < 2 and pond.width == 3
    gate = first(window.shapes, "arc")
    assert abs(gate.extent - 180) < 5 and abs(gate.start_angle % 360 - 270) < 5
    stone = first(window.shapes, "dot")
    assert dist(stone.center, (0, -80)) < 1 and stone.radius == 5
    path = first(window.shapes, "curve")
    assert len(path.points) > 10 and not path.closed
    sign = first(window.shapes, "text")
    assert (sign.text, sign.size, sign.anchor) == ("Garden", 12, "s") and dist(sign.at, (0, 100)) < 2
    fence = first(student.eval("fence()", ["40"]).drawing.shapes, "segment")
    assert dist(fence.start, fence.end) > 30


def events(student: Student) -> None:
    window = student.window()
    assert window.in_event_loop
    window.press("c")
    assert (window.title, window.cursor) == ("Digging", "circle")
    window.wait(1)
    assert not window.shapes, "The garden should be cleared."
    window.click(50, 60)
    window.click(70, 80, button=3)
    window.drag([(10, 20), (30, 40)], button=1)
    assert window.read() == "dug 50 60\nwatered\ndug 10 20\n"
    window.close()
    assert window.exit == 0
