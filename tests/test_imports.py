"""Imports go one way, and a class name has one meaning."""

import ast
import subprocess
import sys
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
SHIPPED = {
    "app": "cheney",
    "models": "cheney.models",
    "tricks": "cheney.tricks",
    "vision": "cheney.vision",
}
FOLDERS = SHIPPED | {name: name for name in ("datasets", "training", "pocket", "benchmarks")}

# A module belongs to the longest name that starts its own. It may import from that name and from
# earlier lines, but not from the other names on its line.
LAYERS = """
    cheney.tricks
    cheney.tricks.five_card cheney.tricks.folding
    cheney.tricks.finder
    cheney.models
    cheney.vision
    cheney.vision.sources
    cheney.vision.detect
    cheney.vision.assemble
    cheney.vision.recogniser
    cheney.vision.track
    cheney.round
    cheney.pipeline
    cheney.storage
    cheney.render
    cheney.camera
    cheney.web
    cheney.perform cheney.rehearse cheney.review cheney.evaluate cheney.learn cheney.demo \
        cheney.mind_reader
    cheney.home cheney.yolo
    cheney.api
    cheney
    cheney.cli
    cheney.__main__ datasets
    training pocket
    benchmarks
"""
DEPTH = {name: depth for depth, line in enumerate(LAYERS.splitlines()) for name in line.split()}
OURS = {*FOLDERS, "cheney", "tests"}


def nodes(folders, kind):
    for folder in folders:
        for path in (ROOT / folder).rglob("*.py"):
            module = ".".join([FOLDERS[folder], *path.relative_to(ROOT / folder).parts])[:-3]
            tree = ast.parse(path.read_bytes())
            yield from ((module, node) for node in ast.walk(tree) if isinstance(node, kind))


def imports(folders):
    for module, node in nodes(folders, ast.Import | ast.ImportFrom):
        package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
        yield from ((module, package + alias.name) for alias in node.names)


def layer(module):
    return max((name for name in DEPTH if f"{module}.".startswith(f"{name}.")), key=len, default="")


def may_import(module, name):
    mine, theirs = layer(module), layer(name)
    return mine == theirs or DEPTH.get(theirs, len(LAYERS)) < DEPTH[mine]


def test_a_module_imports_only_from_earlier_layers():
    ours = [(module, name) for module, name in imports(FOLDERS) if name.split(".")[0] in OURS]
    assert ours
    assert [pair for pair in ours if not may_import(*pair)] == []


def test_the_rule_bars_later_layers_neighbours_and_bare_folder_names():
    assert may_import("cheney.perform.stage", "cheney.round.Round")
    for name in ("cheney.cli.output", "cheney.rehearse.desk", "vision.table", "tests.builders"):
        assert not may_import("cheney.perform.stage", name)


def test_vision_knows_cards_but_no_trick():
    layers = {layer(name) for _, name in imports(["vision", "models"])}
    assert {name for name in layers if name.startswith("cheney.tricks")} == {"cheney.tricks"}


def test_the_tricks_need_only_the_standard_library():
    tops = {name.split(".")[0] for _, name in imports(["tricks"])}
    assert tops - sys.stdlib_module_names == {"cheney"}


@pytest.mark.parametrize("package", ["cheney.round", "cheney.pipeline"])
def test_the_round_and_the_pipeline_have_no_thread_clock_or_file(package):
    tops = {name.split(".")[0] for module, name in imports(["app"]) if layer(module) == package}
    assert "cheney" in tops
    assert not tops & {"asyncio", "datetime", "os", "pathlib", "random", "threading", "time"}


def test_the_pipeline_and_the_recogniser_load_nothing_that_a_browser_lacks():
    code = "import sys, cheney.pipeline, cheney.vision.recogniser; print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    loaded = set(run.stdout.split())
    assert "cheney.pipeline.pipeline" in loaded
    assert not loaded & {"cheney.storage", "PIL", "av", "onnxruntime"}


def test_no_modules_import_each_other_in_a_circle():
    pairs = [(module.removesuffix(".__init__"), name) for module, name in imports(SHIPPED)]
    needs = {module.removesuffix(".__init__"): set() for module, _ in nodes(SHIPPED, ast.Module)}
    for module, name in pairs:
        needs[module].add(name if name in needs else name.rpartition(".")[0])
    TopologicalSorter(needs).prepare()  # raises, and names the circle


def test_only_training_and_opening_a_pt_file_need_the_train_extra():
    heavy = ("torch", "ultralytics")
    users = {module for module, name in imports(SHIPPED) if name.split(".")[0] in heavy}
    assert users == {"cheney.models.foreign", "cheney.yolo.training"}


def test_a_class_name_has_one_meaning():
    modules = defaultdict(list)
    for module, node in nodes(FOLDERS, ast.ClassDef):
        modules[node.name].append(module)
    assert {name: places for name, places in modules.items() if len(places) > 1} == {}
