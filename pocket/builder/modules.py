"""The Python modules that the worker needs, found by following its imports."""

import ast
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ENTRIES = ("pocket.worker.main", "pocket.worker.bytecode")
EMPTIED = ("cheney", "cheney.render.overlay")
"""Packages whose `__init__` only offers names that the worker cannot use, such as Pillow's."""

_PLACES = {
    "cheney.models": "models",
    "cheney.tricks": "tricks",
    "cheney.vision": "vision",
    "cheney": "app",
    "pocket": "pocket",
    "cv2": "pocket/worker/cv2",
}


def worker_modules() -> dict[str, bytes]:
    """The source of each module, by its path on the worker's `sys.path`."""
    sources: dict[str, bytes] = {}
    waiting, met = list(ENTRIES), set()
    while waiting:
        name = waiting.pop()
        if name in met or not (file := _file_of(name)):
            continue
        met.add(name)
        source = b"" if name in EMPTIED else file.read_bytes()
        ending = "/__init__.py" if file.name == "__init__.py" else ".py"
        sources[name.replace(".", "/") + ending] = source
        waiting += [name.rpartition(".")[0], *imports_of(source)]
    return sources


def imports_of(source: bytes) -> Iterator[str]:
    """Every name that may be a module which this source imports as it loads."""
    for node in ast.parse(source).body:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def _file_of(name: str) -> Path | None:
    for package, place in _PLACES.items():
        if f"{name}.".startswith(f"{package}."):
            path = ROOT / (place + name.removeprefix(package).replace(".", "/"))
            # `Round` may be a class beside round.py, and some file systems ignore case.
            files = (path / "__init__.py", path.with_suffix(".py")) if name.islower() else ()
            return next((file for file in files if file.is_file()), None)
    return None
