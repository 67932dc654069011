from __future__ import annotations
import dataclasses, typing
@dataclasses.dataclass(order=True)
class Point:
    x: int
    kind: typing.ClassVar[str] = "point"
print(sorted([Point(2), Point(1)]), typing.get_type_hints(Point)["x"])
