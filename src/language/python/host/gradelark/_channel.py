"""Lines of JSON to and from gradelark."""

from __future__ import annotations

import functools
import json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO, Any

IS_RELAYED = "GRADELARK_TRACE" in os.environ
if IS_RELAYED:
    import _relay

    REQUESTS, REPLIES, TRACE = _relay.REQUESTS, _relay.REPLIES, _relay.TRACE
    _relay.start(before_exit=lambda: None)
else:
    REQUESTS, REPLIES, TRACE = 60, 60, 61


@functools.cache
def _stream(descriptor: int, mode: str) -> IO[Any]:
    """A forked host gets its descriptors only after this module has been imported."""
    return open(descriptor, mode, closefd=False)


def send(kind: str, **fields: object) -> None:
    writer = _stream(REPLIES, "wb")
    writer.write(json.dumps({kind: fields}, ensure_ascii=False).encode("utf-8", "replace") + b"\n")
    writer.flush()


def receive() -> Any:
    line = _stream(REQUESTS, "rb").readline()
    if not line:
        os._exit(0)
    return json.loads(line)


def ask(what: str, **fields: object) -> Any:
    send("ask", what=what, **fields)
    return receive()
