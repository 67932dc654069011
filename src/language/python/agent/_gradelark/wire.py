"""Lines of JSON to and from gradelark.

The `json` package would bring `re` and `enum` into every fork, so this uses its C half alone.
"""

from __future__ import annotations

import _json
from os import _exit, environ, read, write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Message = dict[str, Any]

IS_RELAYED = "GRADELARK_TRACE" in environ
if IS_RELAYED:
    import _relay

    REQUESTS, REPLIES, TRACE = _relay.REQUESTS, _relay.REPLIES, _relay.TRACE
else:
    from _signal import SIGSYS, raise_signal  # type: ignore[import-not-found]

    REQUESTS, REPLIES, TRACE = 60, 60, 61


class _Options:
    strict = True
    object_hook = object_pairs_hook = None
    parse_float = parse_constant = float
    parse_int = int


_c_json: Any = _json
_scan = _c_json.make_scanner(_Options)
_chunks = _c_json.make_encoder(None, str, _c_json.encode_basestring, None, ":", ",", 0, 0, 1)


def decode(text: str) -> Any:
    return _scan(text, 0)[0]


def encode(message: object) -> bytes:
    return ("".join(_chunks(message, 0)) + "\n").encode("utf-8", "replace")


def send(event: str, **fields: object) -> None:
    data = memoryview(encode({event: fields}))
    try:
        while data:
            data = data[write(REPLIES, data) :]
        if IS_RELAYED:
            _relay.await_receipt()
    except OSError:
        pass  # The student closed the channel. The exit status still tells.


def receive() -> Message:
    """Gradelark sends nothing more until it has an answer, so a line is never read past."""
    parts = [b""]
    while not parts[-1].endswith(b"\n"):
        try:
            parts.append(read(REQUESTS, 1 << 15))
        except OSError:
            parts.append(b"")
        if not parts[-1]:
            hang_up()
    message: Message = decode(b"".join(parts).decode())
    return message


def hang_up() -> None:
    """Ends the process in a way that gradelark cannot take for an exit of the student's."""
    if IS_RELAYED:
        _relay.hang_up()
    raise_signal(SIGSYS)
    _exit(1)
