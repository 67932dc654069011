"""What an instructor's `checks.py` can import."""

from .frequencies import assert_frequencies, is_plausible
from .student import Opaque, Program, Step, Student, StudentFailed

__all__ = [
    "Opaque",
    "Program",
    "Step",
    "Student",
    "StudentFailed",
    "assert_frequencies",
    "is_plausible",
]
