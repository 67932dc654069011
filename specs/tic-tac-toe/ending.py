"""Finds the call that a program ends with."""

from __future__ import annotations

import ast


def name_of(call: ast.Call) -> str:
    return str(getattr(call.func, "id", None) or getattr(call.func, "attr", ""))


def calls(tree: ast.Module) -> set[str]:
    return {name_of(node) for node in ast.walk(tree) if isinstance(node, ast.Call)}


def last_call(tree: ast.Module) -> str | None:
    """Its name, looking into a `__main__` guard and into the program's own functions."""
    bodies = {node.name: node.body for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    for node in ast.walk(tree):
        if isinstance(node, ast.ClassDef):
            for method in node.body:
                if isinstance(method, ast.FunctionDef) and method.name == "__init__":
                    bodies[node.name] = method.body
    body = tree.body
    while acting := [statement for statement in body if acts(statement)]:
        last = acting[-1]
        if isinstance(last, (ast.If, ast.Try, ast.With)):
            body = last.body
            continue
        call = getattr(last, "value", None)
        if isinstance(call, ast.Call) and name_of(call) == "exit" and call.args:
            call = call.args[0]  # As in sys.exit(main()).
        if not isinstance(call, ast.Call):
            break
        if name_of(call) not in bodies:
            return name_of(call)
        body = bodies.pop(name_of(call))
    return None


def acts(statement: ast.stmt) -> bool:
    """Not a definition, a closing string or `return 0`."""
    is_definition = isinstance(statement, (ast.FunctionDef, ast.ClassDef))
    return not is_definition and any(isinstance(node, ast.Call) for node in ast.walk(statement))
