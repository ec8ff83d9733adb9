"""Imports go one way."""

import ast
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
CARDS = ("cheney.tricks.cards", "cheney.tricks.errors", "cheney.tricks.notation")
OURS = {
    "cheney",
    "app",
    "vision",
    "models",
    "tricks",
    "datasets",
    "training",
    "benchmarks",
    "tests",
}
MAY_IMPORT = {
    "tricks": ("cheney.tricks",),
    "models": ("cheney.models", "cheney.tricks.errors"),
    "vision": ("cheney.vision", "cheney.models", *CARDS),
    "app": ("cheney",),
    "datasets": ("cheney", "datasets"),
    "training": ("cheney", "datasets", "training"),
    "benchmarks": ("cheney", "datasets", "training", "benchmarks"),
}


def imports(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((path.name, package + alias.name) for alias in node.names)


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_a_folder_imports_only_what_lies_below_it(folder):
    ours = [(file, name) for file, name in imports(folder) if name.split(".")[0] in OURS]
    assert ours
    assert [(file, name) for file, name in ours if not name.startswith(MAY_IMPORT[folder])] == []


def test_the_tricks_need_only_the_standard_library():
    assert {name.split(".")[0] for _, name in imports("tricks")} - sys.stdlib_module_names == {
        "cheney"
    }


def test_only_opening_a_pt_file_needs_the_train_extra():
    shipped = [pair for folder in ("app", "vision", "models") for pair in imports(folder)]
    heavy = {file for file, name in shipped if name.split(".")[0] in ("torch", "ultralytics")}
    assert heavy == {"foreign.py"}
