"""Events, the patterns that name them, and the callbacks bound to those patterns."""

from __future__ import annotations

from ._callbacks import run_callback
from ._errors import TclError
from ._names import CHARACTER_OF_KEYSYM, KEYSYM_OF_SYMBOL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    #: The type of event, its key or button ("" for any), and the modifiers that must be held.
    Pattern = tuple[str, str, int]

_NEVER_HELD = 1 << 20
MODIFIERS = {
    "Any": 0,
    "Shift": 1,
    "Lock": 2,
    "Control": 4,
    **dict.fromkeys(("Alt", "Command", "Mod1", "M1"), 8),
    **dict.fromkeys(("Option", "Meta", "M", "Mod2", "M2"), 16),
    **{f"{name}{number}": 128 << number for name in ("B", "Button") for number in range(1, 6)},
    **dict.fromkeys(("Double", "Triple", "Quadruple"), _NEVER_HELD),
}

_SHORT_TYPES = {"Key": "KeyPress", "Button": "ButtonPress"}
_TYPES = """
Activate ButtonPress ButtonRelease Configure Deactivate Destroy Enter Expose FocusIn FocusOut
KeyPress KeyRelease Leave Map Motion MouseWheel Unmap Visibility
""".split()  # noqa: SIM905
_BUTTONS = ("1", "2", "3", "4", "5")


class Event:
    """What a bound callback is given. Fields that do not apply hold "??", as in tkinter."""

    def __init__(self, kind: str, detail: str = "", state: int = 0, x: int = 0, y: int = 0) -> None:
        is_key = kind.startswith("Key")
        self._detail = detail
        self.type = kind
        self.state = state
        self.x = self.x_root = x
        self.y = self.y_root = y
        self.num = int(detail) if kind.startswith("Button") else "??"
        self.keysym = detail if is_key else "??"
        self.char = CHARACTER_OF_KEYSYM[detail] if is_key else "??"
        self.width: int | str = "??"
        self.height: int | str = "??"
        self.delta = self.time = self.keycode = 0
        self.widget: object = None


def parse_pattern(sequence: str) -> Pattern:
    if len(sequence) == 1:
        return ("KeyPress", KEYSYM_OF_SYMBOL.get(sequence, sequence), 0)
    if not sequence.startswith("<") or sequence.count("<") > 1:
        # Virtual events and runs of several events are legal, but the host never sends one.
        return (sequence, "", _NEVER_HELD)
    if not sequence.endswith(">"):
        raise TclError('missing ">" in binding')
    fields = sequence[1:-1].replace("-", " ").split()
    modifiers = 0
    while len(fields) > 1 and fields[0] in MODIFIERS:
        modifiers |= MODIFIERS[fields.pop(0)]
    if not fields:
        raise TclError("no event type or button # or keysym")
    kind = _SHORT_TYPES.get(fields[0], fields[0])
    if kind in _TYPES:
        del fields[0]
    else:
        kind = "ButtonPress" if fields[0] in _BUTTONS else "KeyPress"
    if fields:
        _check_detail(kind, fields[0])
    if len(fields) > 1:
        raise TclError("extra characters after detail in binding")
    return (kind, "".join(fields), modifiers)


def _check_detail(kind: str, detail: str) -> None:
    if kind.startswith("Button"):
        if detail not in _BUTTONS:
            raise TclError(f'bad button number "{detail}"')
    elif not kind.startswith("Key") or detail not in CHARACTER_OF_KEYSYM:
        raise TclError(f'bad event type or keysym "{detail}"')


class Bindings:
    """The callbacks of one widget or one canvas tag."""

    def __init__(self) -> None:
        self._callbacks: dict[Pattern, list[Callable[[Event], object]]] = {}

    def bind(
        self, sequence: str | None, func: Callable[[Event], object] | None, add: object
    ) -> str:
        if sequence is None or func is None:
            return ""
        pattern = parse_pattern(sequence)
        kept = self._callbacks.get(pattern, []) if add else []
        self._callbacks[pattern] = [*kept, func]
        return sequence

    def unbind(self, sequence: str) -> None:
        self._callbacks.pop(parse_pattern(sequence), None)

    def fire(self, event: Event) -> bool:
        """Run the most specific binding that matches. True if a callback answered "break"."""
        matches = [
            (kind, detail, modifiers)
            for kind, detail, modifiers in self._callbacks
            if kind == event.type and detail in ("", event._detail) and not modifiers & ~event.state
        ]
        if not matches:
            return False
        best = max(matches, key=lambda pattern: (pattern[1] != "", bin(pattern[2]).count("1")))
        return any(run_callback(callback, event) == "break" for callback in self._callbacks[best])
