"""The worker's modules use only what the site has."""

import ast
import inspect
import sys
from functools import reduce
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from pocket.builder.modules import imports_of, worker_modules
from pocket.builder.runtime import UNUSED_NUMPY

MODULES = worker_modules()
NOT_RUN = {"cheney/perform/row_photo.py", "cheney/render/drawing/shapes.py"}
"""Imported for their types alone: the phone shows no photograph of the row, and draws in SVG."""
NOT_RUN |= {"cheney/vision/detect/adapter.py", "cheney/vision/detect/patches.py"}
"""A deck is learned on the laptop."""


@pytest.fixture(scope="module")
def adapter():
    with patch.dict(sys.modules, javascript=SimpleNamespace(collect=None, serve=None)):
        from pocket.worker import cv2
    return cv2


def uses(library):
    """Each dotted name under this one in the worker's modules, and the call of it if any."""
    for path, source in MODULES.items():
        tree = ast.parse(source)
        silent = [n for n in ast.walk(tree) if getattr(n, "name", "") == "quieten_opencv"]
        skipped = {inner for node in silent for inner in ast.walk(node)}
        calls = {node.func: node for node in ast.walk(tree) if isinstance(node, ast.Call)}
        for node in () if path in NOT_RUN else ast.walk(tree):
            if isinstance(node, ast.Attribute) and node not in skipped:
                first, *rest = ast.unparse(node).split(".")
                if first == library and all(part.isidentifier() for part in rest):
                    yield f"{path}:{node.lineno}", rest, calls.get(node)


def test_the_adapter_has_every_cv2_name_and_takes_every_call(adapter):
    found, faults = list(uses("cv2")), []
    for place, name, call in found:
        try:
            function = reduce(getattr, name, adapter)
            if call:
                keywords = {keyword.arg: None for keyword in call.keywords}
                inspect.signature(function).bind(*call.args, **keywords)
        except (AttributeError, TypeError) as error:
            faults.append(f"{place}: cv2.{'.'.join(name)}: {error}")
    assert len(found) > 40
    assert faults == [], "add these to pocket/worker/cv2.py, or do without them"


def test_the_adapters_constants_are_opencvs(adapter):
    import cv2

    ours = {name: value for name, value in vars(adapter).items() if name.isupper()}
    ours = {name: value for name, value in ours.items() if name[0] != "_"}
    assert ours == {name: getattr(cv2, name) for name in ours} != {}


def test_they_use_no_part_of_numpy_that_is_left_out():
    found = list(uses("np"))
    assert found
    assert [place for place, name, _ in found if name[0] in UNUSED_NUMPY] == []


def test_they_import_no_other_library():
    tops = {name.split(".")[0] for source in MODULES.values() for name in imports_of(source)}
    assert tops - sys.stdlib_module_names == {"cheney", "cv2", "javascript", "numpy", "pocket"}
