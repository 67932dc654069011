"""Lines of JSON to and from gradelark."""

from __future__ import annotations

import json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

IS_RELAYED = "GRADELARK_TRACE" in os.environ
if IS_RELAYED:
    import _relay

    REQUESTS, REPLIES, TRACE = _relay.REQUESTS, _relay.REPLIES, _relay.TRACE
    _relay.start(before_exit=lambda: None)
else:
    REQUESTS, REPLIES, TRACE = 60, 60, 61

_reader = open(REQUESTS, "rb", closefd=False)  # noqa: SIM115
_writer = open(REPLIES, "wb", closefd=False)  # noqa: SIM115


def send(kind: str, **fields: object) -> None:
    _writer.write(json.dumps({kind: fields}, ensure_ascii=False).encode("utf-8", "replace") + b"\n")
    _writer.flush()


def receive() -> Any:
    line = _reader.readline()
    if not line:
        os._exit(0)
    return json.loads(line)


def ask(what: str, **fields: object) -> Any:
    send("ask", what=what, **fields)
    return receive()
