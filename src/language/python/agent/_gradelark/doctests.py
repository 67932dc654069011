"""Runs the student's own doctests against whatever code is loaded."""

from __future__ import annotations

import ast
import doctest
import json
import re

from . import incidents

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_HAVE_DOCSTRINGS = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
_TOKEN = re.compile(r"""'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|[\w.]+|\S""")

# Each example as a test of its own, for `run_one`.
_singles: list[doctest.DocTest] = []


def find(source: str, is_python: bool) -> list[tuple[int, str]]:
    """Each text that holds examples, with its first line. Any string of the top level counts."""
    if not is_python:
        return [(1, source)]
    texts = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, _HAVE_DOCSTRINGS):
            for statement in node.body if isinstance(node, ast.Module) else node.body[:1]:
                text = statement.value if isinstance(statement, ast.Expr) else None
                if isinstance(text, ast.Constant) and ">>>" in str(text.value):
                    texts.append((text.lineno, str(text.value)))
    return sorted(texts)


def examples(source: str) -> str:
    """As JSON: the name of each docstring's owner, with the code of its examples."""
    found = []
    pending: list[tuple[str, Any]] = [("", ast.parse(source))]
    while pending:
        name, node = pending.pop()
        parsed = doctest.DocTestParser().get_examples(ast.get_docstring(node) or "", name)
        if code := [each.source for each in parsed if not each.options.get(doctest.SKIP)]:
            found.append((name, code))
        inner = [each for each in node.body if isinstance(each, _HAVE_DOCSTRINGS[1:])]
        pending += [(f"{name}.{each.name}".lstrip("."), each) for each in reversed(inner)]
    return json.dumps(found)


def run(texts: list[tuple[int, str]], names: dict[str, Any]) -> tuple[int, list[Any]]:
    """The number of examples that assert something, and the first few that failed."""
    return _tally(_parse(texts, names))


def split(texts: list[tuple[int, str]], names: dict[str, Any]) -> list[bool]:
    """Readies the examples to be run one at a time, and says of each whether it asserts."""
    for test in _parse(texts, names):
        for example in test.examples:
            single = doctest.DocTest([example], {}, test.name, None, test.lineno, None)
            single.globs = test.globs
            _singles.append(single)
    return [_asserts(single.examples[0]) for single in _singles]


def run_one(index: int) -> tuple[int, list[Any]]:
    return _tally([_singles[index]])


def _parse(texts: list[tuple[int, str]], names: dict[str, Any]) -> list[doctest.DocTest]:
    parse = doctest.DocTestParser().get_doctest
    return [parse(text, dict(names), "your doctests", None, line) for line, text in texts]


def _tally(tests: list[doctest.DocTest]) -> tuple[int, list[Any]]:
    runner = _Runner()
    for test in tests:
        runner.run(test, clear_globs=False)
    asserting = sum(_asserts(example) for test in tests for example in test.examples)
    return asserting, runner.failed[:1] + [each for each in runner.failed if each[4]][:1]


def _asserts(example: doctest.Example) -> bool:
    if example.options.get(doctest.SKIP):
        return False
    return bool(example.want.strip(". \n")) or example.source.startswith("assert")


class _Checker(doctest.OutputChecker):
    """Also forgives spaces around punctuation, outside strings."""

    def check_output(self, want: str, got: str, optionflags: int) -> bool:
        is_same = super().check_output(want, got, optionflags)
        return is_same or _TOKEN.findall(want) == _TOKEN.findall(got)


class _Runner(doctest.DocTestRunner):
    def __init__(self) -> None:
        super().__init__(_Checker(), False, doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
        self.failed: list[tuple[int, str, str, str, bool]] = []

    def report_failure(self, out: Any, test: Any, example: Any, got: str) -> None:
        line = test.lineno + example.lineno
        self.failed.append((line, example.source, example.want, got[:4000], _asserts(example)))

    def report_unexpected_exception(self, out: Any, test: Any, example: Any, exc_info: Any) -> None:
        incidents.look_into(exc_info[1])
        self.report_failure(out, test, example, f"{exc_info[0].__name__}: {exc_info[1]}\n")
