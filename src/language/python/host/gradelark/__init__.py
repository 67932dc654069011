"""What an instructor's `checks.py` can import."""

from .drawing import Drawing, Shape
from .frequencies import assert_frequencies, is_plausible
from .student import Opaque, Program, Step, Student, StudentFailed, Window

__all__ = [
    "Drawing",
    "Opaque",
    "Program",
    "Shape",
    "Step",
    "Student",
    "StudentFailed",
    "Window",
    "assert_frequencies",
    "is_plausible",
]
