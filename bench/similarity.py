"""Times `gradelark similar` beside Dolos, on classes made of the standard library's functions."""

from __future__ import annotations

import ast
import json
import random
import re
import shutil
import sysconfig
import time
from pathlib import Path

from processes import BenchmarkError, output_of
from timing import Contender, Run, race

from report import Row, duration

# Each function is in many submissions, as each way to solve a task is in a real class.
FUNCTIONS_IN_EACH = 8
ONE_COPY_IN = 20
DOLOS = "@dodona/dolos-lib@3.5.1"


def compare(binary: Path, work: Path, scratch: Path, size: int, repeats: int) -> list[Row]:
    functions = _library_functions()
    small_memory: list[int] = []
    large_memory: list[int] = []
    small_class = _write_class(functions, size, scratch)
    large_class = _write_class(functions, size * 10, scratch)
    command: list[str | Path] = ["node", _install_dolos(work / "dolos"), small_class]
    small = Contender("gradelark", lambda: _similar(binary, small_class, small_memory))
    large = Contender("gradelark, tenfold", lambda: _similar(binary, large_class, large_memory))
    dolos = Contender("Dolos", lambda: _timed(command, [])[0], most_runs=1)
    race([small, large, dolos], repeats)
    return [
        Row(
            f"Comparing {size:,} submissions",
            f"{duration(small, repeats)}, {max(small_memory) / 1e6:.0f} MB",
            f"Dolos: {duration(dolos, repeats)}",
            f"{dolos.seconds / small.seconds:.1f}× the speed",
        ),
        Row(
            f"Comparing {size * 10:,} submissions",
            f"{duration(large, repeats)}, {max(large_memory) / 1e6:.0f} MB",
            f"{size:,} submissions",
            f"{large.seconds / small.seconds:.1f}× the time",
        ),
    ]


def _library_functions() -> list[str]:
    functions = []
    for path in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.FunctionDef) and 8 <= len(ast.unparse(node).splitlines()) <= 30:
                functions.append(ast.unparse(node))
    return functions


def _write_class(functions: list[str], size: int, scratch: Path) -> Path:
    folder, rng, source = scratch / f"similar-{size}", random.Random(size), ""
    folder.mkdir()
    for number in range(size):
        if number % ONE_COPY_IN == 1:
            source = re.sub(r"\bself\b", "this", source)
        else:
            source = "\n\n".join(rng.sample(functions, FUNCTIONS_IN_EACH)) + "\n"
        (folder / f"{number:06}.py").write_text(source, encoding="utf-8")
    return folder


def _similar(binary: Path, folder: Path, memory: list[int]) -> Run:
    page = folder.with_suffix(".html")
    run, output = _timed([binary, "similar", folder, "--format", "json", "--out", page], memory)
    found = {(int(pair["a"]), int(pair["b"])) for pair in json.loads(output)["pairs"]}
    copies = range(1, len(list(folder.iterdir())), ONE_COPY_IN)
    if missed := [copy for copy in copies if (copy - 1, copy) not in found]:
        raise BenchmarkError(f"`similar` missed these copies: {missed}")
    return run


def _timed(command: list[str | Path], memory: list[int]) -> tuple[Run, str]:
    start = time.perf_counter()
    output = output_of(command, memory_samples=memory)
    return Run(time.perf_counter() - start, scores={}), output


def _install_dolos(folder: Path) -> Path:
    """Returns the script that runs it."""
    if not (folder / "node_modules" / "@dodona").exists():
        folder.mkdir(parents=True, exist_ok=True)
        output_of(["npm", "install", "--prefix", folder, DOLOS])
    return Path(shutil.copy(Path(__file__).with_name("dolos.mjs"), folder))
