"""Keeps code from telling a followed float from a real one.

There is no hook for `type(x)`, so that call is rewritten. Code that could tell in another way ends
the following, and the test is then sampled.
"""

from __future__ import annotations

import builtins
import sys

from . import floats
from .internals import ast
from .syntax import nodes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Each shows a value's real type, or that C code has refused it.
PROBES = {"type", "eval", "exec", "suppress"}


def install() -> None:
    vars(builtins).update(__typed__=_typed, __probing__=_probing, __handling__=_handling)


def _typed(function: object, value: object) -> object:
    """The student may have given the name `type` to something else."""
    return 0.0 if function is type and type(value) is floats.Followed else value


def _probing(value: object) -> object:
    suppress = getattr(sys.modules.get("contextlib"), "suppress", type)
    if any(value is probe for probe in (type, eval, exec, suppress)):
        floats.are_followed = False
        floats.lose_all()
    return value


def _handling() -> None:
    """C code that wants a real float raises `TypeError`."""
    if isinstance(sys.exc_info()[1], TypeError):
        floats.lose_all()


def mark(tree: Any) -> None:
    direct = set()
    for node in nodes(tree):
        if _calls_type(node):
            direct.add(node.func)
            node.args = [_call("__typed__", node, node.func, *node.args)]
        elif isinstance(node, ast.ExceptHandler):
            node.body.insert(0, ast.Expr(_call("__handling__", node), **_place(node)))
        # A pattern cannot hold a call.
        is_pattern = type(node).__name__ in ("MatchValue", "MatchClass", "MatchMapping")
        for field in () if is_pattern else node._fields:
            value = getattr(node, field, None)
            if isinstance(value, list):
                value[:] = [_wrapped(each, direct) for each in value]
            elif value is not None:
                setattr(node, field, _wrapped(value, direct))


def _calls_type(node: Any) -> bool:
    is_type = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "type"
    return is_type and len(node.args) == 1 and not isinstance(node.args[0], ast.Starred)


def _wrapped(node: Any, direct: set[Any]) -> Any:
    is_read = isinstance(node, (ast.Name, ast.Attribute)) and isinstance(node.ctx, ast.Load)
    is_probe = is_read and getattr(node, "id", getattr(node, "attr", "")) in PROBES
    return _call("__probing__", node, node) if is_probe and node not in direct else node


def _call(name: str, at: Any, *arguments: Any) -> Any:
    return ast.Call(ast.Name(name, ast.Load(), **_place(at)), list(arguments), [], **_place(at))


def _place(node: Any) -> dict[str, int]:
    return {field: getattr(node, field) for field in node._attributes}
